"""Hands jobs to workers, and takes them back."""

import uuid
from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext as _

from books import changes
from books.models import Book
from work.models import SILENCE_ALLOWED, Job

MOST_ATTEMPTS = 3
HEARTBEAT_EVERY = timedelta(seconds=3)
OUTAGE_PAUSE = timedelta(seconds=3)


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(token=None, failed=False, not_before__lte=timezone.now())


def claim(
    token: uuid.UUID, batch_sizes: Mapping[str, int], book: Book | None = None, worker: str = ""
) -> list[Job]:
    """The most urgent jobs of one kind and book. A job that has crashed before goes alone."""
    due = (waiting().filter(book=book) if book else waiting()).filter(kind__in=batch_sizes)
    due = due.order_by("-priority", "turn", "id")
    while first := due.first():
        alike = due.filter(kind=first.kind, book=first.book_id, attempts=0)
        batch = [first] if first.attempts else alike[: batch_sizes[first.kind]]
        free = waiting().filter(pk__in=[job.pk for job in batch])
        # The database's clock, since the workers' own may disagree.
        if free.update(token=token, heartbeat=Now(), worker=worker):
            return list(Job.objects.filter(token=token).select_related("book").order_by("id"))
    return []


def beat(token: uuid.UUID) -> None:
    Job.objects.filter(token=token).update(heartbeat=Now())


def hand_back(jobs: QuerySet[Job], outage: str = "") -> None:
    """Return jobs through no fault of theirs."""
    pause = OUTAGE_PAUSE if outage else timedelta()
    jobs.update(token=None, error=outage, not_before=timezone.now() + pause)


def count_failure(jobs: QuerySet[Job], cause: str) -> None:
    for book_id in set(jobs.values_list("book", flat=True)):
        with transaction.atomic():
            changes.lock(book_id)
            jobs.filter(book=book_id).update(token=None, attempts=F("attempts") + 1, error=cause)
            Job.objects.filter(book=book_id, attempts__gte=MOST_ATTEMPTS).update(failed=True)
            changes.mark_changed(book_id)


def recover_abandoned(of_worker: str | None = None) -> None:
    """The jobs of silent workers, or those that a worker held before it was started again."""
    whose = {"worker": of_worker} if of_worker else {"heartbeat__lt": Now() - SILENCE_ALLOWED}
    held = Job.objects.filter(token__isnull=False, **whose)
    count_failure(held, _("The worker stopped while it was doing this."))


@transaction.atomic
def retry_failed(book: Book) -> None:
    changes.lock(book.pk)
    book.jobs.filter(failed=True).update(failed=False, attempts=0, error="")
    changes.mark_changed(book.pk)
