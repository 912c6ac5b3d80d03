"""Cuts finished pages out of a photograph."""

from typing import Any

import cv2
import numpy as np

from pageimprover.arrays import Pixels
from pageimprover.crops import UNIT_SQUARE, Quadrilateral, Rectangle, view_between
from pageimprover.photographs import Photograph


def cut(
    photograph: Photograph,
    crop: Rectangle,
    size: tuple[int, int] | None = None,
    method: int = cv2.INTER_CUBIC,
) -> Pixels:
    """Straighten one page with a single resampling. Whatever lies off the photograph is white."""
    pixels = photograph.pixels
    scale = np.divide(pixels.shape[1::-1], photograph.size)
    native = np.maximum(np.rint(scale * (crop.width, crop.height)), 1).astype(int).tolist()
    options: dict[str, Any] = {
        "flags": method | cv2.WARP_INVERSE_MAP,
        "borderValue": (np.iinfo(pixels.dtype).max,) * 3,
    }
    if size or isinstance(crop, Quadrilateral):
        view = view_between(UNIT_SQUARE * (size or native) - 0.5, crop.corners * scale - 0.5)
        return cv2.warpPerspective(pixels, view, size or native, **options)
    steps = crop.axes.T * scale[:, None] / scale
    # Starting on a pixel's centre makes a level crop an exact copy.
    origin = np.rint(crop.corners[0] * scale + steps.sum(axis=1) / 2 - 0.5)
    return cv2.warpAffine(pixels, np.column_stack([steps, origin]), native, **options)
