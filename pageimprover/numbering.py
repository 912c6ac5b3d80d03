"""Printed page numbers, and which pages face each other."""

from collections.abc import Mapping, Sequence

import roman

from pageimprover.crops import PAGE
from pageimprover.ordering import READING_ORDERS

ARABIC, LOWER_ROMAN, UPPER_ROMAN, UNNUMBERED = "arabic", "roman", "ROMAN", "none"
Number = tuple[str, int]
"""A style and a value."""


def number_pages(
    count: int, starts: Mapping[int, Number], skipped: Sequence[int] = ()
) -> list[Number]:
    """Each range runs from its page's index to the next range. Fold-outs are `skipped`."""
    numbers, (style, value) = [], (UNNUMBERED, 0)
    for index in range(count):
        style, value = starts.get(index, (style, value))
        is_counted = index in starts or index not in skipped
        numbers.append((style if is_counted else UNNUMBERED, value))
        value += is_counted
    return numbers


def label_of(number: Number) -> str:
    style, value = number
    if style == UNNUMBERED:
        return ""
    if style == ARABIC or not 0 < value < 5000:
        return str(value)
    return roman.toRoman(value) if style == UPPER_ROMAN else roman.toRoman(value).lower()


def with_blanks(sides: Sequence[str], direction: str) -> list[int | None]:
    """Indices for a viewer that shows the first page alone and then pairs. None is a blank.

    A blank is added only where a spread's two pages would otherwise fall in different openings.
    """
    placed: list[int | None] = []
    for index, side in enumerate(sides):
        if side != PAGE and side == READING_ORDERS[direction][0] and len(placed) % 2 == 0:
            placed.append(None)
        placed.append(index)
    return placed
