"""Rebuilds the paper under a mask from the paper around it. Nothing is generated."""

import cv2
import numpy as np

from pageimprover.arrays import Array, Pixels

_CELL, _REACH_CELLS = 16, 4
_GRAIN_TRIES = 24


def rebuild(page: Pixels, mask: Array) -> Pixels:
    """A copy of an 8- or 16-bit page in which only the pixels of the boolean `mask` differ."""
    rebuilt = page.copy()
    cells = np.maximum.reduceat(
        np.maximum.reduceat(mask, range(0, len(mask), _CELL)), range(0, mask.shape[1], _CELL), 1
    )
    near = cv2.dilate(cells.view(np.uint8), np.ones((2 * _REACH_CELLS + 1,) * 2, np.uint8))
    count, groups, boxes, _ = cv2.connectedComponentsWithStats(near)
    for group in range(1, count):
        left, top, width, height = boxes[group, :4]
        place = np.s_[top * _CELL : (top + height) * _CELL, left * _CELL : (left + width) * _CELL]
        hole = mask[place]
        own = (
            (groups[top : top + height, left : left + width] == group)
            .repeat(_CELL, 0)
            .repeat(_CELL, 1)
        )
        own = own[: len(hole), : hole.shape[1]] & hole
        paper = _paper(np.atleast_3d(page[place]).astype(np.float32), hole)
        np.atleast_3d(rebuilt)[place][own] = np.rint(paper[own]).clip(0, np.iinfo(page.dtype).max)
    return rebuilt


def _paper(pixels: Array, hole: Array) -> Array:
    known = _bare_paper(pixels.mean(axis=2), hole)
    if not known.any():
        return np.full_like(pixels, np.percentile(pixels, 90, axis=(0, 1)))
    tone = _spread(pixels * known[..., None], known.astype(np.float32))
    return tone + _borrowed_grain(pixels - tone, known, hole)


def _bare_paper(grey: Array, hole: Array) -> Array:
    """Neither ink nor the fringe of a mark may tint the fill."""
    outside = cv2.dilate(hole.astype(np.uint8), np.ones((5, 5), np.uint8)) == 0
    if not outside.any():
        return ~hole
    level: Array = np.asarray(np.percentile(grey[outside], 75))
    for _ in range(2):
        bright = (outside & (grey > 0.8 * level)).astype(np.float32)
        level = _spread((grey * bright)[..., None], bright, smoothness=4)[..., 0]
    is_ink = cv2.blur(grey, (3, 3)) < 0.92 * level
    bare = outside & (cv2.dilate(is_ink.view(np.uint8), np.ones((3, 3), np.uint8)) == 0)
    return bare if bare.any() else outside


def _spread(weighted: Array, weights: Array, smoothness: int = 3) -> Array:
    """A smooth surface through the known pixels: where a scale has too few, a coarser one fills."""
    if min(weights.shape) <= 2:
        return np.broadcast_to(
            weighted.sum(axis=(0, 1)) / max(weights.sum(), 1e-12), weighted.shape
        ).copy()
    coarse = _spread(np.atleast_3d(cv2.pyrDown(weighted)), cv2.pyrDown(weights), smoothness - 1)
    coarse = np.atleast_3d(cv2.pyrUp(coarse, dstsize=weights.shape[::-1]))
    if smoothness > 0:
        return coarse
    trust = np.minimum(weights * 4, 1)[..., None]
    return weighted / np.maximum(weights, 1e-6)[..., None] * trust + coarse * (1 - trust)


def _borrowed_grain(grain: Array, known: Array, hole: Array) -> Array:
    """Each hole takes the grain of the bare paper at some shift, so that fibres stay whole."""
    rng, borrowed = np.random.default_rng(0), np.zeros_like(grain)
    wanting = np.argwhere(hole)
    for _ in range(_GRAIN_TRIES):
        source = tuple(((wanting + rng.integers(hole.shape)) % hole.shape).T)
        found = known[source]
        borrowed[tuple(wanting[found].T)] = grain[source][found]
        wanting = wanting[~found]
    spare = grain[known]
    borrowed[tuple(wanting.T)] = spare[rng.integers(len(spare), size=len(wanting))]
    return borrowed
