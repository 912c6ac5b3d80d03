"""What the API says about a spread: all that the editor needs to show it."""

from django.db.models import Q

from accounts.models import User
from books.models import Spread
from geometry.images import SIZES
from geometry.in_force import Cropped, in_force_on
from geometry.models import Edit
from pageimprover.crops import SIDES
from review.api import shapes
from work.models import Item
from work.selectors import meant_for


def spread_payload(cropped: Cropped) -> shapes.PlacedSpread:
    spread = cropped.spread
    others = Spread.objects.filter(book=spread.book_id, excluded=False, proposal__isnull=False)
    ids = others.values_list("pk", flat=True)
    return {
        **_in_force_payload(cropped),
        "previous": ids.filter(position__lt=spread.position).last(),
        "next": ids.filter(position__gt=spread.position).first(),
    }


def _in_force_payload(cropped: Cropped) -> shapes.SpreadInForce:
    spread, book = cropped.spread, cropped.spread.book
    waiting = spread.items.about_crops().unfinished().select_related("queue", "noted_by")
    return {
        "id": spread.pk,
        "name": spread.name,
        "position": spread.position,
        "book": {
            "id": book.pk,
            "title": str(book),
            "direction": book.direction,
            "perspective": book.perspective,
            "spread_count": book.spread_count,
        },
        "size": [*spread.size],
        "images": {size: spread.image_url(size) for size in SIZES},
        "revision": cropped.revision,
        "layout": cropped.layout,
        "sides": {side: _side_payload(cropped, side) for side in SIDES},
        "items": [_item_payload(cropped, item) for item in waiting],
    }


def claimed_payload(item: Item, user: User) -> shapes.Claimed:
    cropped = in_force_on(item.spread_id)
    others = Item.objects.filter(queue=item.queue_id).free()
    return {
        **_item_payload(cropped, item),
        "left_for_you": others.filter(Q(*meant_for(user), _connector=Q.OR)).count(),
        "spread": _in_force_payload(cropped),
    }


def edit_payload(edit: Edit, earlier: Edit | None) -> shapes.PastEdit:
    before = earlier.crops if earlier else {}
    touched = [
        side
        for side in SIDES
        if edit.crops.get(side) != before.get(side) or edit.seen.get(side) == edit.revision
    ]
    return {
        "revision": edit.revision,
        "author": str(edit.author),
        "at": edit.created_at,
        "action": edit.action,
        "description": edit.get_action_display(),
        "restored": edit.restored,
        "can_restore": edit.master_id == edit.spread.master_id,
        "batch": edit.batch_id if edit.batch and not edit.batch.undone else None,
        "layout": edit.layout,
        "changed_sides": touched,
        "crops": edit.crops,
    }


def _side_payload(cropped: Cropped, side: str) -> shapes.SideInForce:
    predicted = cropped.prediction.sides.get(side)
    return {
        "in_use": side in cropped.sides,
        "corners": cropped.crop(side).as_list(),
        "source": cropped.source(side),
        "seen": side in cropped.seen,
        "passes": [predicted.direct.as_list(), predicted.mirrored.as_list()] if predicted else [],
    }


def _item_payload(cropped: Cropped, item: Item) -> shapes.Waiting:
    every_reason = list(dict.fromkeys(why for whys in item.reasons.values() for why in whys))
    return {
        "id": item.pk,
        "kind": item.queue.kind,
        "state": item.state,
        "reasons": {s: item.reasons.get(s, every_reason) for s in cropped.asked(item.reasons)},
        "note": item.note,
        "noted_by": str(item.noted_by or ""),
    }
