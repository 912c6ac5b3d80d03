"""What the network sees and answers, without importing PyTorch."""

import cv2
import numpy as np

from pageimprover.arrays import Array, Outlines, Pixels
from pageimprover.crops import SIDES

TILE_SIZE = (352, 224)
MASK_SIZE = (TILE_SIZE[0] // 2, TILE_SIZE[1] // 2)
CLASSES = ("surround", *SIDES)

_SUPERSAMPLING = 6
_FRACTION_BITS = 4


def make_tile(pixels: Pixels) -> Pixels:
    return cv2.resize(pixels, TILE_SIZE, interpolation=cv2.INTER_AREA)


def draw_masks(outlines: Outlines, size: tuple[int, int]) -> Array:
    """The share of each mask cell that each class covers, for a picture of the given size.

    Shares, unlike hard labels, teach the network where an edge lies within a cell.
    """
    fine_size = np.array(MASK_SIZE) * _SUPERSAMPLING
    masks = np.zeros((len(CLASSES), *MASK_SIZE[::-1]), np.float32)
    for side, corners in outlines.items():
        fine = np.zeros(fine_size[::-1], np.uint8)
        points = np.rint((corners * fine_size / size - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
        cv2.fillPoly(fine, [points], (255,), shift=_FRACTION_BITS)
        masks[CLASSES.index(side)] = cv2.resize(fine, MASK_SIZE, interpolation=cv2.INTER_AREA) / 255
    masks[0] = np.maximum(1 - masks.sum(axis=0), 0)
    return masks / masks.sum(axis=0)
