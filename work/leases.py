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
from work.models import Item, Queue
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
) -> list[Item]:
    """Lease up to `count` items besides those in `holding`, finishing the book `stay_in` first."""
    queues = queues_open_to(user).filter(book=book) if book else queues_open_to(user)
    # A tab whose last answer was lost gets the same items again.
    available = Q(lease_until=None) | Q(lease_until__lte=timezone.now()) | Q(holder=user, tab=tab)
    won: list[Item] = []
    while len(won) < count:
        unheld = Item.objects.filter(available).exclude(pk__in=[*holding, *(i.pk for i in won)])
        candidates = _next_candidates(user, queues, unheld, stay_in)
        if not candidates:
            break
        for item in candidates:
            # No join here: PostgreSQL rechecks only the updated row after waiting for a rival.
            row = Item.objects.filter(available, pk=item.pk, state=item.state)
            unchanged = row.filter(assignee=item.assignee_id)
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
    user: User, queues: QuerySet[Queue], unheld: QuerySet[Item], stay_in: int | None
) -> list[Item]:
    fresh = unheld.filter(skipped_at=None)
    searches = [(queues.filter(book=stay_in), fresh)] if stay_in else []
    for among, items in [*searches, (queues, fresh), (queues, unheld)]:
        tiers = [items.filter(tier) for tier in meant_for(user)]
        if queue := _most_urgent(among, tiers):
            for tier in tiers:
                listed = tier.filter(queue=queue).select_related(
                    "queue", "spread__book", "noted_by"
                )
                if found := list(listed.order_by("skipped_at", "spread__position")[:_CANDIDATES]):
                    return found
            # Rivals emptied that queue between the two queries.
            return _next_candidates(user, queues, unheld, None)
    return []


def _most_urgent(queues: QuerySet[Queue], tiers: list[QuerySet[Item]]) -> Queue | None:
    *own, pool = (Exists(tier.filter(queue=OuterRef("pk"))) for tier in tiers)
    ranked = queues.alias(own=Q(*own, _connector=Q.OR)).filter(Q(own=True) | pool)
    return ranked.order_by("-priority", "-own", F("due").asc(nulls_last=True), "pk").first()
