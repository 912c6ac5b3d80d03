"""Where one book stands, gathered from every app."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Sum
from django.utils.translation import gettext_lazy as _

from books.models import Book, Stage
from calibration.models import Calibration
from exports import services as exports
from exports.models import Export, Format
from exports.planning import Plan
from work.models import Item, Kind, Queue, State

MOST_PROBLEMS = 500
WHOLE_BOOK_JOBS = {
    "adapt": _("Calibration"),
    "matter": _("Front and back matter"),
    "package": _("Export"),
    "train": _("Training"),
    "compare": _("Comparing models"),
}


@dataclass(frozen=True)
class Problem:
    name: str
    cause: str
    can_retry: bool = False


@dataclass(frozen=True)
class QueueProgress:
    kind: Kind
    queue: Queue | None
    done_sides: int
    sides: int


def problems_of(book: Book) -> list[Problem]:
    unreadable = book.spreads.exclude(error="").filter(excluded=False)[:MOST_PROBLEMS]
    jobs = list(book.jobs.exclude(error="").filter(attempts=0)[:1])
    jobs += book.jobs.filter(failed=True)[:MOST_PROBLEMS]
    on_spreads = [job for job in jobs if job.kind not in WHOLE_BOOK_JOBS]
    spreads = book.spreads.in_bulk([job.subject for job in on_spreads])
    names = {job: str(spreads.get(job.subject, "")) for job in on_spreads}
    return [Problem(spread.name, spread.error) for spread in unreadable] + [
        Problem(names.get(job) or str(WHOLE_BOOK_JOBS.get(job.kind, "")), job.error, job.failed)
        for job in jobs
    ]


def spreads_done(book: Book) -> int:
    """How far the workers are with the stage that the book is in."""
    if book.stage == Stage.ADAPTING:
        if book.jobs.filter(kind="adapt").exists():
            return 0
        key = Calibration.objects.filter(book=book).values("key")
        return book.spreads.filter(proposal__lesson__in=key).count()
    return book.spread_count - book.spreads.filter(proposal=None, error="").count()


def exports_of(book: Book) -> dict[str, Any]:
    """The newest export in each format, and what the next may be."""
    newest: dict[str, Export] = {}
    for export in exports.listed(book.exports.all()):
        newest.setdefault(export.format, export)
    plan = Plan(book) if any(export.ready for export in newest.values()) else None
    return {
        "exports": [
            (each, each.ready and exports.is_out_of_date(each, plan)) for each in newest.values()
        ],
        "last_format": next(iter(newest), ""),
        "formats": Format.choices,
        "presets": sorted({preset.name for preset in exports.presets_for(book)}),
    }


def queues_of(book: Book) -> list[QueueProgress]:
    queues = {queue.kind: queue for queue in book.queues.prefetch_related("shares__operator")}
    counts = list(
        Item.objects.filter(queue__book=book)
        .values_list("queue__kind", "state")
        .annotate(Sum("side_count"))
    )
    return [
        QueueProgress(
            kind,
            queues.get(kind),
            sum(sides for of, state, sides in counts if of == kind and state == State.DONE),
            sum(sides for of, _state, sides in counts if of == kind),
        )
        for kind in Kind
        if kind != Kind.RETOUCH or book.retouch
    ]
