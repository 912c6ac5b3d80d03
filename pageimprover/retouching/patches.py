"""Masks: a mark's own small one, and the layer that an operator's decisions make of them."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np

from pageimprover.arrays import Array
from pageimprover.retouching.labels import IGNORE, REMOVE

UNTOUCHED, KEPT = 0, 64
BRUSHES = {"remove": REMOVE, "keep": KEPT, "ignore": IGNORE}


@dataclass(frozen=True)
class Patch:
    left: int
    top: int
    mask: Array

    @property
    def place(self) -> tuple[slice, slice]:
        height, width = self.mask.shape
        return np.s_[self.top : self.top + height, self.left : self.left + width]

    def turned(self, size: tuple[int, int], quarters: int) -> Self:
        """With its picture of `size`, clockwise."""
        if not quarters % 4:
            return self
        once = type(self)(size[1] - self.top - len(self.mask), self.left, np.rot90(self.mask, -1))
        return once.turned(size[::-1], quarters - 1)

    def to_json(self) -> dict[str, Any]:
        png = base64.b64encode(encode_png(self.mask * np.uint8(255))).decode()
        return {"box": [self.left, self.top, *self.mask.shape[::-1]], "png": png}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["box"][0], data["box"][1], decode_png(base64.b64decode(data["png"])) > 0)


def layer_of(
    size: tuple[int, int], marks: Iterable[Patch], strokes: Iterable[dict[str, Any]] = ()
) -> Array:
    """Each stroke has a `brush`, a `radius` and `points`, and paints over what came before."""
    layer = np.zeros(size[::-1], np.uint8)
    for mark in marks:
        layer[mark.place][mark.mask] = REMOVE
    for stroke in strokes:
        points = np.rint([stroke["points"][0], *stroke["points"]]).astype(np.int32)
        cv2.polylines(
            layer, [points], False, (BRUSHES[stroke["brush"]],), max(round(2 * stroke["radius"]), 1)
        )
    return layer


def turned_stroke(stroke: dict[str, Any], size: tuple[int, int], quarters: int) -> dict[str, Any]:
    if not quarters % 4:
        return stroke
    points = [[size[1] - 1 - y, x] for x, y in stroke["points"]]
    return turned_stroke({**stroke, "points": points}, size[::-1], quarters - 1)


def encode_png(levels: Array) -> bytes:
    return cv2.imencode(".png", levels)[1].tobytes()


def decode_png(data: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE))
