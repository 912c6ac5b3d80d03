import functools
from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from accounts.api_tools import number, shape, validated
from books import pictures
from books.models import Spread
from pageimprover import limits, photographs
from pageimprover.errors import PageImproverError
from pageimprover.photographs import Photograph
from pageimprover.retouching.patches import BRUSHES
from retouch import masks, services
from work.lookups import spread_in_sight

MOST_STROKES, MOST_POINTS, WIDEST_BRUSH = 2000, 20_000, 1000
PREVIEW_LONGEST = 1400


class Stroke(serializers.Serializer):
    brush = serializers.ChoiceField(list(BRUSHES))
    radius = number(min_value=1, max_value=WIDEST_BRUSH)
    points = serializers.ListField(
        child=serializers.ListField(
            child=number(min_value=-limits.LONGEST_SIDE, max_value=2 * limits.LONGEST_SIDE),
            min_length=2,
            max_length=2,
        ),
        min_length=1,
        max_length=MOST_POINTS,
    )


class Decisions(serializers.Serializer):
    accepted = serializers.ListField(child=number(), max_length=10_000, default=list)
    whole = serializers.ListField(
        child=number(),
        max_length=10_000,
        default=list,
        help_text="The accepted marks that also lose the ink which might be print.",
    )
    strokes = serializers.ListField(child=Stroke(), max_length=MOST_STROKES, default=list)


class SavedDecisions(Decisions):
    picture = serializers.CharField(max_length=50)
    revision = number()


class Preview(Decisions):
    box = serializers.ListField(
        child=number(), min_length=4, max_length=4, help_text="Left, top, width, height."
    )


@extend_schema(request=SavedDecisions, responses=shape(dict[str, Any]))
@api_view(["GET", "POST"])
def marks(request: Request, pk: int) -> Response:
    spread = spread_in_sight(request, pk)
    if request.method == "POST":
        services.save(person(request), spread, **validated(SavedDecisions, request.data))
    sheet = services.Sheet.of(spread)
    history = [
        {
            "revision": r.revision,
            "author": str(r.author),
            "at": r.created_at,
            "accepted": r.accepted,
            "whole": r.whole,
            "strokes": sheet.strokes_of(r),
        }
        for r in sheet.marks.revisions.select_related("author")
    ]
    facts = {"id": spread.pk, "name": spread.name, "picture": spread.picture, "size": spread.size}
    return Response(
        {**facts, "marks": [patch.to_json() for patch in sheet.patches], "history": history}
    )


@extend_schema(request=Preview, responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
@api_view(["POST"])
def preview(request: Request, pk: int) -> HttpResponse:
    """A part of the photograph as these decisions would leave it. Nothing is saved."""
    spread, sent = (
        spread_in_sight(request, pk),
        validated(Preview, request.data),
    )
    left, top, width, height = sent.pop("box")
    place = slice(top, top + height), slice(left, left + width)
    if not (layer := services.Sheet.of(spread).layer(**sent)[place]).size:
        raise PageImproverError("The box lies outside the photograph.")
    master = _decoded(spread, spread.picture)
    part = masks.apply(replace(master, pixels=master.pixels[place]).reduced(PREVIEW_LONGEST), layer)
    return HttpResponse(
        photographs.encode_jpeg(part.pixels, icc_profile=part.icc_profile), "image/jpeg"
    )


@functools.lru_cache(maxsize=1)
def _decoded(spread: Spread, picture: str) -> Photograph:
    """Each stroke asks for a preview, and must not wait for the master to be decoded."""
    return pictures.read_master(spread)
