"""How a service says that a book needs another look, without knowing what follows."""

from celery import current_app
from django.db import transaction
from django.db.models import F

from books.models import Book

WAKE_TASK = "pageimprover.wake"


def lock(book_id: int) -> Book:
    """Take the book's row for this transaction. Writers to one book go one at a time."""
    # `select_for_update` does nothing on SQLite.
    Book.objects.filter(pk=book_id).update(changed=F("changed"))
    return Book.objects.get(pk=book_id)


def mark_changed(book_id: int) -> None:
    """Call this with the book locked, in the transaction that changes it."""
    if Book.objects.filter(pk=book_id, changed=False).update(changed=True):
        transaction.on_commit(wake_a_worker, robust=True)


def wake_a_worker() -> None:
    current_app.send_task(WAKE_TASK)
