import hashlib

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from books import changes
from books.errors import ConflictError
from books.models import Book
from exports.models import Export, ExportPage
from geometry.in_force import pages_in_reading_order
from review.readiness import require_reviewed, what_is_left

# The one before the newest may still be downloading.
KEPT_EXPORTS = 2


@transaction.atomic
def request_export(book: Book, format: str, unreviewed: bool = False) -> Export:  # noqa: A002
    """Only pages that no earlier export has rendered are left for the workers."""
    book = changes.lock(book.pk)
    if not unreviewed:
        require_reviewed(book)
    uncropped = book.spreads.filter(proposal=None, excluded=False)
    failed = book.jobs.filter(failed=True).values("subject")
    if uncropped.filter(error="").exclude(pk__in=failed).exists():
        raise ConflictError(_("Crops are still being proposed. Try again when that is done."))
    pages = _plan(book)
    if not pages:
        raise ConflictError(_("This book has no pages to export."))
    stored = _stored_files(book)
    rendered = ExportPage.objects.filter(export__book=book).exclude(byte_count=None)
    sizes = dict(rendered.values_list("file", "byte_count"))
    export = book.exports.create(
        format=format,
        fingerprint=_fingerprint(pages),
        page_count=len(pages),
        unreviewed=bool(what_is_left(book)),
        left_out=list(uncropped.values_list("name", flat=True)),
    )
    for page in pages:
        page.export, page.byte_count = export, sizes.get(page.file) if page.file in stored else None
    ExportPage.objects.bulk_create(pages)
    changes.mark_changed(book.pk)
    return export


def is_out_of_date(export: Export) -> bool:
    return export.fingerprint != _fingerprint(_plan(export.book))


def publish_finished(book: Book) -> None:
    """Offer the exports whose pages are all there, and free the space of older ones."""
    if not book.exports.filter(ready=False).exclude(pages__in=unrendered(book)).update(ready=True):
        return
    kept = list(book.exports.filter(ready=True)[:KEPT_EXPORTS])
    book.exports.filter(pk__lt=kept[-1].pk).delete()
    needed = ExportPage.objects.filter(export__book=book).values_list("file", flat=True)
    for name in _stored_files(book) - set(needed):
        default_storage.delete(name)


def unrendered(book: Book) -> QuerySet[ExportPage]:
    return ExportPage.objects.filter(export__book=book, export__ready=False, byte_count=None)


def _plan(book: Book) -> list[ExportPage]:
    pages = []
    for number, (cropped, side) in enumerate(pages_in_reading_order(book), 1):
        spread, corners = cropped.spread, cropped.crop(side).as_list()
        key = hashlib.sha256(f"{spread.picture}{corners}".encode()).hexdigest()
        page = ExportPage(number=number, corners=corners, file=f"pages/{book.pk}/{key}.jpg")
        page.spread, page.master_id, page.frame, page.turn = (
            spread,
            spread.master_id,
            spread.frame,
            spread.turn,
        )
        pages.append(page)
    return pages


def _fingerprint(pages: list[ExportPage]) -> str:
    return hashlib.sha256("".join(page.file for page in pages).encode()).hexdigest()


def _stored_files(book: Book) -> set[str]:
    folder = f"pages/{book.pk}"
    try:
        names = default_storage.listdir(folder)[1]
    except FileNotFoundError:
        return set()
    return {f"{folder}/{name}" for name in names if name.endswith(".jpg")}
