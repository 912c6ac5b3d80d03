"""A supervisor approves a book or sends it back."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.access import require_supervisor
from accounts.models import User
from books import changes
from books.errors import ConflictError
from books.models import Book
from geometry.in_force import in_force
from pageimprover.errors import PageImproverError
from review import audits
from review.models import Decision
from review.readiness import require_reviewed
from work import items
from work.models import Kind


def is_approved(book: Book) -> bool:
    return book.decisions.filter(stands=True).exists()


def reopen(book_id: int) -> None:
    Decision.objects.filter(book=book_id, stands=True).update(stands=False)


def start_over(book: Book) -> None:
    """Crops that nobody has seen have changed, so the audit and the approval both lapse."""
    audits.withdraw(book)
    reopen(book.pk)


@transaction.atomic
def approve(by: User, book: Book, note: str = "") -> Decision:
    book = _lock_for_decision(by, book)
    audit = audits.current(book.pk)
    if audit and not audit.estimate:
        raise ConflictError(_("The audit is not finished."))
    if book.mended or book.questions.filter(kept_by=None).exists():
        raise ConflictError(_("Settle the questions about the photographs first."))
    if book.spreads.filter(proposal=None, excluded=False).exists():
        raise ConflictError(_("Replace or exclude the unreadable photographs first."))
    reopen(book.pk)
    return book.decisions.create(by=by, approved=True, stands=True, note=note, audit=audit)


@transaction.atomic
def send_back(by: User, book: Book, note: str, every_side: bool = False) -> Decision:
    """Put the sides that nobody has looked at, or all of them, in the review queue."""
    if not note.strip():
        raise PageImproverError(_("Say in the note what the operators should look for."))
    book = _lock_for_decision(by, book)
    why = [_("%(person)s sent the book back: %(note)s") % {"person": by, "note": note}]
    wanted, revisions = {}, {}
    for cropped in in_force(book.spreads.all()):
        if sides := cropped.sides if every_side else cropped.unseen:
            wanted[cropped.spread.pk] = dict.fromkeys(sides, why)
            revisions[cropped.spread.pk] = cropped.revision
    if not wanted:
        raise PageImproverError(_("People have looked at every side. Send back all of them."))
    audit = audits.current(book.pk)
    start_over(book)
    items.ask_for(book, Kind.REVIEW, wanted, revisions, automatic=False)
    return book.decisions.create(by=by, approved=False, stands=False, note=note, audit=audit)


def decide(by: User, book: Book, decision: str, note: str, every_side: bool) -> Decision:
    if decision == "approve":
        return approve(by, book, note)
    return send_back(by, book, note, every_side)


def _lock_for_decision(by: User, book: Book) -> Book:
    require_supervisor(by)
    book = changes.lock(book.pk)
    require_reviewed(book)
    changes.mark_changed(book.pk)
    return book
