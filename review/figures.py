"""The supervisor's dashboard. Each part takes a fixed number of queries."""

import bisect
import itertools
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from django.db.models import Count, Min, Sum
from django.utils import timezone

from accounts.models import User
from books.models import Book, Stage
from review.models import Audit, Tally
from review.obstacles import Obstacle, obstacles
from work.models import Item, Kind, State

USUAL_DAYS, MOST_DAYS = 30, 366


@dataclass(frozen=True)
class StageCount:
    stage: str
    label: str
    books: int


@dataclass
class QueueDepth:
    kind: str
    label: str
    assigned_sides: int = 0
    pool_sides: int = 0
    oldest: datetime | None = None


@dataclass
class OperatorFigures:
    id: int
    name: str
    sides: int = 0
    median_seconds: float | None = None
    waiting_sides: int = 0
    audited: int = 0
    audit_passed: int = 0


@dataclass(frozen=True)
class DayCount:
    day: date
    sides: int


@dataclass(frozen=True)
class Dashboard:
    days: int
    stages: list[StageCount]
    stuck: list[Obstacle]
    queues: list[QueueDepth]
    operators: list[OperatorFigures]
    daily: list[DayCount] = field(default_factory=list)


def dashboard(days: int = USUAL_DAYS) -> Dashboard:
    first_day = timezone.localdate() - timedelta(days - 1)
    books = dict(Book.objects.values_list("stage").annotate(Count("pk")).order_by())
    stages = [StageCount(stage, str(label), books.get(stage, 0)) for stage, label in Stage.choices]
    operators = _operators(first_day)
    queues = _queue_depths(operators)
    done = dict(Tally.objects.filter(day__gte=first_day).values_list("day").annotate(Sum("sides")))
    daily = [DayCount(day, done.get(day, 0)) for day in _days_from(first_day, days)]
    return Dashboard(days, stages, obstacles(), queues, list(operators.values()), daily)


def _days_from(first: date, count: int) -> list[date]:
    return [first + timedelta(offset) for offset in range(count)]


def _queue_depths(operators: dict[int, OperatorFigures]) -> list[QueueDepth]:
    depths = {kind: QueueDepth(kind, str(label)) for kind, label in Kind.choices}
    groups = Item.objects.filter(state=State.OPEN, queue__book__binned_at=None).values_list(
        "assignee", "queue__kind"
    )
    for assignee, kind, sides, oldest in groups.annotate(Sum("side_count"), Min("created_at")):
        depth = depths[kind]
        depth.oldest = min(depth.oldest or oldest, oldest)
        if assignee in operators:
            depth.assigned_sides += sides
            operators[assignee].waiting_sides += sides
        else:
            depth.pool_sides += sides
    return list(depths.values())


def _operators(first_day: date) -> dict[int, OperatorFigures]:
    paces = defaultdict(list)
    tallies = Tally.objects.filter(day__gte=first_day).values_list("operator", "tenths")
    for operator, tenths, sides in tallies.annotate(Sum("sides")).order_by("operator", "tenths"):
        paces[operator].append((tenths, sides))
    figures = {
        user.pk: OperatorFigures(
            user.pk,
            str(user),
            sides=sum(sides for _, sides in paces[user.pk]),
            median_seconds=_median_seconds(paces[user.pk]),
        )
        for user in User.objects.all()
        if user.is_active or user.pk in paces
    }
    since = timezone.make_aware(datetime.combine(first_day, datetime.min.time()))
    audits = Audit.objects.filter(created_at__gte=since).values_list("workers")
    for worker, checked, passed in audits.annotate(Sum("checked"), Sum("passed")):
        if worker in figures:
            figures[worker].audited, figures[worker].audit_passed = checked, passed
    return figures


def _median_seconds(paces: list[tuple[int, int]]) -> float | None:
    timed = [(tenths, sides) for tenths, sides in paces if tenths != Tally.UNTIMED]
    if not timed:
        return None
    totals = list(itertools.accumulate(sides for _, sides in timed))
    middles = (totals[-1] - 1) // 2, totals[-1] // 2
    return sum(timed[bisect.bisect_right(totals, middle)][0] for middle in middles) / 20
