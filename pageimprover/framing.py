"""Looks again, closer, at a book that is small in its photograph."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from pageimprover.arrays import Corners, Outlines, Pixels
from pageimprover.crops import Rectangle
from pageimprover.photographs import WORKING_LONGEST, Photograph

Window = tuple[float, float, float, float]
"""Left, top, width and height, in the photograph's pixels."""
Reread = Callable[[int], Photograph]
"""Decodes the photograph again, at this many pixels or more on its longer side."""

MARGIN = 0.07
LARGEST_WINDOW = 0.65


@dataclass(frozen=True)
class View:
    """The pixels that the model is shown, and where they lie in a photograph of `size`."""

    pixels: Pixels
    window: Window
    size: tuple[int, int]

    @classmethod
    def of(
        cls, copy: Photograph, window: Window | None = None, reread: Reread | None = None
    ) -> Self:
        if not window:
            return cls(copy.pixels, (0, 0, *copy.size), copy.size)
        if reread:
            copy = reread(round(WORKING_LONGEST * max(copy.size) / max(window[2:])))
        scale = np.tile(np.divide(copy.pixels.shape[1::-1], copy.size), 2)
        left, top, width, height = cells = np.maximum(np.rint(window * scale), (0, 0, 1, 1)).astype(
            int
        )
        part = copy.pixels[top : top + height, left : left + width]
        cells[2:] = part.shape[1::-1]
        small = Photograph(np.ascontiguousarray(part), copy.size, copy.icc_profile)
        exact = tuple((cells / scale).tolist())
        return cls(small.reduced(WORKING_LONGEST).in_srgb().pixels, exact, copy.size)

    @property
    def is_whole(self) -> bool:
        return self.window[2:] == self.size

    def to_pixels(self, corners: Corners) -> Corners:
        return (corners - self.window[:2]) * self.pixels.shape[1::-1] / self.window[2:]

    def shrink(self, outlines: Outlines) -> Outlines:
        return {side: self.to_pixels(corners) for side, corners in outlines.items()}


def closer_window(pages: Iterable[Rectangle], view: View) -> Window | None:
    """Nothing if the pages already fill enough of the view."""
    corners = np.vstack([page.corners for page in pages])
    margin = np.ptp(corners, axis=0).max() * MARGIN
    start = np.maximum(corners.min(axis=0) - margin, 0)
    extent = np.minimum(corners.max(axis=0) + margin, view.size) - start
    if extent.prod() > LARGEST_WINDOW * np.prod(view.window[2:]):
        return None
    return (*start.round().tolist(), *extent.round().tolist())
