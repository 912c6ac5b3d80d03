from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from retouch.services import Sheet
from work.lookups import book_in_sight, spread_in_sight


def work_through(request: HttpRequest, pk: int) -> HttpResponse:
    book = book_in_sight(request, pk)
    return render(request, "retouch/editor.html", {"book": book})


def edit_spread(request: HttpRequest, pk: int) -> HttpResponse:
    spread = Sheet.of(spread_in_sight(request, pk)).spread
    return render(request, "retouch/editor.html", {"book": spread.book, "spread": spread})
