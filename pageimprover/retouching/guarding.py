"""Brings a proposed mark to the page's own size, less every pixel that could be print."""

import cv2
import numpy as np

from pageimprover.arrays import Array, Pixels
from pageimprover.paper import density, paper_of
from pageimprover.retouching.patches import Patch

SURE, LIKELY, POSSIBLE = 0.9, 0.5, 0.25
ZONE_FROM, ZONE_CELLS, SHARE_OF_PRINT, NOISE = 0.3, 9, 0.4, 0.02
LEAST_ANGLE, SHARE_IN_ZONE, SHARE_OUTSIDE = 0.11, 0.3, 0.5
DOT_CELLS, SURELY_PRINT, WIDE_ZONE_CELLS = 4, 0.75, 18
FRINGE, WASH_CELLS, DENSEST_WASH = 0.08, 7, 0.7
BLED, BLED_CELLS = 0.3, 12
_LEAST_SAMPLE = 20


class Guard:
    def __init__(self, page: Pixels, small: Pixels, chances: Array) -> None:
        """`chances` are the U-Net's, on the `small` copy."""
        self._page, self._paper = page, paper_of(small)
        self._inks = density(small, self._paper)
        self._mark, self._print, zone = chances
        # Diacritics lie near letters, and the letters are what the U-Net is sure of.
        letters = self._print > LIKELY
        self._zone = (_grown(letters, ZONE_CELLS) & (zone > ZONE_FROM)) | (zone > SURE)
        self._wide_zone = _grown(letters, WIDE_ZONE_CELLS) | self._zone
        broad = cv2.morphologyEx(self._inks, cv2.MORPH_OPEN, np.ones((WASH_CELLS,) * 2, np.uint8))
        self._wash = np.minimum(broad, DENSEST_WASH) * (self._mark > LIKELY)[..., None]
        self._scale = np.divide(page.shape[1::-1], small.shape[1::-1])

    def patch(self, group: Array) -> Patch:
        x, y, across, down = cv2.boundingRect(group.view(np.uint8))
        left, top = np.floor(np.multiply((x, y), self._scale)).astype(int).tolist()
        right, bottom = np.ceil(np.multiply((x + across, y + down), self._scale)).astype(int)
        part, cell = self._page[top:bottom, left:right], float(self._scale.max())
        view = np.column_stack(
            [np.diag(1 / self._scale), np.add((left, top), 0.5) / self._scale - 0.5]
        )

        def enlarged(small: Array) -> Array:
            flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, part.shape[1::-1]
            return cv2.warpAffine(
                small.astype(np.float32), view, size, flags=flags, borderMode=cv2.BORDER_REPLICATE
            )

        darkness = density(part, enlarged(self._paper))
        # Print stands out from a stain as it does from paper, whatever their colours.
        strokes = np.maximum(darkness - (wash := enlarged(self._wash)), 0)
        own, in_zone = self._mark_density(group), enlarged(self._zone) > 0
        is_print = np.zeros(in_zone.shape, bool)
        for ink in self._print_densities(group, own):
            # Densities add up, so print under a mark is as dense as bare print in every channel.
            is_dense = (strokes - SHARE_OF_PRINT * ink).min(axis=2) >= -NOISE
            if _angle(own, ink) < LEAST_ANGLE:
                # Colour cannot tell these two inks apart, so whatever lies near print stays.
                is_near = enlarged(self._wide_zone) > 0
                is_print |= is_dense & (is_near | _specks(is_dense, DOT_CELLS * cell))
            else:
                share = darkness @ np.linalg.pinv([own, ink])[:, 1].astype(np.float32)
                is_print |= is_dense & (share >= np.where(in_zone, SHARE_IN_ZONE, SHARE_OUTSIDE))
                is_print |= in_zone & (darkness >= SURELY_PRINT * ink).all(axis=2)
        # Print in another colour than its neighbours, such as a rubric, is known only to the U-Net.
        is_print |= (is_letter := (enlarged(self._print) > LIKELY) & (darkness.max(axis=2) > 0.15))
        chance = enlarged(self._mark * group)
        # A mark's soft fringe would show as a ghost, but bare paper beside it needs no mending.
        is_fringe = _grown(chance > POSSIBLE, cell) & (darkness.max(axis=2) > FRINGE)
        marked = (chance > LIKELY) | is_fringe
        kept = _grown(is_print, cell / 2)
        # In a stain, a speck that touches print may be a dot whose ink has run.
        bled = _specks(darkness.max(axis=2) > BLED, BLED_CELLS * cell, touching=kept)
        kept |= bled & (wash.max(axis=2) > FRINGE)
        return Patch(left, top, marked & ~kept, marked & ~_grown(is_letter, cell / 2))

    def _mark_density(self, group: Array) -> Array:
        bare = group & (self._mark > SURE) & (self._print < LIKELY)
        return np.median(self._inks[bare], axis=0) + 1e-3

    def _print_densities(self, group: Array, mark: Array) -> list[Array]:
        """The usual print near a mark, and any on the page in the mark's own colour."""
        bare = (self._print > SURE) & (self._mark < POSSIBLE)
        near = cv2.dilate(group.view(np.uint8), np.ones((61, 61), np.uint8)) > 0
        inks = self._inks[bare & near if (bare & near).sum() >= _LEAST_SAMPLE else bare] + 1e-3
        if len(inks) < _LEAST_SAMPLE:
            return [np.ones(3)]
        usual, every = np.median(inks, axis=0), self._inks[bare] + 1e-3
        alike = every[
            (_angle(every, mark) < LEAST_ANGLE) & (_angle(every, usual) > 1.5 * LEAST_ANGLE)
        ]
        found = [usual, *([np.median(alike, axis=0)] if len(alike) >= _LEAST_SAMPLE else [])]
        return [ink / max(ink.max(), 1) for ink in found]


def _specks(ink: Array, longest: float, touching: Array | None = None) -> Array:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    pieces, is_speck = labels.astype(int), stats[:, 2:4].max(axis=1) <= longest
    if touching is not None:
        is_speck &= np.bincount(pieces[touching], minlength=count) > 0
    return is_speck[pieces]


def _angle(colours: Array, other: Array) -> Array:
    lengths = np.linalg.norm(colours, axis=-1) * np.linalg.norm(other)
    return np.arccos(np.minimum((colours * other).sum(axis=-1) / lengths, 1))


def _grown(mask: Array, pixels: float) -> Array:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * max(round(pixels), 1) + 1,) * 2)
    return cv2.dilate(mask.view(np.uint8), disc) > 0
