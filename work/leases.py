"""Short holds on items, so that two people never work on one side."""

import uuid
from collections.abc import Collection
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from books.errors import ConflictError
from books.models import Book
from work.models import Item, Kind, Queue
from work.selectors import meant_for, queues_open_to

LEASE = timedelta(seconds=60)
NO_LEASE = {"holder": None, "tab": None, "lease_until": None}
# Rivals may take some of the candidates before we do.
_CANDIDATES = 12


def lease_for(user: User, tab: uuid.UUID) -> dict[str, object]:
    return {"holder": user, "tab": tab, "lease_until": timezone.now() + LEASE}


def claim(
    user: User,
    tab: uuid.UUID,
    count: int = 1,
    holding: Collection[int] = (),
    book: Book | None = None,
    stay_in: int | None = None,
    retouch: bool = False,
) -> list[Item]:
    """Lease up to `count` items besides those in `holding`, finishing the book `stay_in` first."""
    queues = queues_open_to(user).filter(book=book) if book else queues_open_to(user)
    # Marks and crops each have an editor of their own.
    queues = (queues.filter if retouch else queues.exclude)(kind=Kind.RETOUCH)
    # A tab whose last answer was lost gets the same items again.
    available = Q(lease_until=None) | Q(lease_until__lte=timezone.now()) | Q(holder=user, tab=tab)
    won: list[Item] = []
    while len(won) < count:
        unheld = available & ~Q(pk__in=[*holding, *(item.pk for item in won)])
        candidates = _next_candidates(user, queues, unheld, stay_in)
        if not candidates:
            break
        for item in candidates:
            # No join here: PostgreSQL rechecks only the updated row after waiting for a rival.
            unchanged = Item.objects.filter(
                available, pk=item.pk, state=item.state, assignee=item.assignee_id
            )
            if unchanged.update(**lease_for(user, tab)):
                won.append(item)
                stay_in = item.queue.book_id
            if len(won) == count:
                break
    return won


def renew(user: User, tab: uuid.UUID, items: Collection[int]) -> list[int]:
    """The items that the tab still holds. An expired lease revives unless someone else took it."""
    ours = Item.objects.filter(pk__in=items, holder=user, tab=tab)
    ours.update(**lease_for(user, tab))
    return list(ours.values_list("pk", flat=True))


def release(user: User, tab: uuid.UUID, items: Collection[int]) -> None:
    Item.objects.filter(pk__in=items, holder=user, tab=tab).update(**NO_LEASE)


def skip(user: User, item: Item) -> None:
    """Put an item behind all the others."""
    if not Item.objects.filter(pk=item.pk, holder=user).update(
        skipped_at=timezone.now(), **NO_LEASE
    ):
        raise ConflictError(_("You no longer hold this spread."))


def _next_candidates(
    user: User, queues: QuerySet[Queue], unheld: Q, stay_in: int | None
) -> list[Item]:
    fresh = unheld & Q(skipped_at=None)
    searches = [(queues.filter(book=stay_in), fresh)] if stay_in else []
    for among, wanted in [*searches, (queues, fresh), (queues, unheld)]:
        if best := _most_urgent(user, among, wanted):
            queue, items = best
            listed = queue.items.filter(items).order_by("skipped_at", "spread__position")
            # Rivals may have emptied that queue between the two queries.
            return list(listed[:_CANDIDATES]) or _next_candidates(user, queues, unheld, None)
    return []


def _most_urgent(user: User, queues: QuerySet[Queue], wanted: Q) -> tuple[Queue, Q] | None:
    """The queue to serve, and which of its items."""
    *own, pool = meant_for(user)
    best = None
    ranked = queues.order_by("-priority", F("due").asc(nulls_last=True), "pk")
    for tier in (Q(*own, _connector=Q.OR), pool):
        # The pool comes before a person's own work only by a higher priority.
        rivals = ranked.filter(priority__gt=best[0].priority) if best else ranked
        has_items = Exists(Item.objects.filter(wanted, tier, queue=OuterRef("pk")))
        if queue := rivals.filter(has_items).first():
            best = queue, wanted & tier
    return best
