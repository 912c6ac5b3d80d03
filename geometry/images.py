"""Pictures for the browser. Each address names its content, so the browser keeps it for good."""

import threading

import numpy as np
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request

from accounts.access import person
from books import pictures
from books.models import Spread
from pageimprover import photographs
from pageimprover.crops import Rectangle, fit_crop
from pageimprover.cutting import cut
from pageimprover.photographs import Photograph
from work.selectors import visible_spreads

SIZES = ("small", "screen", "full")
SCREEN_SHORTEST, SCREEN_LONGEST = 1400, 2400
THUMBNAIL_LONGEST, QUALITY = 360, 88

# A decoded master can take a gigabyte.
decoding = threading.Semaphore(2)


def page_url(spread: Spread, crop: Rectangle, size: str = "page") -> str:
    numbers = ",".join(f"{length:.0f}" for length in crop.corners.flat)
    return f"{spread.image_url(size)}?crop={numbers}"


def part_url(spread: Spread, crop: Rectangle, turn: int = 0) -> str:
    """Sharper than a thumbnail, since it is cut from the master."""
    return f"{page_url(spread, crop, 'part')}&turn={turn}"


@extend_schema(exclude=True)
@api_view(["GET"])
def photograph(request: Request, pk: int, version: str, size: str) -> HttpResponse:
    readable = visible_spreads(person(request)).exclude(width=0)
    spread = get_object_or_404(readable, pk=pk)
    if version != spread.picture:
        raise Http404
    if size == "small":
        data = pictures.working_jpeg(spread)
    elif size == "page":
        page = cut(pictures.working_copy(spread), _parse_crop(request, spread))
        data = _encode(Photograph.from_array(page).reduced(THUMBNAIL_LONGEST))
    elif size == "part":
        turn = {"1": 1, "2": 2, "3": 3}.get(request.query_params.get("turn", ""), 0)
        with decoding:
            master = pictures.read_master(spread, SCREEN_SHORTEST).reduced(SCREEN_LONGEST).in_srgb()
            data = _encode(
                Photograph.from_array(cut(master, _parse_crop(request, spread))).turned(turn)
            )
    elif size == "screen":
        with decoding:
            data = _encode(pictures.read_master(spread, SCREEN_SHORTEST).reduced(SCREEN_LONGEST))
    elif size == "full":
        with decoding:
            data = _encode(pictures.read_master(spread))
    else:
        raise Http404
    return kept_for_good(data)


def kept_for_good(jpeg: bytes) -> HttpResponse:
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return HttpResponse(jpeg, "image/jpeg", headers=headers)


def _encode(picture: Photograph) -> bytes:
    return photographs.encode_jpeg(picture.pixels, QUALITY, picture.icc_profile)


def _parse_crop(request: Request, spread: Spread) -> Rectangle:
    try:
        numbers = [float(part) for part in request.query_params.get("crop", "").split(",")]
    except ValueError as error:
        raise Http404 from error
    if len(numbers) != 8 or not all(abs(number) <= 2 * max(spread.size) for number in numbers):
        raise Http404
    corners = np.reshape(numbers, (4, 2))
    if min((plain := Rectangle.fit(corners)).width, plain.height) < 1:
        raise Http404
    return fit_crop(corners, spread.book.perspective)
