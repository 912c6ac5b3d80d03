"""Photographs a flat book: curled leaves, perspective, the table and the light."""

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Outlines, Pixels
from pageimprover.crops import PAGE, RIGHT
from pageimprover.rendering import paint, table
from pageimprover.rendering.binding import Binding, FlatBook
from pageimprover.rendering.curl import Curl
from pageimprover.rendering.holders import add_holders
from pageimprover.rendering.paint import chance


def photograph(
    flat: FlatBook, binding: Binding, stray: Pixels, rig: Generator, shot: Generator
) -> tuple[Pixels, Outlines]:
    """`rig` decides what stays put through a book, and `shot` what changes."""
    handheld = chance(rig, 0.33)
    curl = Curl.choose(flat, not handheld, paint.fork(rig), shot)
    size, view = _choose_view(flat, binding, curl, handheld, paint.fork(rig), shot)
    outlines = {
        side: cv2.perspectiveTransform(curl.outline(corners)[None], view)[0]
        for side, corners in flat.outlines.items()
    }
    sources = _source_maps(size, view, curl)
    lit = flat.pixels * curl.light(paint.fork(rig)).astype(np.float32).repeat(3).reshape(-1, 3)
    book = cv2.remap(lit, *sources, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    alpha = cv2.remap(flat.alpha, *sources, cv2.INTER_LINEAR)

    leaves = np.vstack(list(outlines.values()))
    gutter_x = outlines[RIGHT][[0, 3], 0].mean() if RIGHT in outlines else size[0] / 2
    under = paint.to_bytes(table.surround(size[::-1], gutter_x, stray, paint.fork(rig)))
    table.add_scales(under, leaves, paint.fork(rig))
    unit = size[1] / 100
    shadow = paint.cast_shadow(
        alpha, rig.normal(0, unit, 2), rig.uniform(0, 2) * unit, rig.uniform(0, 0.7)
    )
    scene = paint.to_bytes(paint.over(paint.shade(under.astype(np.float32), shadow), book, alpha))
    add_holders(scene, outlines, paint.fork(rig), shot)
    seen = relight(scene, handheld, paint.fork(rig))
    return seen, {side: _within(corners, size) for side, corners in outlines.items()}


def relight(scene: Pixels, handheld: bool, rng: Generator) -> Pixels:
    """Uneven lamps, the shadow of whoever holds the camera, and reflections in a glass plate."""
    shape = scene.shape
    light = 1 + paint.noise(rng, shape, (3, 2)) * rng.uniform(0, 0.14 if handheld else 0.05)
    if chance(rng, 0.4 if handheld else 0.05):
        blot = paint.noise(rng, shape, (4, 3)) - 0.7
        light *= 1 - np.clip(blot * rng.uniform(1, 8), 0, 1) * rng.uniform(0.1, 0.45)
    lit = paint.shade(scene.astype(np.float32), light)
    if chance(rng, 0.08):
        glare = np.clip(paint.noise(rng, shape, (6, 3)) - 1, 0, 1) * rng.uniform(0.4, 0.9)
        lit = paint.over(lit, paint.flat(shape, np.full(3, 255)), glare)
    return paint.to_bytes(lit)


def _within(corners: Array, size: tuple[int, int]) -> Array:
    """An edge that lies wholly outside the photograph is replaced by the photograph's own."""
    kept = corners.copy()
    for axis, edge in ((1, [0, 1]), (0, [1, 2]), (1, [2, 3]), (0, [3, 0])):
        clipped = np.clip(corners[edge, axis], 0, size[axis])
        if (clipped != corners[edge, axis]).all():
            kept[edge, axis] = clipped
    return kept


def _choose_view(
    flat: FlatBook, binding: Binding, curl: Curl, handheld: bool, rig: Generator, shot: Generator
) -> tuple[tuple[int, int], Array]:
    """The photograph's size, and the homography from the flat book into it."""
    leaf_width, leaf_height = binding.leaf_size
    extent = np.array([2 * leaf_width + binding.thickness, leaf_height]) + 2 * binding.overhang
    extent[0] *= np.ptp(curl.seen_x) / len(curl.seen_x)
    loosest = rig.choice([-0.1, 0.06, 0.25, 0.55, 2.4], p=(0.06, 0.25, 0.41, 0.21, 0.07))
    room = np.maximum(
        rig.uniform(0.15, 1) * loosest + rig.normal(0, 0.2 * abs(loosest) + 0.015, 2), -0.1
    )
    centring, is_single = rig.normal(0, 0.16, 2), PAGE in flat.outlines
    wander = shot.normal(0, 0.1 if handheld else 0.04, 2)
    frame = extent * (1 + room)
    if is_single:
        extent[0] /= 2
        frame[0] /= 2 if chance(shot, 0.4) else 1
        wander[0] = shot.normal(0, 0.25)
    centre = frame / 2 + np.clip(centring + wander, -0.5, 0.5) * (frame - extent)

    angle = rig.normal(0, 2.5 if handheld else 0.6) + shot.normal(0, 1.5 if handheld else 0.4)
    source = paint.box(0, 0, *flat.alpha.shape[::-1])
    turned = (source - source.mean(axis=0)) @ cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2]
    turned += rig.normal(0, leaf_height * (0.015 if handheld else 0.002), (4, 2))
    turned[:2, 0] *= 1 - rig.uniform(0, 0.08) * handheld
    # A wide surround is drawn smaller, so that every picture costs about the same.
    zoom = min(1, 1.2 * leaf_height / frame[1])
    target = ((turned + centre) * zoom).astype(np.float32)
    width, height = np.rint(frame * zoom).astype(int).tolist()
    return (width, height), cv2.getPerspectiveTransform(source.astype(np.float32), target)


def _source_maps(size: tuple[int, int], view: Array, curl: Curl) -> tuple[Array, Array]:
    x = np.arange(size[0], dtype=np.float32) + 0.5
    y = np.arange(size[1], dtype=np.float32)[:, None] + 0.5
    across, down, depth = (a * x + (b * y + c) for a, b, c in np.linalg.inv(view).tolist())
    across, down = curl.flatten(across / depth, down / depth)
    return across - 0.5, down - 0.5
