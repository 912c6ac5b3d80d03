"""Adds a book from files on the server."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from django.utils.translation import gettext as _
from tqdm import tqdm

from books import intake, services
from books.errors import ConflictError
from books.models import Book, Collection, Master
from pageimprover.parallel import map_in_order


def add_folder(
    title: str,
    files: Mapping[str, Path],
    passed_over: Sequence[str],
    direction: str,
    collection: Collection | None = None,
) -> Book:
    def store(name: str) -> tuple[str, Master]:
        with files[name].open("rb") as file:
            return name, intake.store_master(name, file)

    intake.check_count(len(files))
    book = Book.objects.filter(title=services.tidy_title(title)).first()
    if book:
        _check_same_book(book, files, direction, collection)
    else:
        book = services.create_book(None, title, direction, collection=collection)
    stored = map_in_order(store, files)
    for name, master in tqdm(stored, "Copying", len(files), unit="photo", disable=None):
        intake.attach(book, name, master)
    intake.finish(book, passed_over)
    book.refresh_from_db()
    return book


def _check_same_book(
    book: Book, files: Mapping[str, Path], direction: str, collection: Collection | None
) -> None:
    """A title used twice by mistake must not pour one book into another."""
    known = dict(book.spreads.values_list("name", "master"))
    offered = {intake.tidy_name(name): path for name, path in files.items()}
    same = (
        direction in ("", book.direction)
        and collection in (None, book.collection)
        and all(name in offered for name in known)
        and all(_sha256(offered[name]) == sha256 for name, sha256 in known.items())
    )
    if not same:
        raise ConflictError(
            _('There is already a book called "%s", with other photographs or settings.') % book
        )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return intake.sha256_of(file)
