"""The book as a reader will get it: in openings, numbered, turned and retouched."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from books import pictures
from exports.planning import Plan
from geometry.images import SCREEN_SHORTEST, decoding, kept_for_good
from geometry.pages import pages_of
from pageimprover.finishing.pages import Finish, finish_page
from pageimprover.numbering import label_of, with_blanks
from retouch import masks
from structure import figures, outlines
from work.lookups import book_in_sight, spread_in_sight


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    plan = Plan(book := book_in_sight(request, pk))
    numbers = outlines.numbers_of(plan.outline, plan.pages)

    def describe(index: int) -> dict[str, str]:
        page = plan.pages[index]
        version = page.key(plan.turns[index], plan.masks.get(page.spread.pk))[:16]
        image = f"{reverse('preview-page', args=[page.spread.pk, page.side])}?{version}"
        return {"image": image, "label": label_of(numbers[index]) or f"[{index + 1}]"}

    order = [None, *with_blanks([page.side for page in plan.pages], book.direction), None]
    shown = [None if index is None else describe(index) for index in order]
    openings = [pair for pair in zip(shown[::2], shown[1::2], strict=False) if any(pair)]
    return render(request, "exports/preview.html", {"book": book, "openings": openings})


def page_image(request: HttpRequest, pk: int, side: str) -> HttpResponse:
    spread = spread_in_sight(request, pk)
    book = spread.book
    if not (pages := [p for p in pages_of(book, book.spreads.filter(pk=pk)) if p.side == side]):
        raise Http404
    with decoding:
        photograph = pictures.read_master(spread, 2 * SCREEN_SHORTEST)
        if (decided := masks.in_force(book).get(pk)) and decided.mask.name:
            photograph = masks.apply(photograph, masks.read_layer(decided.mask.name, spread.turn))
        finish = Finish(quality=85, turn=figures.page_turns(book, pages)[0])
        return kept_for_good(finish_page(photograph, pages[0].crop, finish)[0])
