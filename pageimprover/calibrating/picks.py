"""Chooses the spreads on which an operator calibrates a book."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from pageimprover.arrays import Corners, Pixels
from pageimprover.crops import UNIT_SQUARE
from pageimprover.photographs import Photograph
from pageimprover.predictions import SINGLE, SPREAD, Prediction

PICK_COUNT = 5
FRONT_SHARE, LONGEST_FRONT = 0.1, 12
BACK_SHARE = 0.03
LEAST_INK, BLANK_SHARE_OF_USUAL = 0.004, 0.2
MOST_COVERS = 4

_TEXT_BLOCK = (UNIT_SQUARE - 0.5) * 0.7 + 0.5
_STROKE = np.ones((7, 7), np.uint8)


@dataclass(frozen=True)
class Candidate:
    kind: str
    ink: float
    """The share of the emptier page that is inked; nought when a page was not found."""

    @classmethod
    def measure(cls, copy: Photograph, prediction: Prediction) -> Self:
        if not all(side.found for side in prediction.sides.values()):
            return cls(prediction.kind, 0.0)
        blocks = {name: crop.from_unit(_TEXT_BLOCK) for name, crop in prediction.crops.items()}
        inks = (_ink_share(copy.pixels, block) for block in copy.shrink(blocks).values())
        return cls(prediction.kind, min(inks))


def suggest(book: Sequence[Candidate]) -> list[int]:
    """Indices of up to five picks that span the book, given its readable photographs in order."""
    singles = sum(candidate.kind == SINGLE for candidate in book)
    shot_singly = singles > MOST_COVERS * max(len(book) - singles, 1)
    kind = SINGLE if shot_singly else SPREAD
    usable = [index for index, candidate in enumerate(book) if candidate.kind == kind]
    if not usable:
        return []
    usual_ink = statistics.median(book[index].ink for index in usable)
    least_ink = max(LEAST_INK, BLANK_SHARE_OF_USUAL * usual_ink)
    front = min(math.ceil(FRONT_SHARE * len(book)), LONGEST_FRONT)
    body = range(front, len(book) - round(BACK_SHARE * len(book)))

    # A short book falls back on its front matter, and then on its blanks.
    def drawback(index: int) -> int:
        return 2 if book[index].ink < least_ink else 0 if index in body else 1

    picks: list[int] = []
    for level in range(3):
        tier = [index for index in usable if drawback(index) == level]
        count = min(PICK_COUNT - len(picks), len(tier))
        picks += (tier[round(place)] for place in np.linspace(len(tier) - 1, 0, count))
    return sorted(picks)


def _ink_share(pixels: Pixels, block: Corners) -> float:
    left, top = np.maximum(block.min(axis=0), 0).astype(int)
    right, bottom = np.maximum(block.max(axis=0), 0).astype(int)
    green = np.ascontiguousarray(pixels[top:bottom, left:right, 1])
    if not green.size:
        return 0.0
    paper = cv2.morphologyEx(green, cv2.MORPH_CLOSE, _STROKE)
    return float(np.mean(green < cv2.convertScaleAbs(paper, alpha=0.8)))
