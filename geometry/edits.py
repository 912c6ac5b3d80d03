"""Writes operators' crops. Call these with the book locked."""

from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from accounts.models import User
from books.errors import ConflictError
from books.models import Spread
from geometry.in_force import Cropped
from geometry.models import SIDES_OF_LAYOUT, Action, Batch, Edit
from pageimprover.arrays import Outlines
from pageimprover.crops import Rectangle, side_after_turn, turn_outlines
from pageimprover.errors import PageImproverError
from pageimprover.labels import check_on_photograph

# Corners are stored to a hundredth of a pixel.
ROUNDING_PX = 0.05


def check_revision(current: Cropped, revision: int) -> None:
    if revision != current.revision:
        by = current.edit.author if current.edit else _("Nobody")
        raise ConflictError(
            _("%(person)s saved %(name)s after you opened it. Nothing was overwritten.")
            % {"person": by, "name": current.spread.name}
        )


def draw(current: Cropped, author: User, layout: str, outlines: Outlines) -> Cropped:
    """Record that a person looked at these sides, and wants them cut so."""
    sides, relaid = SIDES_OF_LAYOUT[layout], layout != current.layout
    if set(outlines) - set(sides) or (relaid and set(outlines) != set(sides)):
        needed = " and ".join(f'"{side}"' for side in sides) or _("no side")
        raise PageImproverError(_("This layout takes the corners of %s.") % needed)
    if sides and not outlines:
        raise PageImproverError(_("Give the corners of at least one side."))
    kept = {} if relaid else {side: crop.corners for side, crop in current.crops.items()}
    check_on_photograph(kept | outlines, current.spread.size)
    fitted = {side: current.fit(corners) for side, corners in outlines.items()}
    if not all(crop.is_upright_page for crop in fitted.values()):
        raise PageImproverError(_("These corners are too far from a rectangle to be a page."))
    moved = {side for side in outlines if not _same(current.crop(side).corners, fitted[side])}
    crops = _as_json(fitted)
    # Accepting a pick again must not look like a change, which would recalibrate the book.
    crops |= {side: current.drawn[side] for side in current.drawn.keys() & outlines.keys() - moved}
    return _append(
        current,
        author,
        Action.CORRECT if relaid or moved else Action.ACCEPT,
        layout=layout,
        crops=({} if relaid else current.drawn) | crops,
        seen=({} if relaid else current.seen) | dict.fromkeys(crops, current.revision + 1),
    )


def is_repeat(current: Cropped, author: User, revision: int, layout: str, drawn: Outlines) -> bool:
    """Whether this save has already been made, as when its answer was lost on the way."""
    made = current.spread.edits.filter(revision=revision + 1, author=author, layout=layout).first()
    if made is None:
        return False
    sides = {side for side, seen_at in made.seen.items() if seen_at == made.revision}
    return sides == set(drawn) and all(
        _same(made.crops[side], current.fit(drawn[side])) for side in sides
    )


def is_repeated_restore(current: Cropped, author: User, revision: int, to: int) -> bool:
    return current.spread.edits.filter(revision=revision + 1, author=author, restored=to).exists()


def draw_unseen(current: Cropped, batch: Batch, crops: dict[str, Rectangle]) -> Cropped:
    """Set sides as part of a batch. They are a person's now, but nobody has looked at them."""
    return _append(
        current,
        batch.author,
        Action.BATCH,
        layout=current.layout,
        crops=current.drawn | _as_json(crops),
        seen=current.seen,
        batch=batch,
    )


def restore(current: Cropped, author: User, revision: int) -> Cropped:
    """Bring back an earlier revision as the newest. Revision 0 gives the model's crops."""
    earlier = current.spread.edits.filter(revision=revision).first() if revision else None
    if revision and not earlier:
        raise PageImproverError(_("This spread has no revision %d.") % revision)
    spread = current.spread
    earlier = earlier or Edit(master_id=spread.master_id, crops={}, seen={})
    if earlier.master_id != spread.master_id:
        raise PageImproverError(_("That crop was drawn on a photograph that has been replaced."))
    return _append(current, author, Action.RESTORE, restored=revision, **_carried(earlier, spread))


def turn(spread: Spread, author: User, quarters: int) -> Edit:
    """Turn the photograph clockwise, and people's crops with it."""
    spread.turn = (spread.turn + quarters) % 4
    spread.width, spread.height = spread.size[:: -1 if quarters % 2 else 1]
    spread.save(update_fields=["turn", "width", "height"])
    newest = spread.edits.order_by("revision").last() or Edit(revision=0, crops={}, seen={})
    return _write(spread, newest.revision + 1, author, Action.TURN, **_carried(newest, spread))


def start_afresh(spread: Spread, author: User) -> Edit:
    """For a new photograph, which inherits nothing."""
    return _write(spread, spread.edits.count() + 1, author, Action.REPLACE, crops={}, seen={})


def _carried(edit: Edit, spread: Spread) -> dict[str, Any]:
    """An edit's content on the photograph as it is turned now."""
    sideways, turns = (spread.turn - edit.turn) % 2, (edit.turn, spread.turn)
    outlines = {side: np.array(corners) for side, corners in edit.crops.items()}
    turned = turn_outlines(outlines, spread.size[:: -1 if sideways else 1], *turns)  # type: ignore[arg-type]
    seen = {side_after_turn(side, *turns): revision for side, revision in edit.seen.items()}
    return {
        "layout": edit.layout,
        "crops": {side: corners.round(2).tolist() for side, corners in turned.items()},
        "seen": {} if sideways else seen,
    }


def _same(stored: Any, crop: Rectangle) -> bool:
    return np.allclose(stored, crop.corners, rtol=0, atol=ROUNDING_PX)


def _as_json(crops: dict[str, Rectangle]) -> dict[str, Any]:
    return {side: crop.as_list() for side, crop in crops.items()}


def _append(current: Cropped, author: User, action: Action, **content: Any) -> Cropped:
    edit = _write(current.spread, current.revision + 1, author, action, **content)
    return Cropped(current.spread, current.proposal, edit)


def _write(spread: Spread, revision: int, author: User, action: Action, **content: Any) -> Edit:
    drawn_on = {"master_id": spread.master_id, "turn": spread.turn}
    return spread.edits.create(
        revision=revision, author=author, action=action, **drawn_on, **content
    )
