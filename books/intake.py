"""Takes photographs into a book. Repeating any step is harmless."""

import hashlib
import os
import unicodedata
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import IO, Any, cast

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from books import changes
from books.errors import ConflictError
from books.models import Book, Master, Spread, Stage
from pageimprover.errors import PageImproverError
from pageimprover.folders import OTHER_PICTURES, READABLE
from pageimprover.ordering import natural_key

MOST_BYTES = 2**30
MOST_SPREADS = 10_000
LONGEST_NAME = 500
MOST_PASSED_OVER = 200


def check_count(count: int) -> None:
    if count > MOST_SPREADS:
        raise PageImproverError(_("A book can hold at most %d photographs.") % MOST_SPREADS)


def add_photograph(book: Book, name: str, file: IO[bytes]) -> Spread:
    return attach(book, name, store_master(name, file))


def store_master(name: str, file: IO[bytes]) -> Master:
    """Put the bytes safely in the storage. This touches no database, so threads can share it."""
    name = tidy_name(name)
    byte_count = file.seek(0, os.SEEK_END)
    if byte_count > MOST_BYTES:
        raise PageImproverError(_("%s is over the limit of 1 GB for a photograph.") % name)
    sha256 = sha256_of(file)
    suffix = PurePosixPath(name).suffix.lower()
    path = f"masters/{sha256[:2]}/{sha256}{suffix if suffix in READABLE | OTHER_PICTURES else ''}"
    if not default_storage.exists(path):
        default_storage.save(path, File(file))
    return Master(sha256, byte_count, path)


@transaction.atomic
def attach(book: Book, name: str, master: Master) -> Spread:
    book, name = changes.lock(book.pk), tidy_name(name)
    if known := book.spreads.filter(name=name).first():
        if known.master_id != master.pk:
            raise ConflictError(_("This book already has another photograph called %s.") % name)
        return known
    check_count(book.spread_count + 1)
    Master.objects.bulk_create([master], ignore_conflicts=True)
    Book.objects.filter(pk=book.pk).update(
        spread_count=F("spread_count") + 1,
        receiving=True,
        stage=Stage.RECEIVING,
        stage_since=timezone.now(),
    )
    changes.mark_changed(book.pk)
    return book.spreads.create(name=name, position=book.spread_count + 1, master=master)


@transaction.atomic
def finish(book: Book, passed_over: Sequence[str] = ()) -> None:
    """Say that all the photographs are here, which fixes their order."""
    book = changes.lock(book.pk)
    spreads = sorted(book.spreads.all(), key=lambda spread: natural_key(spread.name))
    if not spreads:
        raise PageImproverError(_("Add at least one photograph first."))
    moved = []
    for position, spread in enumerate(spreads, 1):
        if spread.position != position:
            spread.position = position
            moved.append(spread)
    Spread.objects.bulk_update(moved, ["position"], batch_size=200)
    names = list(dict.fromkeys([*book.passed_over, *map(_printable, passed_over)]))
    Book.objects.filter(pk=book.pk).update(receiving=False, passed_over=names[:MOST_PASSED_OVER])
    changes.mark_changed(book.pk)


def sha256_of(file: IO[bytes]) -> str:
    file.seek(0)
    return hashlib.file_digest(cast(Any, file), "sha256").hexdigest()


def tidy_name(name: str) -> str:
    """A name only labels and orders a photograph. It never becomes a path."""
    name = _printable(name)
    if not name.strip("/. ") or len(name) > LONGEST_NAME:
        raise PageImproverError(_("A file name must have 1 to %d characters.") % LONGEST_NAME)
    return name


def _printable(name: str) -> str:
    # Names in an old code page arrive from the file system as lone surrogates.
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
