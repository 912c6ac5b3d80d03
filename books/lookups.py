from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from accounts.access import person
from books.models import Book


def book_in_care(request: HttpRequest | Request, pk: int) -> Book:
    """It is not found unless the person who asks may add to it and mend it."""
    return get_object_or_404(Book.objects.in_care_of(person(request)), pk=pk)
