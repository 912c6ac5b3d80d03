"""Who may see what, and what waits for whom."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import date

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from books.models import MACHINE_STAGES, UNREAD_STAGES, Book, Collection, Spread, Stage
from work.models import Item, Queue, Share, State


def visible_books(user: User) -> QuerySet[Book]:
    return Book.objects.filter(_in_sight(user))


def _in_sight(user: User, to_book: str = "") -> Q:
    """The one rule of who sees a book, for rows that reach their book by the path `to_book`."""
    shelved = Q(**{f"{to_book}binned_at": None})
    if user.is_supervisor:
        return shelved
    joined = Collection.members.through.objects.filter(user=user).values("collection")
    assigned = Share.objects.filter(operator=user).values("queue__book")
    return shelved & (
        Q(**{f"{to_book}collection__in": joined}) | Q(**{f"{to_book}id__in": assigned})
    )


def visible_spreads(user: User) -> QuerySet[Spread]:
    spreads = Spread.objects.select_related("book", "master")
    return spreads.filter(_in_sight(user, "book__"))


def visible_items(user: User) -> QuerySet[Item]:
    items = Item.objects.select_related("queue")
    return items.filter(_in_sight(user, "queue__book__"))


def queues_open_to(user: User) -> QuerySet[Queue]:
    barred = Queue.barred.through.objects.filter(user=user).values("queue")
    # While photographs are being read, an item's spread may have no crops to show.
    queues = Queue.objects.exclude(pk__in=barred).exclude(book__stage__in=UNREAD_STAGES)
    return queues.filter(_in_sight(user, "book__"))


def meant_for(user: User) -> list[Q]:
    """Which items a person may take: their own first, and the pool last."""
    passed_up = [Q(state=State.ESCALATED)] if user.is_supervisor else []
    return [Q(state=State.OPEN, assignee=user), *passed_up, Q(state=State.OPEN, assignee=None)]


@dataclass(frozen=True)
class Waiting:
    queue: Queue
    own_sides: int
    pool_sides: int


def waiting_for(user: User, book: Book | None = None) -> list[Waiting]:
    """A person's queues, in the order that they would be served."""
    queues, own, pool = queues_open_to(user), Counter[int](), Counter[int]()
    items = Item.objects.filter(queue__book=book) if book else Item.objects.all()
    *own_tiers, pool_tier = meant_for(user)
    for tier, counter in [*((tier, own) for tier in own_tiers), (pool_tier, pool)]:
        counts = items.filter(tier).values_list("queue").annotate(Sum("side_count"))
        counter.update(dict(counts))
    with_work = queues.filter(pk__in=own.keys() | pool.keys()).select_related("book")
    rows = [Waiting(queue, own[queue.pk], pool[queue.pk]) for queue in with_work]
    return sorted(rows, key=lambda row: urgency(row.queue, bool(row.own_sides)))


def urgency(queue: Queue, has_own_items: bool) -> tuple[int, bool, date, int]:
    return -queue.priority, not has_own_items, queue.due or date.max, queue.pk


@dataclass(frozen=True)
class Idle:
    books_in_preparation: int
    books_being_uploaded: int
    held_by_others: int
    meant_for_others: int
    with_supervisor: int

    @property
    def sentences(self) -> list[str]:
        wordings = (
            _("The model is still at work on %d of your books. More may come in a moment."),
            _("Books whose upload is not finished: %d."),
            _("Spreads that other people have open: %d. They come back if they are left."),
            _("Spreads that are for other people to do: %d."),
            _("Spreads that wait for a supervisor or a reshoot: %d."),
        )
        counts = zip(wordings, astuple(self), strict=True)
        return [wording % count for wording, count in counts if count] or [_("All done.")]


def why_idle(user: User, book: Book | None, holding: Sequence[int] = ()) -> Idle:
    """What is left of the work that a person can see, when none of it can be given to them."""
    books = visible_books(user).filter(pk=book.pk) if book else visible_books(user)
    # Asked first, so that a book that gets its items just now is counted one way or the other.
    busy = books.filter(Q(changed=True) | Q(stage__in=MACHINE_STAGES)).count()
    uploading = books.filter(stage=Stage.RECEIVING, spread_count__gt=0).count()
    books = books.exclude(stage__in=UNREAD_STAGES)
    left = Item.objects.unfinished().filter(queue__book__in=books).exclude(pk__in=holding)
    held = Q(lease_until__gt=timezone.now())
    counts = left.aggregate(
        held_by_others=Count("pk", filter=held),
        meant_for_others=Count("pk", filter=Q(state=State.OPEN) & ~held),
        with_supervisor=Count("pk", filter=~Q(state=State.OPEN) & ~held),
    )
    return Idle(busy, uploading, **counts)
