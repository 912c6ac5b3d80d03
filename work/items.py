"""Opens and closes items. Call these with the book locked."""

from collections.abc import Mapping

from django.utils import timezone

from books.models import Book
from work.assignment import queue_of, share_out
from work.leases import NO_LEASE
from work.models import Item, State

Reasons = dict[str, list[str]]
"""From each side that a person should look at to why."""


def ask_for(
    book: Book,
    kind: str,
    wanted: Mapping[int, Reasons],
    revisions: Mapping[int, int] | None = None,
    automatic: bool = True,
) -> None:
    """Open an item for each spread id, to be settled by an edit after the spread's revision."""
    queue = queue_of(book, kind)
    existing = {item.spread_id: item for item in queue.items.filter(spread__in=wanted)}
    items, opened = [], []
    for spread_id, reasons in wanted.items():
        item = existing.get(spread_id)
        if item and item.state != State.DONE:
            item.reasons = reasons if automatic and item.automatic else item.reasons | reasons
            item.automatic &= automatic
        else:
            item = Item(queue=queue, spread_id=spread_id, reasons=reasons, automatic=automatic)
            opened.append(spread_id)
        item.side_count = len(item.reasons)
        item.after_revision = max(item.after_revision, (revisions or {}).get(spread_id, 0))
        items.append(item)
    queue.items.filter(spread__in=opened).delete()
    kept = [item for item in items if item.pk]
    Item.objects.bulk_create(item for item in items if not item.pk)
    Item.objects.bulk_update(kept, ["reasons", "automatic", "side_count", "after_revision"], 200)
    share_out(queue, queue.items.filter(spread__in=opened))


def set_state(item: Item, state: State, **details: object) -> None:
    reopened = {"created_at": timezone.now()} if item.state == State.DONE else {}
    changes = {"state": state, "skipped_at": None, **NO_LEASE, **reopened, **details}
    Item.objects.filter(pk=item.pk).update(**changes)
