"""Chooses the spreads on which an operator calibrates a book."""

import math
import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import cv2
import numpy as np

from pageimprover.arrays import Array, Corners, Pixels
from pageimprover.crops import UNIT_SQUARE
from pageimprover.framing import View
from pageimprover.network.tile import SIDEWAYS
from pageimprover.predictions import SINGLE, SPREAD, Prediction

PICK_COUNT = 5
FRONT_SHARE, LONGEST_FRONT = 0.1, 12
BACK_SHARE = 0.03
LEAST_INK, BLANK_SHARE_OF_USUAL = 0.004, 0.2
MOST_COVERS = 4
MOVE, GROWTH, TONE = 0.06, 0.07, 40
SHORTEST_CHANGE = 4

Body = Collection[int] | None
"""The indices of the core text, where those are known."""

_TRAITS, _MOST_COMPARED, _EVENNESS = 7, 300, 0.02
_TEXT_BLOCK = (UNIT_SQUARE - 0.5) * 0.7 + 0.5
_STROKE = np.ones((7, 7), np.uint8)


@dataclass(frozen=True)
class Candidate:
    kind: str
    ink: float
    """The share of the emptier page that is inked; nought when a page was not found."""
    traits: Sequence[float] = ()
    """The book's place, size and tone, scaled so that a change of 1 matters."""

    @classmethod
    def measure(cls, view: View, prediction: Prediction) -> Self:
        if prediction.sideways:
            return cls(SIDEWAYS, 0.0)
        if not all(side.found for side in prediction.sides.values()):
            return cls(prediction.kind, 0.0)
        crops = prediction.crops.values()
        blocks = [_block(view, crop.from_unit(_TEXT_BLOCK)) for crop in crops]
        corners = np.vstack([crop.corners for crop in crops]) / view.size
        tones = np.array([cv2.mean(block)[:3] for block in blocks])
        traits = [
            *corners.mean(axis=0) / MOVE,
            *np.log(np.ptp(corners, axis=0)) / GROWTH,
            *tones.min(axis=0) / TONE,
        ]
        return cls(prediction.kind, min(map(_ink_share, blocks)), np.round(traits, 2).tolist())


def suggest(book: Sequence[Candidate], count: int = PICK_COUNT, body: Body = None) -> list[int]:
    """Indices of picks that span the book, given its readable photographs in order."""
    picks: list[int] = []
    # A short book falls back on its front matter, and then on its blanks.
    for tier in _tiers(book, body):
        if wanted := min(count - len(picks), len(tier)):
            picks += _one_from_each(np.array_split(np.arange(len(tier)), wanted), tier, book)
    return sorted(picks)


def where_it_changes(
    book: Sequence[Candidate], picks: Sequence[int], body: Body = None
) -> int | None:
    """One more pick, in the longest run of photographs that is unlike every pick."""
    usable = _tiers(book, body)[0]
    if not usable or not picks:
        return None
    unlike = _distances(book, usable, picks).min(axis=1) > 1
    runs = [list(run) for is_new, run in groupby(range(len(usable)), unlike.__getitem__) if is_new]
    longest = max(runs, key=len, default=[])
    return usable[longest[len(longest) // 2]] if len(longest) >= SHORTEST_CHANGE else None


def _tiers(book: Sequence[Candidate], body: Body) -> list[list[int]]:
    """Printed photographs in the body, then those at the ends, then blanks."""
    singles = sum(candidate.kind == SINGLE for candidate in book)
    shot_singly = singles > MOST_COVERS * max(len(book) - singles, 1)
    kind = SINGLE if shot_singly else SPREAD
    usable = [index for index, candidate in enumerate(book) if candidate.kind == kind]
    usual_ink = statistics.median([book[index].ink for index in usable] or [0])
    least_ink = max(LEAST_INK, BLANK_SHARE_OF_USUAL * usual_ink)
    front = min(math.ceil(FRONT_SHARE * len(book)), LONGEST_FRONT)
    core = body or range(front, len(book) - round(BACK_SHARE * len(book)))

    def drawback(index: int) -> int:
        return 2 if book[index].ink < least_ink else 0 if index in core else 1

    return [[index for index in usable if drawback(index) == level] for level in range(3)]


def _one_from_each(parts: list[Array], tier: list[int], book: Sequence[Candidate]) -> list[int]:
    """Those that leave the fewest photographs unlike any pick. In an even book, evenly spaced."""
    ideals = np.linspace(0, len(tier) - 1, len(parts)) if parts[1:] else [len(tier) / 2]
    chosen = [min(round(ideal), len(tier) - 1) for ideal in ideals]
    sample = tier[:: 1 + len(tier) // _MOST_COMPARED]
    unlike = np.minimum(_distances(book, tier, sample), 2) ** 2
    for _ in range(2):
        for place, (part, ideal) in enumerate(zip(parts, ideals, strict=True)):
            others = unlike[chosen[:place] + chosen[place + 1 :]].min(axis=0, initial=4)
            stray = _EVENNESS * np.abs(part - ideal) / len(part)
            chosen[place] = part[(np.minimum(unlike[part], others).mean(axis=1) + stray).argmin()]
    return [tier[index] for index in chosen]


def _distances(book: Sequence[Candidate], these: Sequence[int], those: Sequence[int]) -> Array:
    rows, columns = (
        np.array([book[index].traits or [np.nan] * _TRAITS for index in some], np.float32)
        for some in (these, those)
    )
    return np.nan_to_num(np.abs(rows[:, None] - columns).max(axis=2))


def _block(view: View, corners: Corners) -> Pixels:
    inside = np.clip(view.to_pixels(corners), 0, np.array(view.pixels.shape[1::-1]) - 1)
    (left, top), (right, bottom) = inside.min(axis=0).astype(int), inside.max(axis=0).astype(int)
    return view.pixels[top : bottom + 1, left : right + 1]


def _ink_share(block: Pixels) -> float:
    green = np.ascontiguousarray(block[..., 1])
    paper = cv2.morphologyEx(green, cv2.MORPH_CLOSE, _STROKE)
    return float(np.mean(green < cv2.convertScaleAbs(paper, alpha=0.8)))
