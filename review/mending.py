"""Changes to a book's photographs, at any stage, and what becomes of their crops."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from books import attaching, changes, intake, masters, order
from books.models import Book, Master, Spread
from books.receiving import Received
from geometry import edits
from geometry.models import Proposal
from pageimprover import photographs
from pageimprover.crops import side_after_turn
from pageimprover.errors import PageImproverError, UnreadablePhotographError
from pageimprover.folders import refuse_raw
from review import sign_off
from work.models import Item


@transaction.atomic
def turn(by: User, book: Book, quarters: int, spreads: Collection[int] | None = None) -> None:
    """Clockwise. With no `spreads` it turns the whole book, and whatever is added later."""
    book = changes.lock(book.pk)
    chosen = book.spreads.all() if spreads is None else book.spreads.filter(pk__in=spreads)
    if spreads is None:
        Book.objects.filter(pk=book.pk).update(turn=(book.turn + quarters) % 4)
    waiting = Item.objects.filter(spread__in=chosen)
    # A crop drawn on a sideways photograph is no model for the book.
    stale = (
        waiting.filter(automatic=True)
        if quarters % 2
        else waiting.filter(automatic=True).unfinished()
    )
    stale.delete()
    for item in waiting.select_related("spread"):
        start = item.spread.turn
        item.reasons = {
            side_after_turn(s, start, start + quarters): why for s, why in item.reasons.items()
        }
        item.save(update_fields=["reasons"])
    for spread in list(chosen):
        if edits.turn(spread, by, quarters).crops and quarters % 2:
            spread.recheck = _("The photograph was turned after a person had cropped it.")
            spread.save(update_fields=["recheck"])
    _propose_again(book, chosen)


@transaction.atomic
def set_excluded(book: Book, spreads: Collection[int], excluded: bool) -> None:
    book = changes.lock(book.pk)
    if book.spreads.filter(pk__in=spreads, excluded=not excluded).update(excluded=excluded):
        Item.objects.filter(spread__book=book, spread__excluded=True).delete()
        _run_through_again(book)


def replace(by: User, spread: Spread, file: Received) -> None:
    """A reshoot. The old photograph and its crops are kept, as history only."""
    name, master = _store_readable(file)
    with transaction.atomic():
        book = changes.lock(spread.book_id)
        spread.refresh_from_db()
        masters.register([master])
        if spread.master_id == master.pk:
            return
        book.uploads.get_or_create(name=name, master=master, defaults={"spread": spread})
        spread.master, spread.frame, spread.error, spread.excluded = master, 0, "", False
        spread.width = spread.height = 0
        spread.recheck = _("This photograph is a reshoot.")
        spread.save()
        edits.start_afresh(spread, by)
        spread.items.all().delete()
        _propose_again(book, book.spreads.filter(pk=spread.pk))


def insert(book: Book, files: Sequence[Received], after: int) -> None:
    stored = list(dict.fromkeys(_store_readable(file) for file in files))
    with transaction.atomic():
        book = changes.lock(book.pk)
        masters.register([master for _name, master in stored])
        new = [
            (n, master) for n, master in stored if not book.uploads.filter(name=n, master=master)
        ]
        if added := [spread.pk for spread in attaching.append(book, new)]:
            book.spreads.filter(pk__in=added).update(recheck=_("This photograph was inserted."))
            order.move(book, added, after)
            _run_through_again(book)


def _store_readable(file: Received) -> tuple[str, Master]:
    """A mend with a bad file must not cost the good one that is there."""
    name = intake.tidy_name(file.label)
    try:
        refuse_raw(name)
        photographs.read_working_copy(file.path, int(photographs.count_pages(file.path) > 1))
    except UnreadablePhotographError as error:
        raise PageImproverError(f"{name}: {error}") from error
    return name, masters.store(file)


def _propose_again(book: Book, spreads: QuerySet[Spread]) -> None:
    # A worker that is at one of these now loses its job, and so commits nothing.
    book.jobs.filter(
        kind__in=("decode", "propose", "refine", "marks"), subject__in=spreads.values("pk")
    ).delete()
    Proposal.objects.filter(spread__in=spreads).delete()
    _run_through_again(book)


def _run_through_again(book: Book) -> None:
    sign_off.start_over(book)
    changes.start_again(book, book.receiving)
