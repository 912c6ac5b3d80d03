"""Finds bad captures by comparing each photograph with its neighbours."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from pageimprover.crops import UNIT_SQUARE, Rectangle
from pageimprover.cutting import cut
from pageimprover.photographs import Photograph

BLURRED, DARK, BLOWN, SHOT_TWICE = "blurred", "dark", "blown", "shot_twice"

REACH, TWIN_REACH = 4, 2
LEAST_CONTRAST = 0.012
BLURRED_SHARE, DARK_SHARE, BLOWN_GAIN = 0.55, 0.65, 0.3
TWIN_LIKENESS, TWIN_MARGIN = 0.6, 0.2

_INSIDE = (UNIT_SQUARE - 0.5) * 0.86 + 0.5
_PATTERN_SIZE, _SLIDE = (48, 64), 2


@dataclass(frozen=True)
class Capture:
    """Measured inside the pages, so that the surround and the book's place do not count."""

    paper: float
    """The paper's level, from 0 to 1."""
    blown: float
    """The share of the pages that is pure white."""
    sharpness: float | None
    """Fine detail as a share of coarse detail. Blank pages have none."""
    pattern: bytes
    """One bit a cell: whether it is darker than those around it."""

    @classmethod
    def measure(cls, copy: Photograph, crops: Sequence[Rectangle]) -> Self:
        green = Photograph(cv2.extractChannel(copy.pixels, 1), copy.size)
        insides = (Rectangle.fit(crop.from_unit(_INSIDE)) for crop in crops)
        pages = [cut(green, inside, method=cv2.INTER_NEAREST) for inside in insides]
        levels = np.concatenate([page[::3, ::3].ravel() for page in pages])
        paper = float(np.percentile(levels, 85)) / 255
        fine, coarse = np.mean([_detail(page) for page in pages], axis=0).tolist()
        has_print = coarse > LEAST_CONTRAST * 255 * paper
        pattern = np.packbits([_pattern(page) for page in pages]).tobytes()
        return cls(
            paper, float(np.mean(levels >= 253)), fine / coarse if has_print else None, pattern
        )

    def likeness(self, other: Self) -> float:
        """From about 0 for unrelated pages to 1, allowing for a slightly different crop."""
        if len(self.pattern) != len(other.pattern) or None in (self.sharpness, other.sharpness):
            return 0.0
        pairs = zip(_unpack(self.pattern), _unpack(other.pattern), strict=True)
        inner = slice(_SLIDE, -_SLIDE)
        return min(
            float(cv2.matchTemplate(one, two[inner, inner], cv2.TM_CCOEFF_NORMED).max())
            for one, two in pairs
        )


def faults(book: Sequence[Capture]) -> Iterator[tuple[int, str, int | None]]:
    """Each photograph's index and fault, with the index of its twin for one that was shot twice."""
    to_previous = [book[index].likeness(book[index - 1]) for index in range(1, len(book))]
    for index, capture in enumerate(book):
        around = [*book[max(index - REACH, 0) : index], *book[index + 1 : index + 1 + REACH]]
        # A cover is darker and plainer than the pages, and that is no fault.
        alike = [other for other in around if len(other.pattern) == len(capture.pattern)]
        if len(alike) >= 2 and (fault := _exposure_or_focus(capture, alike)):
            yield index, fault, None
        # Ruled pages resemble each other, so a twin must stand out from the pairs around it.
        pairs = to_previous[max(index - 1 - REACH, 0) : max(index - 1, 0)]
        pairs += to_previous[index : index + REACH]
        least = max(TWIN_LIKENESS, statistics.median(pairs or [0]) + TWIN_MARGIN)
        for earlier in reversed(range(max(index - TWIN_REACH, 0), index)):
            if capture.likeness(book[earlier]) > least:
                yield index, SHOT_TWICE, earlier
                break


def _exposure_or_focus(capture: Capture, around: list[Capture]) -> str:
    sharpnesses = [other.sharpness for other in around if other.sharpness]
    if capture.paper < DARK_SHARE * statistics.median(other.paper for other in around):
        return DARK
    if capture.blown > BLOWN_GAIN + statistics.median(other.blown for other in around):
        return BLOWN
    usual = statistics.median(sharpnesses or [0])
    return BLURRED if capture.sharpness and capture.sharpness < BLURRED_SHARE * usual else ""


def _detail(page: np.ndarray) -> tuple[float, float]:
    levels = page.astype(np.float32)
    soft, softer = cv2.blur(levels, (3, 3)), cv2.blur(levels, (13, 13))
    return cv2.meanStdDev(levels - soft)[1].item(), cv2.meanStdDev(soft - softer)[1].item()


def _pattern(page: np.ndarray) -> np.ndarray:
    small = cv2.resize(page.astype(np.float32), _PATTERN_SIZE, interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), 0.7) < cv2.GaussianBlur(small, (0, 0), 2)


def _unpack(pattern: bytes) -> np.ndarray:
    return np.unpackbits(np.frombuffer(pattern, np.uint8)).reshape(-1, *_PATTERN_SIZE[::-1])
