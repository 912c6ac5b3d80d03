"""A deleted book waits in the bin, whole, until an administrator empties it."""

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.access import require_administrator, require_supervisor
from accounts.models import User
from books import changes, masters, storage
from books.models import Book
from books.services import check_name_is_free

DERIVATIVES = ("copies", "decoders", "masks", "pages", "text")


def binned() -> QuerySet[Book]:
    return Book.with_bin.exclude(binned_at=None).order_by("-binned_at")


@transaction.atomic
def delete(by: User, book: Book) -> None:
    require_supervisor(by)
    changes.lock(book.pk).jobs.all().delete()
    Book.objects.filter(pk=book.pk).update(binned_at=timezone.now())


@transaction.atomic
def restore(by: User, book: Book) -> None:
    require_supervisor(by)
    check_name_is_free(changes.lock(book.pk))
    Book.with_bin.filter(pk=book.pk).update(binned_at=None)
    changes.mark_changed(book.pk)


def empty(by: User, books: list[int]) -> None:
    """Destroys only the books named, so that one binned since the list was read is safe."""
    require_administrator(by)
    for pk in binned().filter(pk__in=books).values_list("pk", flat=True):
        with transaction.atomic():
            if (book := changes.lock(pk)).binned_at:
                book.delete()
        if not Book.with_bin.filter(pk=pk).exists():
            _delete_derivatives(pk)
    masters.delete_unused()


def _delete_derivatives(book: int) -> None:
    for kind in DERIVATIVES:
        for name in storage.names_in(f"{kind}/{book}"):
            default_storage.delete(name)
