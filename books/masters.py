"""Uploaded files, kept under their SHA-256 for as long as any book names them."""

from collections.abc import Collection
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from books.errors import ConflictError
from books.models import Master
from books.receiving import Received, check_byte_count
from books.storage import Movable
from pageimprover.folders import OTHER_PICTURES, READABLE

_SUFFIXES = READABLE | OTHER_PICTURES | {".pdf"}


def store(file: Received) -> Master:
    """Put the bytes safely in the storage. This touches no database, so threads can share it."""
    check_byte_count(file.label, file.byte_count)
    suffix = PurePosixPath(file.label).suffix.lower()
    path = f"masters/{file.sha256[:2]}/{file.sha256}{suffix if suffix in _SUFFIXES else ''}"
    if not default_storage.exists(path):
        with file.path.open("rb") as content:
            default_storage.save(path, Movable(content))
    return Master(file.sha256, file.byte_count, path)


def register(stored: Collection[Master]) -> None:
    """Call this in the transaction that makes a book refer to the masters."""
    Master.objects.bulk_create(stored, ignore_conflicts=True)
    known = Master.objects.in_bulk([master.pk for master in stored])
    for master in stored:
        kept, offered = known[master.pk].file.name or "", master.file.name or ""
        if default_storage.exists(kept):
            if offered != kept:
                # The same bytes came before under another extension.
                default_storage.delete(offered)
        elif default_storage.exists(offered):
            master.save()
        else:
            raise ConflictError(_("The bin was emptied of this file just now. Send it again."))


def delete_unused() -> None:
    for sha256 in Master.objects.filter(uploads=None).values_list("pk", flat=True):
        with transaction.atomic():
            if master := Master.objects.filter(pk=sha256, uploads=None).first():
                master.delete()
                default_storage.delete(master.file.name or "")
