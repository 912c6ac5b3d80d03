"""Finds print that a crop would cut, and widens the crop where a little is enough."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from pageimprover.arrays import Array
from pageimprover.crops import FRAME_HEIGHT, FRAME_WIDTH, LEFT, UNIT_SQUARE, Rectangle
from pageimprover.cutting import cut
from pageimprover.framing import View
from pageimprover.photographs import Photograph
from pageimprover.predictions import Prediction, Side

EDGES = ("inner", "top", "outer", "bottom")
MOST_WIDENING_PX = 42

# The page is straightened at about a working copy's resolution, with a rim of its surroundings.
_PAGE, _RIM = np.array([300, 424]), 36
_CELL_PX = FRAME_WIDTH / _PAGE[0]
_DARKER, _LEAST_INK, _LEAST_LOOSE_INK = 0.74, 6, 14
_INSIDE, _LEAF_EDGE, _CORNER = 4, 5, 14
_ALONG = np.ones((9, 1), np.uint8)


def spare_print(
    prediction: Prediction, leaves: Prediction, view: View, overlooked: Collection[str] = ()
) -> Prediction:
    """`overlooked` names the edges beyond which the operator's own crops leave marks."""

    def spare(name: str, side: Side) -> Side:
        if not side.found:
            return side
        leaf = leaves.sides.get(name, side)
        lost = lost_print(name, side.crop, leaf.crop, view)
        reach = np.array([0 if edge in overlooked else px for edge, px in lost.items()])
        if reach.max() > MOST_WIDENING_PX:
            return side.with_signals(cut=float(reach.max()))
        return side.moved(partial(_widened, reach_px=reach)) if reach.any() else side

    return replace(prediction, sides={name: spare(name, s) for name, s in prediction.sides.items()})


def lost_print(name: str, crop: Rectangle, leaf: Rectangle, view: View) -> dict[str, float]:
    """How far print reaches past the left, top, right and bottom edges, in finishing-frame px."""
    around = crop.from_unit(UNIT_SQUARE + (2 * UNIT_SQUARE - 1) * _RIM / _PAGE)
    width, height = (_PAGE + 2 * _RIM).tolist()
    green = Photograph.from_array(cv2.extractChannel(view.pixels, 1))
    grey = cut(green, Rectangle.fit(view.to_pixels(around)), (width, height), cv2.INTER_LINEAR)
    corners = crop.to_unit(leaf.corners) * _PAGE
    starts, ends = corners[[0, 3], 0].max(), _PAGE[0] - corners[1:3, 0].min()
    rooms = -np.array([starts, corners[:2, 1].max(), ends, _PAGE[1] - corners[2:, 1].min()])
    turned = (grey[:, ::-1], grey.T[:, ::-1], grey, grey.T)
    names = ("outer", "top", "inner", "bottom") if name == LEFT else EDGES
    return {
        edge: _reach(picture, room) * _CELL_PX
        for edge, picture, room in zip(names, turned, rooms, strict=True)
    }


def _reach(grey: Array, room: float) -> int:
    """In cells past the right-hand edge, where the leaf goes on for `room` cells."""
    strip = np.ascontiguousarray(grey[_RIM + _CORNER : -_RIM - _CORNER, -2 * _RIM :])
    # Closing along the edge alone passes over folds and stacks, which run along it.
    paper = cv2.morphologyEx(strip, cv2.MORPH_CLOSE, _ALONG)
    margin = np.median(paper[:, : _RIM - _INSIDE : 3], axis=1, keepdims=True)
    on_paper = np.abs(paper - margin) < 0.12 * margin
    ink = ((strip < _DARKER * paper) & on_paper).sum(axis=0)
    # Upright strokes run along the edge too, and leave gaps of a cell or two in a word.
    is_inked = (
        cv2.morphologyEx((ink >= _LEAST_INK).view(np.uint8), cv2.MORPH_CLOSE, _ALONG[:3]).ravel()
        > 0
    )
    reach = 0
    if is_inked[_RIM - _INSIDE : _RIM + 1].all():
        reach = int(np.argmin(np.append(is_inked[_RIM:], False)))
    loose = ink[_RIM : _RIM + max(int(room) - _LEAF_EDGE, 0)]
    if loose.sum() >= _LEAST_LOOSE_INK:
        reach = max(reach, int(np.flatnonzero(loose >= min(2, loose.max()))[-1]) + 1)
    return reach and reach + 1


def _widened(crop: Rectangle, reach_px: Array) -> Rectangle:
    left, top, right, bottom = reach_px / ((FRAME_WIDTH, FRAME_HEIGHT) * 2)
    return Rectangle.fit(
        crop.from_unit(UNIT_SQUARE * (1 + left + right, 1 + top + bottom) - (left, top))
    )
