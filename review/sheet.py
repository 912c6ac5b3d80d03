"""The contact sheet: every page of a book, and every photograph that gives none."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from books.models import Book, Spread
from geometry.images import page_url
from geometry.in_force import Cropped
from pageimprover.crops import Rectangle
from pageimprover.neighbours import deviations_px
from pageimprover.ordering import in_reading_order
from pageimprover.routing import Doubt
from review.routing import with_doubts
from work.models import Item, State


class PageState(models.TextChoices):
    UNSEEN = "unseen", _("Not looked at")
    WAITING = "waiting", _("Waiting for a person")
    FLAGGED = "flagged", _("Flagged")
    CHECKED = "checked", _("Checked")
    NOT_A_PAGE = "none", _("Not a page")
    UNREADABLE = "unreadable", _("Unreadable")
    EXCLUDED = "excluded", _("Excluded")
    PENDING = "pending", _("Not cropped yet")


class Order(models.TextChoices):
    READING = "reading", _("Reading order")
    DOUBT = "doubt", _("Most doubtful first")
    DEVIATION = "deviation", _("Least like its neighbours first")


@dataclass
class Entry:
    spread: Spread
    state: PageState
    side: str = ""
    crop: Rectangle | None = None
    number: int | None = None
    doubt: float = 0.0
    disagreement_px: float = 0.0
    deviation_px: float = 0.0

    @property
    def link(self) -> str:
        if not self.crop and self.state != PageState.NOT_A_PAGE:
            return reverse("book", args=[self.spread.book_id])
        return f"{reverse('spread', args=[self.spread.pk])}#{self.side}"

    @property
    def image(self) -> str:
        if self.crop:
            return page_url(self.spread, self.crop)
        return self.spread.small_image


def entries(book: Book, order: str = Order.READING, state: str = "") -> list[Entry]:
    waiting = defaultdict(list)
    for item in Item.objects.filter(queue__book=book).unfinished():
        waiting[item.spread_id].append(item)
    listed = [
        Entry(spread, _why_no_page(spread))
        for spread in book.spreads.filter(models.Q(proposal=None) | models.Q(excluded=True))
    ]
    for cropped, doubts in with_doubts(book):
        items = waiting[cropped.spread.pk]
        pages = {side: _entry(cropped, side, doubts.get(side), items) for side in cropped.sides}
        listed += in_reading_order(pages, book.direction) or [
            Entry(cropped.spread, PageState.NOT_A_PAGE)
        ]
    listed.sort(key=lambda entry: entry.spread.position)
    _number_and_compare([entry for entry in listed if entry.crop])
    if order == Order.DOUBT:
        listed.sort(key=lambda entry: -entry.doubt)
    elif order == Order.DEVIATION:
        listed.sort(key=lambda entry: -entry.deviation_px)
    return [entry for entry in listed if not state or entry.state == state]


def _why_no_page(spread: Spread) -> PageState:
    if spread.excluded:
        return PageState.EXCLUDED
    return PageState.UNREADABLE if spread.error else PageState.PENDING


def _entry(cropped: Cropped, side: str, doubt: Doubt | None, items: list[Item]) -> Entry:
    entry = Entry(cropped.spread, PageState.CHECKED, side, cropped.crop(side))
    if doubt:
        predicted = cropped.prediction.sides.get(side)
        entry.state = PageState.UNSEEN
        entry.doubt = doubt.score
        entry.disagreement_px = predicted.disagreement_px if predicted else 0.0
    if any(item.state != State.OPEN for item in items):
        entry.state = PageState.FLAGGED
    elif any(side in cropped.asked(item.reasons) for item in items):
        entry.state = PageState.WAITING
    return entry


def _number_and_compare(pages: list[Entry]) -> None:
    by_side = defaultdict(list)
    for number, page in enumerate(pages, 1):
        page.number = number
        by_side[page.side].append(page)
    for alike in by_side.values():
        deviations = deviations_px([page.crop for page in alike if page.crop])
        for page, deviation in zip(alike, deviations, strict=True):
            page.deviation_px = deviation
