from collections.abc import Iterable
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from books import changes, storage
from books.errors import ConflictError
from books.models import Book
from exports.formats import NEEDS
from exports.models import SETTINGS, Export, ExportPage, Format, Preset
from exports.planning import Plan
from pageimprover.errors import PageImproverError
from pageimprover.formats import hathitrust
from review.readiness import require_reviewed, what_is_left
from structure import texts
from structure.models import Survey

# The one before the newest may still be downloading.
KEPT_OF_A_FORMAT = 2


def presets_for(book: Book) -> QuerySet[Preset]:
    return Preset.objects.filter(Q(collection=None) | Q(collection=book.collection_id))


@transaction.atomic
def request_export(
    book: Book,
    format: str,  # noqa: A002
    unreviewed: bool = False,
    preset: str = "",
    settings: dict[str, Any] | None = None,
) -> Export:
    """`settings` go over the preset's. Only pages that no earlier export has are rendered."""
    book = changes.lock(book.pk)
    if not unreviewed:
        require_reviewed(book)
    uncropped = book.spreads.filter(proposal=None, excluded=False)
    failed = book.jobs.filter(failed=True).values("subject")
    if uncropped.filter(error="").exclude(pk__in=failed).exists():
        raise ConflictError(_("Crops are still being proposed. Try again when that is done."))
    chosen = _preset_called(book, preset) if preset else Preset()
    settings = (
        {name: getattr(chosen, name) for name in SETTINGS} | (settings or {}) | NEEDS[format].fixed
    )
    plan = Plan(book)
    pages = plan.export_pages(format, settings)
    _check(plan, format, pages, settings)
    export = book.exports.create(
        format=format,
        fingerprint=plan.fingerprint(format),
        page_count=len(pages),
        unreviewed=bool(what_is_left(book)),
        left_out=list(uncropped.values_list("name", flat=True)),
        settings=settings,
        snapshot=plan.snapshot(format),
    )
    texts.try_again(book)
    for number, page in enumerate(pages, 1):
        page.export, page.number = export, number
    _reuse_earlier_work(book, pages)
    ExportPage.objects.bulk_create(pages)
    changes.mark_changed(book.pk)
    return export


def request_many(books: Iterable[Book], **request: Any) -> tuple[list[Export], dict[Book, str]]:
    """A book that is refused does not stop the others."""
    made, refused = [], {}
    for book in books:
        try:
            made.append(request_export(book, **request))
        except PageImproverError as error:
            refused[book] = str(error)
    return made, refused


def is_out_of_date(export: Export, plan: Plan | None = None) -> bool:
    return export.fingerprint != (plan or Plan(export.book)).fingerprint(export.format)


def listed(exports: QuerySet[Export]) -> QuerySet[Export]:
    return exports.defer("snapshot", "contents")


def undone(book: Book) -> QuerySet[ExportPage]:
    return ExportPage.objects.filter(export__book=book, export__ready=False, byte_count=None)


def clear_away(book: Book, form: str) -> None:
    """Frees the space of older exports in this format. Call it with the book locked."""
    alike = book.exports.filter(format=form)
    kept = list(alike.filter(ready=True).values_list("pk", flat=True)[:KEPT_OF_A_FORMAT])
    old = alike.filter(pk__lt=min(kept, default=0), ready=True)
    unneeded = {
        *ExportPage.objects.filter(export__in=old).values_list("file", flat=True),
        *(each.own_file for each in listed(old)),
    }
    old.delete()
    for name in unneeded - {
        "",
        *ExportPage.objects.filter(export__book=book).values_list("file", flat=True),
    }:
        default_storage.delete(name)


def _reuse_earlier_work(book: Book, pages: list[ExportPage]) -> None:
    rendered = ExportPage.objects.filter(export__book=book, facts__has_key="sha256")
    facts = dict(rendered.exclude(byte_count=None).values_list("file", "facts"))
    stored, read = set(storage.names_in(f"pages/{book.pk}")), texts.files_of(book)
    for page in pages:
        page.facts = facts.get(page.file, {}) if page.file in stored else {}
        if (page.facts or not page.file) and (page.text_key in read or not page.text_key):
            page.byte_count = page.facts.get("size", 0)


def _preset_called(book: Book, name: str) -> Preset:
    """The collection's own goes before one for every book."""
    presets = sorted(presets_for(book), key=lambda preset: preset.collection_id is None)
    for preset in presets:
        if preset.name.casefold() == name.strip().casefold():
            return preset
    known = ", ".join(map(str, presets)) or "-"
    raise PageImproverError(
        _('This book has no preset called "%(name)s". It has: %(known)s.')
        % {"name": name, "known": known}
    )


def _check(plan: Plan, form: str, pages: list[ExportPage], settings: dict[str, Any]) -> None:
    book = plan.book
    if form == Format.FIGURES and Survey.objects.filter(spread__book=book).count() < len(
        {page.spread.pk for page in plan.pages}
    ):
        raise ConflictError(_("The book's illustrations have not all been looked for yet."))
    if not pages:
        lacking: dict[str, str] = {
            Format.FIGURES: _("illustrations"),
            Format.MASKS: _("retouching"),
        }
        raise ConflictError(_("This book has no %s to export.") % lacking.get(form, _("pages")))
    if form == Format.TEXT and not pages[0].text_key:
        raise ConflictError(_("Reading the text is turned off."))
    if form == Format.HATHITRUST and (
        broken := hathitrust.broken_rules(
            book.identifier, [p.finish["ppi"] for p in pages], settings
        )
    ):
        raise PageImproverError(" ".join([_("HathiTrust would refuse this book."), *broken]))
