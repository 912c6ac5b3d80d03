"""Front, core and back matter, and printed page numbers. What a person set is never overwritten."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from books import changes
from books.errors import ConflictError
from books.models import Book
from geometry.models import Layout
from geometry.pages import Anchor, Page, anchor_at, indices_of, page_at, pages_of
from pageimprover.errors import PageImproverError
from pageimprover.matter.parts import Bands
from pageimprover.numbering import ARABIC, LOWER_ROMAN, Number, number_pages
from structure import texts
from structure.models import Outline

BOUNDARIES = ("core", "back")


@dataclass(frozen=True)
class Range:
    page: int
    style: str
    start: int


def outline_of(book: Book) -> Outline:
    return Outline.objects.filter(book=book).first() or Outline(book=book)


def boundaries(book: Book, pages: Sequence[Page], anchors: dict[str, Anchor]) -> dict[str, int]:
    return dict(zip(anchors, indices_of(book, pages, list(anchors.values())), strict=True))


def settled(found: Bands | None, chosen: dict[str, int], count: int) -> Bands | None:
    """The model's boundary gives way where it would cross a person's."""
    if not chosen:
        return found
    found = found or Bands(0, count, 0)
    core = chosen.get("core", min(found.core, chosen.get("back", count)))
    back = max(chosen.get("back", found.back), core)
    return Bands(core, back, 1.0 if len(chosen) == len(BOUNDARIES) else found.confidence)


def bands_of(outline: Outline, pages: Sequence[Page]) -> Bands | None:
    found, chosen = (
        boundaries(outline.book, pages, each) for each in (outline.found, outline.chosen)
    )
    guess = Bands(found["core"], max(found.values()), outline.confidence) if found else None
    return settled(guess, chosen, len(pages))


def core_spreads(book: Book) -> set[int] | None:
    """Nothing while the parts are not known."""
    if not ((outline := outline_of(book)).found or outline.chosen):
        return None
    pages = pages_of(book)
    bands = bands_of(outline, pages)
    return {page.spread.pk for page in pages[bands.core : bands.back]} or None if bands else None


def ranges_of(outline: Outline, pages: Sequence[Page]) -> list[Range]:
    indices = indices_of(outline.book, pages, [each["anchor"] for each in outline.numbering])
    starts = dict(zip(indices, outline.numbering, strict=True))
    return [
        Range(i + 1, starts[i]["style"], starts[i]["start"])
        for i in sorted(starts)
        if i < len(pages)
    ]


def numbers_of(outline: Outline, pages: Sequence[Page]) -> list[Number]:
    starts = {each.page - 1: (each.style, each.start) for each in ranges_of(outline, pages)}
    fold_outs = [
        index for index, page in enumerate(pages) if page.cropped.layout == Layout.FOLD_OUT
    ]
    return number_pages(len(pages), starts, fold_outs)


def suggested_ranges(bands: Bands | None, pages: Sequence[Page]) -> list[Range]:
    """Roman numerals for the front matter after any cover, and then from 1."""
    if not bands or not bands.confidence or bands.core >= len(pages):
        return []
    has_cover = pages[0].cropped.layout == Layout.ONE_PAGE != pages[len(pages) // 2].cropped.layout
    front = [Range(1 + has_cover, LOWER_ROMAN, 1)] if bands.core > has_cover else []
    return [*front, Range(max(bands.core, has_cover) + 1, ARABIC, 1)]


@transaction.atomic
def change(book: Book, revision: int, ranges: Sequence[Range] | None = None, **starts: int) -> None:
    """`core` and `back` are the pages on which those parts start. One past the last means none."""
    book = changes.lock(book.pk)
    outline, pages = outline_of(book), pages_of(book)
    if revision != outline.revision:
        raise ConflictError(_("Someone changed this after you opened it. Nothing was overwritten."))
    outline.chosen |= {name: anchor_at(pages, number - 1) for name, number in starts.items()}
    chosen = boundaries(book, pages, outline.chosen)
    if starts and chosen.get("core", 0) > chosen.get("back", len(pages)):
        raise PageImproverError(_("The back matter cannot start before the core text."))
    if ranges is not None:
        if len({page_at(pages, each.page).key(each.page) for each in ranges}) < len(ranges):
            raise PageImproverError(_("Two ranges start on the same page."))
        outline.numbering = [
            {"anchor": anchor_at(pages, each.page - 1), "style": each.style, "start": each.start}
            for each in ranges
        ]
    outline.revision += 1
    outline.save()
    changes.mark_changed(book.pk)


@transaction.atomic
def read_now(book: Book) -> None:
    changes.lock(book.pk)
    texts.try_again(book)
    Outline.objects.update_or_create(book=book, defaults={"wanted": True})
    changes.mark_changed(book.pk)
