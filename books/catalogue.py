"""Creates and updates many books from a CSV of their details."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.access import require_supervisor
from accounts.models import User
from books import services
from books.models import Book
from books.receiving import Received
from pageimprover import catalogue
from pageimprover.errors import PageImproverError


@dataclass(frozen=True)
class Imported:
    created: list[Book]
    updated: list[Book]
    ignored_columns: list[str]


def import_details(by: User, file: Received) -> Imported:
    """All the rows or none. An empty cell leaves what the book already has."""
    require_supervisor(by)
    with file.path.open("rb") as content:
        table = catalogue.read_catalogue(content.read(catalogue.MOST_BYTES + 1))
    imported, errors = Imported([], [], table.ignored_columns), []
    lines_of: dict[int, int] = {}
    with transaction.atomic():
        for line, details in table.rows.items():
            try:
                book = _import_row(by, details, imported)
                if (first := lines_of.setdefault(book.pk, line)) != line:
                    raise PageImproverError(_("It names the same book as line %d.") % first)
            except ValidationError as error:
                causes = (f"{key}: {' '.join(whys)}" for key, whys in error.message_dict.items())
                errors.append(f"Line {line}: {' '.join(causes)}")
            except PageImproverError as error:
                errors.append(f"Line {line}: {error}")
        catalogue.refuse_for(errors)
    return imported


def _import_row(by: User, details: dict[str, Any], imported: Imported) -> Book:
    if "collection" in details:
        details = {**details, "collection": services.find_collection(details["collection"])}
    if book := _existing(details):
        imported.updated.append(services.change_book(book, **details))
        return book
    book = services.create_book(by, **{"title": details.get("identifier"), **details})
    imported.created.append(book)
    return book


def _existing(details: dict[str, Any]) -> Book | None:
    identifier = details.get("identifier", "")
    if identifier and (
        book := Book.objects.filter(key=Book(identifier=identifier).own_key).first()
    ):
        return book
    described = Book(title=details.get("title", ""), volume=details.get("volume", ""))
    # A book that was uploaded first is titled after its folder, which is often its identifier.
    keys = [described.own_key, Book(title=identifier).own_key]
    if book := Book.objects.filter(key__in=keys).first():
        return book
    found = [] if identifier else services.books_called(str(described))
    if len(found) > 1:
        raise PageImproverError(_("Several books have this title. Give an identifier or a volume."))
    return found[0] if found else None
