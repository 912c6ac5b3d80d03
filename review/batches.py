"""Applies one crop, or one nudge, to many spreads: previewed first and undone as one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.utils.translation import gettext as _

from accounts.models import User
from books import changes
from books.errors import ConflictError
from books.models import Book, Spread
from geometry import edits
from geometry.in_force import Cropped, in_force, in_force_on
from geometry.models import Batch
from pageimprover.arrays import Corners
from pageimprover.calibrating.offset import Offset
from pageimprover.checksums import sha256_of
from pageimprover.crops import FACING, Rectangle
from pageimprover.errors import PageImproverError
from pageimprover.labels import check_on_photograph
from review import sign_off
from work.models import Item


class Scope(models.TextChoices):
    FOLLOWING = "following"
    SELECTION = "selection"
    BOOK = "book"


@dataclass(frozen=True)
class Change:
    """Give `side` of the spreads in scope these corners, or the nudge from `start` to them."""

    side: str
    corners: Corners
    scope: str
    start: Corners | None = None
    selection: Sequence[int] = ()
    facing_too: bool = False
    overwrite: bool = False


@dataclass
class Plan:
    targets: list[tuple[Cropped, dict[str, Rectangle]]] = field(default_factory=list)
    peoples_sides: int = 0
    """Sides in scope that a person has set, whether or not the plan replaces them."""
    left_alone: int = 0
    """Sides that someone else has open, or where the crop would leave the photograph."""

    @property
    def fingerprint(self) -> str:
        content = [
            (each.spread.pk, each.revision, {side: crop.as_list() for side, crop in crops.items()})
            for each, crops in self.targets
        ]
        return sha256_of(json.dumps(content))


def plan(author: User, source: Spread, revision: int, change: Change) -> Plan:
    origin = in_force_on(source.pk)
    edits.check_revision(origin, revision)
    if change.side not in origin.sides:
        raise PageImproverError(_("Save this spread's new layout first."))
    check_on_photograph({change.side: change.corners}, source.size)
    in_book = Item.objects.filter(queue__book=source.book_id)
    held = set(in_book.held().exclude(holder=author).values_list("spread", flat=True))
    result = Plan()
    for each in in_force(_in_scope(source, change)):
        is_source, crops = each.spread == source, {}
        for side, crop in _moved(each, source, change).items():
            if side in each.drawn and not (is_source and side == change.side):
                result.peoples_sides += 1
                if not change.overwrite:
                    continue
            usable = crop.is_upright_page and crop.lies_on(each.spread.size)
            if usable and (is_source or each.spread.pk not in held):
                crops[side] = crop
            else:
                result.left_alone += 1
        if crops:
            result.targets.append((each, crops))
    return result


@transaction.atomic
def apply(author: User, source: Spread, revision: int, change: Change, fingerprint: str) -> Batch:
    book = changes.lock(source.book_id)
    previewed = plan(author, source, revision, change)
    if previewed.fingerprint != fingerprint:
        raise ConflictError(_("The book changed after the preview. Look at the new one."))
    batch = book.batches.create(author=author)
    for cropped, crops in previewed.targets:
        edits.draw_unseen(cropped, batch, crops)
    _follow_up(book)
    return batch


@transaction.atomic
def undo(author: User, batch: Batch) -> int:
    """Returns how many spreads were left as they are, because they have been edited since."""
    if author != batch.author and not author.is_supervisor:
        raise PermissionDenied(_("Only its author or a supervisor can undo this."))
    book = changes.lock(batch.book_id)
    if not Batch.objects.filter(pk=batch.pk, undone=False).update(undone=True):
        raise ConflictError(_("This change has already been undone."))
    made = {edit.spread_id: edit for edit in batch.edits.all()}
    edited_since = 0
    for cropped in in_force(book.spreads.filter(pk__in=batch.edits.values("spread"))):
        edit = made[cropped.spread.pk]
        if (cropped.layout, cropped.drawn, cropped.seen) == (edit.layout, edit.crops, edit.seen):
            edits.restore(cropped, author, edit.revision - 1)
        else:
            edited_since += 1
    _follow_up(book)
    return edited_since


def _follow_up(book: Book) -> None:
    sign_off.start_over(book)
    changes.mark_changed(book.pk)


def _in_scope(source: Spread, change: Change) -> models.QuerySet[Spread]:
    spreads = source.book.spreads.all()
    if change.scope == Scope.FOLLOWING:
        return spreads.filter(position__gte=source.position)
    if change.scope == Scope.SELECTION:
        return spreads.filter(pk__in=[source.pk, *change.selection])
    return spreads


def _moved(target: Cropped, source: Spread, change: Change) -> dict[str, Rectangle]:
    scale = np.divide(target.spread.size, source.size)
    copied = {change.side: target.fit(change.corners * scale)}
    if change.start is None:
        return copied if change.side in target.sides else {}
    nudge = Offset.between(change.side, Rectangle.fit(change.start), Rectangle.fit(change.corners))
    sides = {change.side, FACING[change.side]} if change.facing_too else {change.side}
    nudged = {side: nudge.apply(side, crop) for side, crop in target.crops.items() if side in sides}
    return nudged | copied if target.spread == source else nudged
