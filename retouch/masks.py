"""The masks in force, and what they do to a photograph. A master is never changed."""

from dataclasses import replace

import cv2
import numpy as np
from django.db.models import F, QuerySet

from books import storage
from books.models import Book
from pageimprover.arrays import Array
from pageimprover.photographs import Photograph
from pageimprover.retouching.filling import rebuild
from pageimprover.retouching.labels import REMOVE
from pageimprover.retouching.patches import decode_png
from retouch.models import Marks, Retouching


def current_marks(book: Book) -> QuerySet[Marks]:
    """Those on a photograph that has been replaced are only history."""
    return Marks.objects.filter(spread__book=book, master=F("spread__master"))


def in_force(book: Book) -> dict[int, Retouching]:
    """The newest decision on each spread, while the book is set to be retouched."""
    decided = Retouching.objects.filter(marks__in=current_marks(book)).annotate(
        spread=F("marks__spread")
    )
    newest = decided.select_related("author").defer("strokes") if book.retouch else decided.none()
    return {each.spread: each for each in newest}


def read_layer(name: str, turn: int) -> Array:
    return np.ascontiguousarray(np.rot90(decode_png(storage.read(name)), -turn))


def apply(photograph: Photograph, layer: Array) -> Photograph:
    removed = layer == REMOVE
    if removed.shape != photograph.pixels.shape[:2]:
        size = photograph.pixels.shape[1::-1]
        removed = cv2.resize(removed * np.uint8(255), size, interpolation=cv2.INTER_AREA) > 32
    return replace(photograph, pixels=rebuild(photograph.pixels, removed))
