from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.access import person
from retouch.services import Sheet
from work.selectors import visible_books, visible_spreads


def work_through(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(visible_books(person(request)), pk=pk)
    return render(request, "retouch/editor.html", {"book": book})


def edit_spread(request: HttpRequest, pk: int) -> HttpResponse:
    spread = Sheet.of(get_object_or_404(visible_spreads(person(request)), pk=pk)).spread
    return render(request, "retouch/editor.html", {"book": spread.book, "spread": spread})
