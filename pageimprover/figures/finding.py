"""Finds the illustrations on a finished page."""

from collections.abc import Sequence

import cv2
import numpy as np

from pageimprover.arrays import Array, Pixels
from pageimprover.figures import tokens
from pageimprover.paper import density, paper_of

Box = Sequence[float]
"""Left, top, right and bottom, as shares of the page."""

PATCHES_A_PAGE = 600
LEAST_PATCHES, SURE = 3, 0.9
_FINER = 8


def find_figures(page: Pixels, model: tokens.FigureModel | None = None) -> list[Box]:
    model = model or tokens.load(tokens.BUILT_IN)
    logits = model.figure_logits(model.tokens(page, PATCHES_A_PAGE))
    fine = 1 / (1 + np.exp(-cv2.resize(logits, None, fx=_FINER, fy=_FINER).clip(-20, 20)))
    small = cv2.resize(page, fine.shape[::-1], interpolation=cv2.INTER_AREA)
    inked = density(small, paper_of(small)).max(axis=2) > 0.12
    solid = cv2.morphologyEx(
        (fine > 0.5).view(np.uint8), cv2.MORPH_OPEN, np.ones((_FINER + 1,) * 2, np.uint8)
    )
    count, regions = cv2.connectedComponents(solid)
    found = (regions == region for region in range(1, count))
    return [_box(r, inked) for r in found if (fine[r] > SURE).sum() >= LEAST_PATCHES * _FINER**2]


def _box(region: Array, inked: Array) -> Box:
    """Patches are coarse, so the ink in and just around the region settles the edges."""
    near = (cv2.dilate(region.view(np.uint8), np.ones((5, 5), np.uint8)) > 0) & inked
    left, top, width, height = cv2.boundingRect(
        (near if near.sum() > 20 else region).view(np.uint8)
    )
    rows, columns = region.shape
    return left / columns, top / rows, (left + width) / columns, (top + height) / rows


def overlap(one: Box, other: Box) -> float:
    """Intersection over union."""
    shared = np.maximum(np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2]), 0).prod()
    areas = (np.subtract(box[2:], box[:2]).prod() for box in (one, other))
    return float(shared / max(sum(areas) - shared, 1e-12))
