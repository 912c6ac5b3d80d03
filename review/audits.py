"""A random sample of the sides that nobody looked at, checked by someone new to the book."""

import random
from collections import defaultdict

from django.db import transaction
from django.db.models import Count, Q
from django.utils.translation import gettext as _

from accounts.access import require_supervisor
from accounts.models import User
from books import changes
from books.errors import ConflictError
from books.models import Book
from geometry.in_force import Cropped
from geometry.models import Edit
from pageimprover.crops import Rectangle, passes
from review.models import Audit, AuditedSide
from review.readiness import require_reviewed
from review.routing import with_doubts
from work import items
from work.assignment import queue_of
from work.models import Item, Kind, State

SAMPLE_SIZE, LARGEST_SAMPLE = 30, 1000


def current(book_id: int) -> Audit | None:
    return Audit.objects.filter(book=book_id, current=True).first()


@transaction.atomic
def start(by: User, book: Book, size: int = SAMPLE_SIZE) -> Audit:
    require_supervisor(by)
    book = changes.lock(book.pk)
    require_reviewed(book)
    # Drawing again and again until a sample looks good would make the estimate worthless.
    if current(book.pk):
        raise ConflictError(_("This book has been sampled, and has not changed since."))
    doubted = with_doubts(book)
    ranks = {each.spread.pk: doubts for each, doubts in doubted}
    unseen = [(each, side) for each, doubts in doubted for side in doubts]
    if not unseen:
        raise ConflictError(_("People have looked at every side, so there is nothing to audit."))
    workers = _workers(book)
    if not User.objects.filter(is_active=True).exclude(pk__in=workers).exists():
        raise ConflictError(
            _("Everyone has worked on this book. Invite an auditor, or approve it as it is.")
        )
    sample = random.SystemRandom().sample(unseen, min(size, len(unseen)))
    audit = Audit.objects.create(book=book, population=len(unseen), sampled=len(sample))
    audit.workers.set(workers)
    AuditedSide.objects.bulk_create(
        AuditedSide(
            audit=audit,
            spread=each.spread,
            side=side,
            rank=ranks[each.spread.pk][side].rank,
            corners=each.crop(side).as_list(),
        )
        for each, side in sample
    )
    queue = queue_of(book, Kind.AUDIT)
    queue.barred.set(workers)
    queue.shares.filter(operator__in=workers).delete()
    wanted: dict[int, items.Reasons] = defaultdict(dict)
    for each, side in sample:
        wanted[each.spread.pk][side] = [_("Drawn at random, to check the sides nobody has seen.")]
    revisions = {each.spread.pk: each.revision for each, _side in sample}
    items.ask_for(book, Kind.AUDIT, wanted, revisions, automatic=False)
    changes.mark_changed(book.pk)
    return audit


def record(cropped: Cropped, checked: bool) -> None:
    """A side passes if the crop that would have shipped is within 80 px of the auditor's."""
    audit = current(cropped.spread.book_id)
    if not audit:
        return
    for sampled in audit.sides.filter(spread=cropped.spread):
        right = cropped.crops.get(sampled.side)
        passed = right is not None and passes(right, Rectangle.fit(sampled.corners))
        sampled.passed = passed if checked else None
        sampled.save()
    counts = audit.sides.aggregate(checked=Count("passed"), good=Count("pk", filter=Q(passed=True)))
    Audit.objects.filter(pk=audit.pk).update(checked=counts["checked"], passed=counts["good"])


def withdraw(book: Book) -> None:
    """The sample no longer speaks for the book. What an auditor flagged stays flagged."""
    book.audits.update(current=False)
    sampled = Item.objects.of(book, Kind.AUDIT)
    for item in sampled.filter(state__in=(State.ESCALATED, State.RESHOOT)):
        spread = item.spread_id
        items.ask_for(
            book, Kind.REVIEW, {spread: item.reasons}, {spread: item.after_revision}, False
        )
        moved = Item.objects.of(book, Kind.REVIEW).get(spread=spread)
        items.set_state(moved, State(item.state), note=item.note, noted_by=item.noted_by)
    sampled.delete()


def _workers(book: Book) -> set[int]:
    """Those who set this book's crops, other than as auditors."""
    audited = AuditedSide.objects.filter(audit__book=book, passed__isnull=False).values("spread")
    edits = Edit.objects.filter(spread__book=book).exclude(spread__in=audited, batch=None)
    earlier = User.objects.filter(audits_of_work__book=book)
    return {*edits.values_list("author", flat=True), *earlier.values_list("pk", flat=True)}
