import functools

import cv2
import numpy as np
from django.utils.translation import gettext as _

from books import pictures
from books.changes import GPU
from books.models import Book
from geometry.in_force import in_force
from pageimprover.arrays import Array, Pixels
from pageimprover.photographs import Photograph
from pageimprover.retouching import proposing
from pageimprover.retouching.patches import Patch
from retouch.masks import current_marks
from retouch.models import Marks
from work import items
from work.models import Item, Kind
from work.steps import Step


def queue_due(book: Book) -> bool:
    """Look for marks, and ask people about them. True while either is under way."""
    asked = Item.objects.of(book, Kind.RETOUCH)
    if not book.retouch:
        asked.unfinished().delete()
        book.jobs.filter(kind=ProposeMarks.kind).delete()
        return False
    spreads = book.spreads.filter(excluded=False, proposal__isnull=False)
    ProposeMarks.queue(
        book,
        spreads.exclude(pk__in=current_marks(book).values("spread")).values_list("pk", flat=True),
    )
    undecided = (
        current_marks(book)
        .exclude(patches=[])
        .filter(revisions=None)
        .exclude(spread__in=asked.values("spread"))
    )
    why = [_("The model sees marks here. Say which of them to remove.")]
    if wanted := {
        each.spread.pk: dict.fromkeys(each.sides, why)
        for each in in_force(spreads.filter(marks__in=undecided))
        if each.sides
    }:
        items.ask_for(book, Kind.RETOUCH, wanted, automatic=False)
    return ProposeMarks.is_pending(book) or asked.unfinished().exists()


class ProposeMarks(Step[Marks | None]):
    kind, batch_size, cost, lane, feeds_another = "marks", 12, 4, GPU, True

    def __init__(self, book: Book, subjects: list[int]) -> None:
        spreads = in_force(book.spreads.filter(pk__in=subjects).select_related("master"))
        self.spreads, self.model = {each.spread.pk: each for each in spreads}, proposing.load()

    def compute(self, subject: int) -> Marks | None:
        if not (cropped := self.spreads.get(subject)):
            return None
        spread, patches = cropped.spread, []
        small = pictures.read_master(spread, proposing.PAGE_LONGEST * 2 - 100).in_srgb()
        whole = functools.cache(lambda: pictures.read_master(spread).in_srgb())
        for crop in cropped.crops.values():
            box = np.clip(
                [crop.corners.min(axis=0), crop.corners.max(axis=0)], 0, spread.size
            ).astype(int)
            if (part := _within(small, box)).size:
                found = self.model.propose(part, lambda box=box: _within(whole(), box))  # type: ignore[misc]
                patches += [_on_page(patch, box[0], crop.corners) for patch in found]
        unturned = [
            patch.turned(spread.size, -spread.turn).to_json()
            for patch in patches
            if patch.mask.any()
        ]
        return Marks(
            spread=spread,
            master_id=spread.master_id,
            model_digest=self.model.digest,
            patches=unturned,
        )

    def save(self, subject: int, result: Marks | None) -> None:
        Marks.objects.bulk_create([result] if result else [], ignore_conflicts=True)


def _within(photograph: Photograph, box: Array) -> Pixels:
    (left, top), (right, bottom) = np.rint(photograph.shrink({"": box})[""]).astype(int)
    return photograph.pixels[top:bottom, left:right]


def _on_page(patch: Patch, origin: Array, corners: Array) -> Patch:
    left, top = np.add(origin, (patch.left, patch.top)).tolist()
    outline = np.rint(corners - (left, top)).astype(np.int32)
    page = cv2.fillPoly(np.zeros(patch.mask.shape, np.uint8), [outline], (1,))
    return Patch(left, top, patch.mask & (page > 0))
