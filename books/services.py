"""Creates books and collections, and changes their details."""

import unicodedata
from operator import attrgetter
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.access import require_supervisor
from accounts.models import User
from books import changes, order
from books.errors import ConflictError
from books.models import Book, Collection
from pageimprover.errors import PageImproverError


def tidy_title(title: str) -> str:
    return " ".join(unicodedata.normalize("NFC", title).split())


@transaction.atomic
def create_book(by: User | None, title: str, direction: str = "", **details: Any) -> Book:
    """`by` is nobody on the server's own command line."""
    book = Book(title=title, direction=direction, **details)
    if by and not by.is_supervisor and book.collection not in by.collections.all():
        raise PermissionDenied(_("Choose one of your collections for this book."))
    if by and book.retouch:
        require_supervisor(by)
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
    changed = {field for field, value in details.items() if getattr(book, field) != value}
    for field in changed:
        setattr(book, field, details[field])
    _save(book)
    if "direction" in changed:
        order.swap_cameras(book)
    if "perspective" in changed:
        changes.start_again(book, book.receiving)
    if changed & {"language", "reads_text"}:
        changes.mark_changed(book.pk)
    if changed & {"direction", "expected_pages", "retouch"}:
        changes.mark_mended(book.pk)
    return book


def books_called(name: str) -> list[Book]:
    """By identifier, else by title and volume, else by title alone, in any letter case."""
    name = tidy_title(name).casefold()
    similar = list(Book.objects.matching(name))
    for spelling in (attrgetter("identifier"), str, attrgetter("title")):
        if found := [book for book in similar if name and spelling(book).casefold() == name]:
            return found
    return []


def find_book(name: str) -> Book:
    found = books_called(name)
    if len(found) == 1:
        return found[0]
    others = (
        f"{book} {book.identifier}".strip() for book in found or Book.objects.matching(name)[:5]
    )
    problem = _('Several books are called "%s".') if found else _('No book is called "%s".')
    hint = "; ".join(others)
    raise PageImproverError(f"{problem % name} {_('There is: %s.') % hint if hint else ''}".strip())


def collections_called(name: str) -> list[Collection]:
    wanted = tidy_title(name).casefold()
    found = [
        each for each in Collection.objects.all() if tidy_title(each.name).casefold() == wanted
    ]
    return [each for each in found if each.name == name] or found


def find_collection(name: str) -> Collection:
    if found := collections_called(name):
        return found[0]
    raise PageImproverError(_('There is no collection called "%s".') % name)


def check_name_is_free(book: Book) -> None:
    if Book.objects.filter(key=book.own_key).exclude(pk=book.pk).exists():
        raise ConflictError(_('There is already a book called "%s".') % (book.identifier or book))


def _save(book: Book) -> Book:
    for field in ("title", "volume", "identifier"):
        setattr(book, field, tidy_title(getattr(book, field)))
    book.clean_fields(exclude=["key"])
    check_name_is_free(book)
    book.save()
    return book
