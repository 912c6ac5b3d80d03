"""What a request names. It is not found unless the person who asks may see it."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from accounts.access import person
from books.models import Book, Spread
from work.selectors import visible_books, visible_spreads


def book_in_sight(request: HttpRequest | Request, pk: int) -> Book:
    return get_object_or_404(visible_books(person(request)), pk=pk)


def spread_in_sight(request: HttpRequest | Request, pk: int) -> Spread:
    return get_object_or_404(visible_spreads(person(request)), pk=pk)
