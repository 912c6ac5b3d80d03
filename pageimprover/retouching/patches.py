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
    whole: Array
    """With the ink that might be print. Only a person's own choice removes that."""

    @property
    def place(self) -> tuple[slice, slice]:
        height, width = self.mask.shape
        return np.s_[self.top : self.top + height, self.left : self.left + width]

    def turned(self, size: tuple[int, int], quarters: int) -> Self:
        """With its picture of `size`, clockwise."""
        if not quarters % 4:
            return self
        once = type(self)(
            size[1] - self.top - len(self.mask),
            self.left,
            np.rot90(self.mask, -1),
            np.rot90(self.whole, -1),
        )
        return once.turned(size[::-1], quarters - 1)

    def to_json(self) -> dict[str, Any]:
        png, whole = (
            base64.b64encode(encode_png(mask * np.uint8(255))).decode()
            for mask in (self.mask, self.whole)
        )
        return {"box": [self.left, self.top, *self.mask.shape[::-1]], "png": png, "whole": whole}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        mask, whole = (decode_png(base64.b64decode(data[key])) > 0 for key in ("png", "whole"))
        return cls(data["box"][0], data["box"][1], mask, whole)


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
