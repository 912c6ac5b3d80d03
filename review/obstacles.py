"""What is holding books up, in words."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from books.models import MACHINE_STAGES, Book, Spread, Stage
from review.models import Question
from work.models import Item, Job, Queue, State

MOST_OF_A_KIND = 50
PATIENCE = timedelta(hours=1)


@dataclass(frozen=True)
class Obstacle:
    book: int
    title: str
    why: str


def obstacles() -> list[Obstacle]:
    slow = Book.objects.filter(stage_since__lt=timezone.now() - PATIENCE)
    slow_machine = slow.filter(stage__in=MACHINE_STAGES)
    if Job.objects.filter(token__isnull=False).exists():
        slow_machine = slow_machine.none()
    still_open = Exists(Item.objects.filter(queue=OuterRef("pk"), state=State.OPEN))
    overdue = Queue.objects.filter(still_open, due__lt=timezone.localdate())
    jobs = Job.objects.troubled()
    causes: list[tuple[QuerySet[Any], str, Any, str]] = [
        (jobs, "book__", Max("error"), _("Work cannot go on: %s")),
        (slow_machine, "", Max("stage"), _("No worker is running, so it is still %s.")),
        (
            _in_state(State.ESCALATED),
            "queue__book__",
            Count("pk"),
            _("Passed to a supervisor: %d."),
        ),
        (_in_state(State.RESHOOT), "queue__book__", Count("pk"), _("Waiting for a reshoot: %d.")),
        (
            Spread.objects.exclude(error="").filter(excluded=False),
            "book__",
            Count("pk"),
            _("Unreadable photographs: %d."),
        ),
        (
            Question.objects.filter(kept_by=None),
            "book__",
            Count("pk"),
            _("Questions about the photographs: %d."),
        ),
        (overdue, "book__", Max("due"), _("Overdue since %s.")),
        (
            slow.filter(stage=Stage.RECEIVING, spread_count__gt=0),
            "",
            Max("spread_count"),
            _("The upload was not finished. Photographs so far: %d."),
        ),
    ]
    return [
        Obstacle(book, title, wording % detail)
        for rows, path, aggregate, wording in causes
        for book, title, detail in rows.filter(**{f"{path}binned_at": None})
        .values_list(f"{path}id", f"{path}title")
        .annotate(detail=aggregate)
        .order_by(f"{path}id")[:MOST_OF_A_KIND]
    ]


def _in_state(state: State) -> QuerySet[Item]:
    return Item.objects.filter(state=state)
