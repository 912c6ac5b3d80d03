"""The one place that knows the way of a book."""

import logging

from django.db import transaction
from django.utils import timezone

from books import changes
from books.models import FINISHED_STAGES, UNREAD_STAGES, Book, Stage
from calibration import picks
from calibration import steps as calibration
from exports import steps as exports
from geometry.steps import Propose
from learning import steps as learning
from retouch import steps as retouch
from review import questions, sign_off
from review.routing import route
from structure import steps as structure
from structure.outlines import core_spreads
from work.models import Item, Kind
from work.outages import DATABASE_OUTAGES, OUTAGES

logger = logging.getLogger(__name__)


@transaction.atomic
def advance(book: Book) -> Book:
    """Queue whatever is due. It serves for normal progress and for recovery alike."""
    book = changes.lock(book.pk)
    if book.mended:
        sign_off.reopen(book.pk)
    stage = _reach_stage(book)
    if stage not in UNREAD_STAGES and (book.mended or book.stage in (*UNREAD_STAGES, Stage.EMPTY)):
        questions.refresh(book)
    if stage != book.stage:
        book.stage, book.stage_since = stage, timezone.now()
    book.changed = book.mended = False
    book.save(update_fields=["stage", "stage_since", "changed", "mended"])
    exports.queue_due(book)
    structure.queue_due(book)
    learning.queue_due(book)
    return book


def advance_changed() -> None:
    for book in Book.objects.filter(changed=True):
        try:
            advance(book)
        except DATABASE_OUTAGES:
            raise
        except OUTAGES as error:
            logger.warning("Book %d will advance later: %s", book.pk, error)
        except Exception:
            logger.exception("Book %d could not advance. The others go on.", book.pk)


def _reach_stage(book: Book) -> Stage:
    is_reading = Propose.queue_due(book)
    if book.receiving:
        return Stage.RECEIVING
    if is_reading:
        return Stage.PROPOSING
    if not book.spreads.filter(proposal__isnull=False, excluded=False).exists():
        return Stage.EMPTY
    if book.stage in (*UNREAD_STAGES, Stage.EMPTY):
        picks.choose(book, core_spreads(book))
    elif book.stage == Stage.CALIBRATING and (core := core_spreads(book)):
        picks.move_into(book, core)
    if picks.are_waiting(book):
        return Stage.CALIBRATING
    if calibration.queue_due(book):
        return Stage.ADAPTING
    if book.stage not in (Stage.REVIEW, *FINISHED_STAGES):
        sign_off.start_over(book)
        route(book, book.spreads.all())
        picks.query_contradictions(book)
        questions.refresh_count(book)
    waiting = Item.objects.filter(queue__book=book).unfinished()
    if waiting.about_crops().exclude(queue__kind=Kind.AUDIT).exists():
        return Stage.REVIEW
    if retouch.queue_due(book):
        return Stage.RETOUCH
    if waiting.exists():
        return Stage.AUDIT
    return Stage.APPROVED if sign_off.is_approved(book) else Stage.READY
