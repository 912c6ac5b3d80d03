"""A book's pages in reading order, and places in that order which outlast mending."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from books.models import Book, Spread
from geometry.in_force import Cropped, in_force
from pageimprover.checksums import sha256_of
from pageimprover.crops import Rectangle
from pageimprover.errors import PageImproverError
from pageimprover.ordering import READING_ORDERS, in_reading_order

Anchor = list[Any] | None
"""A spread's id and a side. None lies past the last page."""


@dataclass(frozen=True)
class Page:
    cropped: Cropped
    side: str

    @property
    def spread(self) -> Spread:
        return self.cropped.spread

    @property
    def crop(self) -> Rectangle:
        return self.cropped.crops[self.side]

    @cached_property
    def corners(self) -> list[list[float]]:
        return self.crop.as_list()

    def key(self, *more: object) -> str:
        """Names this version of the page, and whatever else is given and is not empty."""
        return key_of(self.spread.picture, self.corners, *more)


def key_of(*parts: object) -> str:
    return sha256_of("".join(str(part) for part in parts if part))


def pages_of(book: Book, spreads: QuerySet[Spread] | None = None) -> list[Page]:
    return [
        page
        for cropped in in_force(book.spreads.all() if spreads is None else spreads)
        for page in in_reading_order({s: Page(cropped, s) for s in cropped.sides}, book.direction)
    ]


def page_at(pages: Sequence[Page], number: int) -> Page:
    if not 1 <= number <= len(pages):
        raise PageImproverError(_("This book has pages 1 to %d.") % len(pages))
    return pages[number - 1]


def anchor_at(pages: Sequence[Page], index: int) -> Anchor:
    if index == len(pages):
        return None
    page = page_at(pages, index + 1)
    return [page.spread.pk, page.side]


def indices_of(book: Book, pages: Sequence[Page], anchors: Sequence[Anchor]) -> list[int]:
    """An anchor whose page has gone passes to the next page."""
    order = READING_ORDERS[book.direction]
    places = [(page.spread.position, order.index(page.side)) for page in pages]
    positions = dict(
        book.spreads.filter(pk__in=[a[0] for a in anchors if a]).values_list("pk", "position")
    )
    return [
        bisect.bisect_left(places, (positions[anchor[0]], order.index(anchor[1]) % 2))
        if anchor and anchor[0] in positions
        else len(pages)
        for anchor in anchors
    ]
