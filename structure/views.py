from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.access import person
from structure.api import STYLES
from work.selectors import visible_books


def show(request: HttpRequest, pk: int, template: str) -> HttpResponse:
    """These pages fill themselves from the API."""
    book = get_object_or_404(visible_books(person(request)), pk=pk)
    return render(request, f"structure/{template}.html", {"book": book, "styles": STYLES.items()})
