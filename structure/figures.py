"""A book's illustrations, and the pages that are turned for their sake."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from books import changes
from books.errors import ConflictError
from books.models import Book
from geometry.pages import Page, page_at, pages_of
from pageimprover.arrays import Corners
from pageimprover.crops import UNIT_SQUARE, Rectangle
from pageimprover.errors import PageImproverError
from structure.models import Figure, PageTurn

FULL_PAGE = 0.35
SMALLEST_PX = 8


@dataclass(frozen=True)
class Placed:
    figure: Figure
    page: Page
    number: int
    page_turn: int

    @property
    def crop(self) -> Rectangle:
        return self.page.cropped.fit(self.figure.corners)

    @property
    def box(self) -> list[float]:
        return box_on(self.page, np.array(self.figure.corners))

    @property
    def offers_page_turn(self) -> bool:
        left, top, right, bottom = self.box
        return self.figure.turn != self.page_turn and (right - left) * (bottom - top) >= FULL_PAGE


def box_on(page: Page, corners: Corners) -> list[float]:
    """Left, top, right and bottom, as shares of the page."""
    unit = page.crop.to_unit(corners)
    return np.clip([*unit.min(axis=0), *unit.max(axis=0)], 0, 1).round(4).tolist()


def unit_corners(box: Sequence[float]) -> Corners:
    return UNIT_SQUARE * np.subtract(box[2:], box[:2]) + box[:2]


def corners_of(page: Page, box: Sequence[float]) -> list[list[float]]:
    extent = np.subtract(box[2:], box[:2])
    if (extent * (page.crop.width, page.crop.height)).min() < SMALLEST_PX:
        raise PageImproverError(_("Give the box as left, top, right and bottom, some way apart."))
    return page.crop.from_unit(unit_corners(box)).round(2).tolist()


def page_turns(book: Book, pages: Sequence[Page]) -> list[int]:
    turned = PageTurn.objects.filter(spread__book=book)
    turns = {(each.spread_id, each.picture, each.side): each.turn for each in turned}
    return [turns.get((page.spread.pk, page.spread.picture, page.side), 0) for page in pages]


def figures_of(book: Book, pages: Sequence[Page]) -> list[Placed]:
    """In reading order, each on the page that its middle is nearest to."""
    on_picture, turns, placed = defaultdict(list), page_turns(book, pages), []
    for index, page in enumerate(pages):
        on_picture[page.spread.pk, page.spread.picture].append(index)
    for figure in Figure.objects.filter(spread__book=book, removed=False):
        if indices := on_picture[figure.spread_id, figure.picture]:
            middle = np.mean(figure.corners, axis=0)
            index = min(indices, key=lambda i: abs(pages[i].crop.to_unit(middle) - 0.5).max())
            placed.append(Placed(figure, pages[index], index + 1, turns[index]))
    return sorted(placed, key=lambda each: (each.number, each.box[1], each.figure.pk))


@transaction.atomic
def add(by: User, book: Book, page: int, box: Sequence[float]) -> None:
    book = changes.lock(book.pk)
    on = page_at(pages_of(book), page)
    on.spread.figures.create(picture=on.spread.picture, corners=corners_of(on, box), by=by)


@transaction.atomic
def change(
    by: User,
    figure: Figure,
    revision: int,
    turn: int | None = None,
    box: Sequence[float] | None = None,
    removed: bool = False,
    turn_page: bool | None = None,
) -> None:
    """`turn_page` gives the whole page the figure's turn, or takes that back."""
    book = changes.lock(figure.spread.book_id)
    here = figures_of(book, pages_of(book, book.spreads.filter(pk=figure.spread_id)))
    placed = next((each for each in here if each.figure == figure), None)
    if not placed or placed.figure.revision != revision:
        raise ConflictError(_("This illustration changed after you opened it. Look at it again."))
    figure, page = placed.figure, placed.page
    figure.turn = figure.turn if turn is None else turn
    figure.corners = corners_of(page, box) if box else figure.corners
    figure.removed, figure.by, figure.revision = removed, by, revision + 1
    figure.save()
    if turn_page is not None:
        turned = {"picture": figure.picture, "turn": figure.turn * turn_page}
        PageTurn.objects.update_or_create(spread=page.spread, side=page.side, defaults=turned)
        changes.mark_changed(book.pk)
