"""Adds a book from files on the server."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from django.utils.translation import gettext as _
from tqdm import tqdm

from books import intake, services
from books.attaching import check_count
from books.errors import ConflictError
from books.models import Book, Collection
from books.receiving import Received, receive
from pageimprover.checksums import sha256_of
from pageimprover.parallel import map_in_order


def add_folder(
    title: str,
    files: Mapping[str, Path],
    passed_over: Sequence[str],
    direction: str,
    collection: Collection | None = None,
) -> Book:
    def read(name: str) -> Received:
        with files[name].open("rb") as content:
            return receive(name, content)

    check_count(len(files))
    if services.books_called(title):
        book = services.find_book(title)
        _check_same_book(book, files, direction, collection)
    else:
        book = services.create_book(None, title, direction, collection=collection)
    copied = tqdm(map_in_order(read, files), "Copying", len(files), unit="photo", disable=None)
    intake.take(book, copied)
    intake.finish(book, passed_over)
    book.refresh_from_db()
    return book


def _check_same_book(
    book: Book, files: Mapping[str, Path], direction: str, collection: Collection | None
) -> None:
    """A title used twice by mistake must not pour one book into another."""
    offered = {intake.tidy_name(name): path for name, path in files.items()}
    known = list(book.uploads.values_list("name", "master"))
    shares_a_file = any(name in offered and sha256_of(offered[name]) == sha for name, sha in known)
    agrees = direction in ("", book.direction) and collection in (None, book.collection)
    if not agrees or (known and not shares_a_file):
        raise ConflictError(
            _('There is already a book called "%s", with other photographs or settings.') % book
        )
