"""Creates books and collections, and changes their details."""

import unicodedata
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from books import changes
from books.errors import ConflictError
from books.models import Book, Collection
from pageimprover.errors import PageImproverError


def tidy_title(title: str) -> str:
    return " ".join(unicodedata.normalize("NFC", title).split())


def create_book(by: User | None, title: str, direction: str = "", **details: Any) -> Book:
    """`by` is nobody on the server's own command line."""
    book = Book(title=title, direction=direction, **details)
    if by and not by.is_supervisor and book.collection not in by.collections.all():
        raise PermissionDenied(_("Choose one of your collections for this book."))
    if not direction and book.collection:
        book.direction = book.collection.direction
    if not book.direction:
        raise PageImproverError(
            _("Say which way the book reads: left to right (ltr) or right to left (rtl).")
        )
    return _save(book)


@transaction.atomic
def change_book(book: Book, **details: Any) -> Book:
    book = changes.lock(book.pk)
    for field, value in details.items():
        setattr(book, field, value)
    return _save(book)


def find_book(title: str) -> Book:
    """By title, in any letter case where that leaves one book."""
    title = tidy_title(title)
    if book := Book.objects.filter(title=title).first():
        return book
    similar = list(Book.objects.matching(title)[:100])
    same = [book for book in similar if book.title.casefold() == title.casefold()]
    if len(same) == 1:
        return same[0]
    hint = _(" Similar titles: %s.") % "; ".join(map(str, similar[:5])) if similar else ""
    raise PageImproverError(_('There is no book called "%s".') % title + hint)


def find_collection(name: str) -> Collection:
    collections = {collection.name: collection for collection in Collection.objects.all()}
    folded = {tidy_title(key).casefold(): collection for key, collection in collections.items()}
    if found := collections.get(name) or folded.get(tidy_title(name).casefold()):
        return found
    raise PageImproverError(_('There is no collection called "%s".') % name)


def _save(book: Book) -> Book:
    book.title = tidy_title(book.title)
    if Book.objects.filter(title=book.title).exclude(pk=book.pk).exists():
        raise ConflictError(_('There is already a book called "%s".') % book.title)
    book.full_clean()
    book.save()
    return book
