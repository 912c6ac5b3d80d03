"""An operator's decisions about marks."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from books import changes, storage
from books.errors import ConflictError
from books.models import Spread
from pageimprover.arrays import Array
from pageimprover.checksums import sha256_of
from pageimprover.errors import PageImproverError
from pageimprover.retouching.patches import Patch, encode_png, layer_of, turned_stroke
from retouch.models import Marks, Retouching
from review import sign_off
from work import items
from work.models import Kind, State

Stroke = dict[str, Any]
_content = attrgetter("revision", "author", "accepted", "whole", "strokes")


@dataclass(frozen=True)
class Sheet:
    """A spread's marks, on the photograph as it is turned now."""

    spread: Spread
    marks: Marks

    @classmethod
    def of(cls, spread: Spread) -> Sheet:
        if not spread.book.retouch:
            raise ConflictError(_("Retouching is off for this book. A supervisor can turn it on."))
        if not (marks := spread.marks.filter(master=spread.master_id).first()):
            raise ConflictError(_("Marks are looked for once the book's crops are final."))
        return cls(spread, marks)

    @property
    def unturned_size(self) -> tuple[int, int]:
        return self.spread.size[::-1] if self.spread.turn % 2 else self.spread.size

    @property
    def patches(self) -> list[Patch]:
        return [
            Patch.from_json(p).turned(self.unturned_size, self.spread.turn)
            for p in self.marks.patches
        ]

    def strokes_of(self, decided: Retouching) -> list[Stroke]:
        return [
            turned_stroke(stroke, self.unturned_size, self.spread.turn)
            for stroke in decided.strokes
        ]

    def layer(self, accepted: list[int], whole: list[int], strokes: list[Stroke]) -> Array:
        patches = self.patches
        if not set(accepted) <= set(range(len(patches))):
            raise PageImproverError(_("This spread has no such mark."))
        for index in set(whole) & set(accepted):
            patches[index] = replace(patches[index], mask=patches[index].whole)
        return layer_of(self.spread.size, (patches[index] for index in accepted), strokes)


def save(
    author: User,
    spread: Spread,
    picture: str,
    revision: int,
    accepted: list[int],
    whole: list[int],
    strokes: list[Stroke],
) -> None:
    """Proposed marks that are not `accepted` stay on the page."""
    sheet, accepted = Sheet.of(spread), sorted(set(accepted))
    whole = sorted(set(whole) & set(accepted))
    unturned = [turned_stroke(stroke, spread.size, -spread.turn) for stroke in strokes]
    made = Retouching(
        marks=sheet.marks,
        revision=revision + 1,
        author=author,
        accepted=accepted,
        whole=whole,
        strokes=unturned,
    )
    if (layer := sheet.layer(accepted, whole, strokes)).any():
        png = encode_png(np.ascontiguousarray(np.rot90(layer, spread.turn)))
        name = f"masks/{spread.book_id}/{sha256_of(png)}.png"
        storage.write(name, png)
        made.mask, made.mask_bytes = name, len(png)
    with transaction.atomic():
        changes.lock(spread.book_id)
        if not picture == spread.picture == Spread.objects.get(pk=spread.pk).picture:
            raise ConflictError(_("The photograph was turned or replaced after you opened it."))
        newest = sheet.marks.revisions.last()
        if newest and _content(newest) == _content(made):
            return
        if revision != (newest.revision if newest else 0):
            raise ConflictError(
                _("Someone saved this spread after you opened it. Nothing was overwritten.")
            )
        made.save()
        for item in spread.items.filter(queue__kind=Kind.RETOUCH):
            items.set_state(item, State.DONE)
        sign_off.reopen(spread.book_id)
        changes.mark_changed(spread.book_id)
