from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from structure.api import STYLES
from work.lookups import book_in_sight


def show(request: HttpRequest, pk: int, template: str) -> HttpResponse:
    """These pages fill themselves from the API."""
    book = book_in_sight(request, pk)
    return render(request, f"structure/{template}.html", {"book": book, "styles": STYLES.items()})
