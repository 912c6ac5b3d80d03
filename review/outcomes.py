"""What a person can decide about a spread, and what each decision sets off."""

import uuid

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.access import require_supervisor
from accounts.models import User
from books import changes
from books.models import FINISHED_STAGES, Spread, Stage
from geometry import edits
from geometry.in_force import Cropped, in_force_on
from geometry.models import Action
from pageimprover.arrays import Outlines
from pageimprover.errors import PageImproverError
from review import audits, questions, sign_off, tallies
from review.routing import route
from work import items, leases
from work.models import Item, Kind, State


@transaction.atomic
def save(
    author: User,
    spread: Spread,
    revision: int,
    layout: str | None = None,
    crops: Outlines | None = None,
    seconds: float | None = None,
) -> Cropped:
    """Accept or correct sides, or change the layout. With no crops, accept the spread as it is."""
    changes.lock(spread.book_id)
    before = in_force_on(spread.pk)
    layout = layout or before.layout
    if crops is None:
        same = layout == before.layout
        crops = {side: crop.corners for side, crop in before.crops.items() if same}
    if revision < before.revision and edits.is_repeat(before, author, revision, layout, crops):
        return before
    edits.check_revision(before, revision)
    after = edits.draw(before, author, layout, crops)
    tallies.count(before, author, crops.keys() or before.sides, seconds)
    _follow_up(before, after, author)
    return after


@transaction.atomic
def restore(
    author: User, spread: Spread, revision: int, to: int, tab: uuid.UUID | None = None
) -> Cropped:
    """Undo. Work that this reopens is leased to `tab`, so that the author can do it again."""
    book = changes.lock(spread.book_id)
    before = in_force_on(spread.pk)
    if edits.is_repeated_restore(before, author, revision, to):
        return before
    edits.check_revision(before, revision)
    after = edits.restore(before, author, to)
    _follow_up(before, after, author, tab)
    if book.stage in (Stage.REVIEW, *FINISHED_STAGES):
        route(book, book.spreads.filter(pk=spread.pk))
    return after


@transaction.atomic
def flag(author: User, spread: Spread, state: str, note: str = "") -> None:
    """Ask for a reshoot, or pass the spread to a supervisor."""
    if state == State.ESCALATED and not note.strip():
        raise PageImproverError(_("Write a note for the supervisor."))
    book = changes.lock(spread.book_id)
    if not spread.items.about_crops().unfinished().exists():
        current = in_force_on(spread.pk)
        why = {side: [_("%s asked for a second look.") % author] for side in current.sides}
        items.ask_for(book, Kind.REVIEW, {spread.pk: why}, {spread.pk: current.revision}, False)
    for item in spread.items.about_crops().unfinished():
        items.set_state(item, State(state), note=note, noted_by=author, automatic=False)
    sign_off.reopen(book.pk)
    changes.mark_changed(book.pk)


@transaction.atomic
def unflag(by: User, spread: Spread) -> None:
    """Return a flagged spread to its queue, note and all."""
    require_supervisor(by)
    changes.lock(spread.book_id)
    for item in spread.items.filter(state__in=(State.ESCALATED, State.RESHOOT)):
        items.set_state(item, State.OPEN)
    changes.mark_changed(spread.book_id)


def _follow_up(
    before: Cropped, cropped: Cropped, author: User, tab: uuid.UUID | None = None
) -> None:
    for item in (
        cropped.spread.items.about_crops().exclude(state=State.RESHOOT).select_related("queue")
    ):
        if item.state == State.ESCALATED and not author.is_supervisor:
            continue
        asked = cropped.asked(item.reasons)
        settled = all(cropped.seen.get(side, 0) > item.after_revision for side in asked)
        if item.queue.kind == Kind.AUDIT:
            if item.queue.barred.filter(pk=author.pk).exists():
                continue
            audits.record(cropped, settled)
        if settled and item.state != State.DONE:
            items.set_state(item, State.DONE)
        elif not settled and item.state == State.DONE:
            items.set_state(item, State.OPEN, **(leases.lease_for(author, tab) if tab else {}))
    sign_off.reopen(cropped.spread.book_id)
    if before.is_sideways != cropped.is_sideways:
        questions.refresh(cropped.spread.book)
    elif len(before.sides) != len(cropped.sides):
        questions.refresh_count(cropped.spread.book)
    may_teach = cropped.edit and cropped.edit.action == Action.CORRECT
    if may_teach or _may_move_book_on(cropped.spread):
        changes.mark_changed(cropped.spread.book_id)


def _may_move_book_on(spread: Spread) -> bool:
    """Most saves come in the middle of a review, and need not wake a worker."""
    is_pick = spread.items.filter(queue__kind=Kind.CALIBRATION).exists()
    review_goes_on = Item.objects.of(spread.book, Kind.REVIEW).unfinished().exists()
    return is_pick or spread.book.stage != Stage.REVIEW or not review_goes_on
