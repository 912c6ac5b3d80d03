from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from accounts.api_tools import number, shape, validated
from books.models import Book
from geometry.images import part_url
from geometry.pages import pages_of
from pageimprover import numbering
from structure import figures, outlines, texts
from structure.models import Figure
from work.lookups import book_in_sight
from work.selectors import visible_spreads
from work.steps import BACKGROUND

STYLES = {
    numbering.ARABIC: "1, 2, 3",
    numbering.LOWER_ROMAN: "i, ii, iii",
    numbering.UPPER_ROMAN: "I, II, III",
    numbering.UNNUMBERED: "—",
}


def box(**options: Any) -> serializers.ListField:
    share = serializers.FloatField(min_value=0, max_value=1)
    wording = "Left, top, right and bottom, as shares of the page."
    return serializers.ListField(
        child=share, min_length=4, max_length=4, help_text=wording, **options
    )


class NumberRange(serializers.Serializer):
    page = number(min_value=1, help_text="Its first page, counted in reading order.")
    style = serializers.ChoiceField(list(STYLES))  # type: ignore[assignment]
    start = number(min_value=1, max_value=99_999, default=1)

    def validate(self, sent: dict[str, Any]) -> outlines.Range:
        return outlines.Range(**sent)


class OutlineChange(serializers.Serializer):
    revision = number()
    core = number(min_value=1, required=False)
    back = number(min_value=1, required=False)
    ranges = serializers.ListField(child=NumberRange(), max_length=500, required=False)


class NewFigure(serializers.Serializer):
    page = number(min_value=1)
    box = box()


class FigureChange(serializers.Serializer):
    revision = number()
    turn = number(max_value=3, required=False)
    box = box(required=False)
    removed = serializers.BooleanField(default=False)
    turn_page = serializers.BooleanField(default=None, allow_null=True)


def outline_payload(book: Book) -> dict[str, Any]:
    outline, pages = outlines.outline_of(book), pages_of(book)
    bands = outlines.bands_of(outline, pages)
    return {
        "revision": outline.revision,
        "pages": len(pages),
        "core": bands and bands.core + 1,
        "back": bands and bands.back + 1,
        "confidence": bands and bands.confidence,
        "set_by_person": list(outline.chosen),
        "ranges": list(map(asdict, outlines.ranges_of(outline, pages))),
        "suggested_ranges": list(map(asdict, outlines.suggested_ranges(bands, pages))),
        "labels": list(map(numbering.label_of, outlines.numbers_of(outline, pages))),
        "is_being_read": book.jobs.filter(priority=BACKGROUND, failed=False).exists()
        or (outline.wanted and book.changed),
        "has_been_read": bool(outline.key),
        "problems": texts.problems_of(book),
    }


def figures_payload(book: Book) -> list[dict[str, Any]]:
    return [
        {
            "id": each.figure.pk,
            "revision": each.figure.revision,
            "page": each.number,
            "box": each.box,
            "turn": each.figure.turn,
            "confidence": each.figure.confidence,
            "page_turn": each.page_turn,
            "offers_page_turn": each.offers_page_turn,
            "image": part_url(each.page.spread, each.crop, each.figure.turn),
            "page_image": part_url(each.page.spread, each.page.crop),
        }
        for each in figures.figures_of(book, pages_of(book))
    ]


@extend_schema(request=OutlineChange, responses=shape(dict[str, Any]))
@api_view(["GET", "POST"])
def outline(request: Request, pk: int) -> Response:
    """The book's parts and page numbers."""
    book = book_in_sight(request, pk)
    if request.method == "POST":
        outlines.change(book, **validated(OutlineChange, request.data))
    return Response(outline_payload(book))


@extend_schema(request=None, responses={204: None})
@api_view(["POST"])
def read_now(request: Request, pk: int) -> Response:
    """Read the text and find the illustrations, without waiting for the book to be finished."""
    outlines.read_now(book_in_sight(request, pk))
    return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(request=NewFigure, responses=shape(list[dict[str, Any]]))
@api_view(["GET", "POST"])
def figures_of_book(request: Request, pk: int) -> Response:
    book = book_in_sight(request, pk)
    if request.method == "POST":
        figures.add(person(request), book, **validated(NewFigure, request.data))
    return Response(figures_payload(book))


@extend_schema(request=FigureChange, responses=shape(list[dict[str, Any]]))
@api_view(["POST"])
def figure(request: Request, pk: int) -> Response:
    found = get_object_or_404(
        Figure.objects.filter(spread__in=visible_spreads(person(request))), pk=pk
    )
    figures.change(person(request), found, **validated(FigureChange, request.data))
    return Response(figures_payload(found.spread.book))
