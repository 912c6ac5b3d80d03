"""How a service says that a book needs another look, without knowing what follows."""

from contextlib import suppress

from celery import current_app
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from kombu.exceptions import OperationalError

from books.models import Book, Stage

WAKE_TASK = "pageimprover.wake"
CPU, GPU = "cpu", "gpu"


def lock(book_id: int) -> Book:
    """Take the book's row for this transaction. Writers to one book go one at a time."""
    # `select_for_update` does nothing on SQLite.
    Book.with_bin.filter(pk=book_id).update(changed=F("changed"))
    return Book.with_bin.get(pk=book_id)


def mark_changed(book_id: int) -> None:
    """Call this with the book locked, in the transaction that changes it."""
    if Book.objects.filter(pk=book_id, changed=False).update(changed=True):
        transaction.on_commit(wake_a_worker, robust=True)


def mark_mended(book_id: int) -> None:
    """Its order or extent is another now, though no crop is."""
    Book.objects.filter(pk=book_id).update(mended=True)
    mark_changed(book_id)


def start_again(book: Book, receiving: bool) -> None:
    """Its photographs have changed, so it goes through each stage again. Done work stays done."""
    stage = Stage.RECEIVING if receiving else Stage.PROPOSING
    Book.objects.filter(pk=book.pk).update(
        receiving=receiving, stage=stage, stage_since=timezone.now()
    )
    mark_changed(book.pk)


def wake_a_worker(lane: str = CPU) -> None:
    """A lost message only delays work until the next sweep."""
    with suppress(OperationalError, OSError):
        current_app.send_task(WAKE_TASK, queue=lane)
