"""A supervisor's lasting decisions on who does what."""

import itertools
from collections.abc import Mapping
from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.access import require_supervisor
from accounts.models import User
from books import changes
from books.models import Book
from pageimprover.errors import PageImproverError
from work.leases import NO_LEASE
from work.models import Item, Priority, Queue, Share, State


def queue_of(book: Book, kind: str) -> Queue:
    return Queue.objects.get_or_create(book=book, kind=kind)[0]


@transaction.atomic
def assign(
    by: User,
    book: Book,
    kind: str,
    shares: Mapping[User, float | None],
    priority: int = Priority.NORMAL,
    due: date | None = None,
) -> Queue:
    """Replace a queue's assignment. People given no percentage split the rest evenly."""
    require_supervisor(by)
    changes.lock(book.pk)
    queue = queue_of(book, kind)
    percents = _fill_in(shares)
    barred = set(queue.barred.all())
    for operator in shares:
        if not operator.is_active:
            raise PageImproverError(_("%s has been deactivated.") % operator)
        if operator in barred:
            raise PageImproverError(_("%s worked on this book, so cannot audit it.") % operator)
    queue.priority, queue.due = priority, due
    queue.save()
    before = {share.operator_id: share.percent for share in queue.shares.all()}
    if before != {operator.pk: percent for operator, percent in percents.items()}:
        queue.shares.all().delete()
        Share.objects.bulk_create(
            Share(queue=queue, operator=operator, percent=percent)
            for operator, percent in percents.items()
        )
        queue.items.filter(state=State.DONE).update(assignee=None)
        share_out(queue, queue.items.unfinished())
    return queue


def share_out(queue: Queue, items: QuerySet[Item]) -> None:
    """Give each operator one unbroken run of the items, and the pool the rest."""
    ids = list(items.order_by("spread__position").values_list("pk", flat=True))
    shares = list(queue.shares.all())
    totals = itertools.accumulate(share.percent for share in shares)
    bounds = [0, *(int(len(ids) * total / 100 + 0.5) for total in totals), len(ids)]
    owners = [*(share.operator_id for share in shares), None]
    for owner, (start, end) in zip(owners, itertools.pairwise(bounds), strict=True):
        run = Item.objects.filter(pk__in=ids[start:end])
        run.update(assignee=owner)
        if owner:
            run.exclude(holder=owner).update(**NO_LEASE)


@transaction.atomic
def return_to_pool(operator: User) -> None:
    operator.shares.all().delete()
    Item.objects.filter(assignee=operator).update(assignee=None, **NO_LEASE)


def _fill_in(shares: Mapping[User, float | None]) -> dict[User, float]:
    given = [percent for percent in shares.values() if percent is not None]
    rest, takers = 100 - sum(given), len(shares) - len(given)
    if rest < -1e-6 or not all(percent > 0 for percent in given):
        raise PageImproverError(_("Each share must be over 0%, and together at most 100%."))
    if takers and rest < 1e-6:
        raise PageImproverError(_("The shares leave nothing for the people who have none."))
    return {operator: percent or rest / takers for operator, percent in shares.items()}
