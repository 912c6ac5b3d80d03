"""How much each crop differs from those of the same side on the spreads around it."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pageimprover.crops import FRAME_HEIGHT, FRAME_WIDTH, Rectangle, Skew, frame_distance_px

REACH = 4


def deviations_px(crops: Sequence[Rectangle]) -> list[float]:
    """In finishing-frame pixels. Place is left out, since a book slides about between shots."""
    if len(crops) <= REACH:
        return [0.0] * len(crops)
    shapes = np.array([(np.log(crop.width), np.log(crop.height), crop.angle) for crop in crops])
    padded = np.pad(shapes, ((REACH, REACH), (0, 0)), mode="reflect")
    usual = np.median(sliding_window_view(padded, 2 * REACH + 1, axis=0), axis=2)
    wider, taller, turned = np.abs(shapes - usual).T
    across = wider * FRAME_WIDTH + turned * FRAME_HEIGHT / 2
    down = taller * FRAME_HEIGHT + turned * FRAME_WIDTH / 2
    return np.hypot(across, down).round(1).tolist()


def skews_px(skews: Sequence[Skew]) -> list[float]:
    """How far each outline is out of square, in another way than is usual in the book."""
    if len(skews) <= REACH:
        return [0.0] * len(skews)
    return [
        frame_distance_px(each) for each in (skews - np.median(skews, axis=0)).reshape(-1, 4, 2)
    ]
