"""Where one book stands, gathered from every app."""

from dataclasses import dataclass

from django.db.models import Sum
from django.utils.translation import gettext as _

from books.models import Book, Stage
from calibration.models import Calibration
from work.models import Item, Kind, Queue, State

MOST_PROBLEMS = 500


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
    on_spreads = [job for job in jobs if job.kind != "adapt"]
    spreads = book.spreads.in_bulk([job.subject for job in on_spreads])
    names = {job: str(spreads.get(job.subject, "")) for job in on_spreads}
    return [Problem(spread.name, spread.error) for spread in unreadable] + [
        Problem(names.get(job) or _("Calibration"), job.error, job.failed) for job in jobs
    ]


def spreads_done(book: Book) -> int:
    """How far the workers are with the stage that the book is in."""
    if book.stage == Stage.ADAPTING:
        if book.jobs.filter(kind="adapt").exists():
            return 0
        key = Calibration.objects.filter(book=book).values("key")
        return book.spreads.filter(proposal__lesson__in=key).count()
    return book.spread_count - book.spreads.filter(proposal=None, error="").count()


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
    ]
