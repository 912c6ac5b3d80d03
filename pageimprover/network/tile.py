"""What the network sees and answers, without importing PyTorch."""

from dataclasses import dataclass

import cv2
import numpy as np

from pageimprover.arrays import Array, Outlines, Pixels
from pageimprover.crops import SIDES

SURROUND, SIDEWAYS = "surround", "sideways"

_SUPERSAMPLING = 6
_FRACTION_BITS = 4


@dataclass(frozen=True)
class Layout:
    """Each model's contract states its own. The defaults are those that training uses."""

    tile_size: tuple[int, int] = (704, 384)
    mask_size: tuple[int, int] = (176, 96)
    classes: tuple[str, ...] = (SURROUND, *SIDES, SIDEWAYS)

    def make_tile(self, pixels: Pixels) -> Pixels:
        # Area averaging is slow, and no better until the picture is twice the tile's size.
        is_large = (
            pixels.shape[0] >= 2 * self.tile_size[1] or pixels.shape[1] >= 2 * self.tile_size[0]
        )
        method = cv2.INTER_AREA if is_large else cv2.INTER_LINEAR
        return cv2.resize(pixels, self.tile_size, interpolation=method)

    def draw_masks(self, outlines: Outlines, size: tuple[int, int]) -> Array:
        """The share of each mask cell that each class covers, for a picture of the given size.

        Shares, unlike hard labels, teach the network where an edge lies within a cell.
        """
        fine_size = np.array(self.mask_size) * _SUPERSAMPLING
        masks = np.zeros((len(self.classes), *self.mask_size[::-1]), np.float32)
        for side, corners in outlines.items():
            fine = np.zeros(fine_size[::-1], np.uint8)
            points = np.rint((corners * fine_size / size - 0.5) * 2**_FRACTION_BITS)
            cv2.fillPoly(fine, [points.astype(np.int32)], (255,), shift=_FRACTION_BITS)
            shares = cv2.resize(fine, self.mask_size, interpolation=cv2.INTER_AREA)
            masks[self.classes.index(side)] = shares / 255
        masks[0] = np.maximum(1 - masks.sum(axis=0), 0)
        return masks / masks.sum(axis=0)
