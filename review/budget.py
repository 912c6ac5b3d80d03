"""How much of each book goes to review, and what other budgets would have caught."""

from dataclasses import dataclass

from django.db import transaction

from accounts.access import require_supervisor
from accounts.models import User
from books import changes
from books.models import Book, Stage
from review.models import AuditedSide, Policy
from review.routing import route

SHOWN_PERCENTS = (2, 5, 10, 15, 20, 30, 50)


@dataclass(frozen=True)
class Catch:
    percent: int
    misses_caught: int


@dataclass(frozen=True)
class Budget:
    percent: float | None
    audited_sides: int
    misses: int
    catches: list[Catch]


def describe() -> Budget:
    audited = AuditedSide.objects.filter(passed__isnull=False, rank__isnull=False)
    ranks = list(audited.filter(passed=False).values_list("rank", flat=True))
    catches = [Catch(p, sum(100 * (rank or 0) <= p for rank in ranks)) for p in SHOWN_PERCENTS]
    return Budget(Policy.current().percent, audited.count(), len(ranks), catches)


def set_percent(by: User, percent: float | None) -> None:
    """Books in review follow at once. Finished ones stay as they are."""
    require_supervisor(by)
    Policy.objects.update_or_create(pk=1, defaults={"percent": percent})
    for pk in Book.objects.filter(stage=Stage.REVIEW).values_list("pk", flat=True):
        with transaction.atomic():
            if (book := changes.lock(pk)).stage == Stage.REVIEW:
                route(book, book.spreads.all())
                changes.mark_changed(pk)
