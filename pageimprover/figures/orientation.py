"""Which turn brings an illustration upright."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from pageimprover import installed
from pageimprover.arrays import Array, Pixels, softmax
from pageimprover.figures import tokens

CORRECTIONS = ("upright", "rotate_90_clockwise", "rotate_180", "rotate_90_counterclockwise")
"""By quarter turns clockwise."""
GRID = 16
PUBLISHED_FILE = "weights.pth"
PLAINLY_UPRIGHT = 0.98


@dataclass(frozen=True)
class Orienter:
    chances: Callable[[Pixels], Array]
    threshold: float

    def orient(self, pixels: Pixels) -> tuple[int, float]:
        """Quarter turns clockwise, or none below the threshold, and the best answer's chance."""
        chances = self.chances(pixels)
        return int(chances.argmax()) if chances.max() >= self.threshold else 0, float(chances.max())


def load(folder: Path | None = None) -> Orienter:
    folder = folder or installed.fetched("orientation") or tokens.BUILT_IN
    if (folder / PUBLISHED_FILE).exists():
        from pageimprover.published import orientation

        return Orienter(orientation.load(folder / PUBLISHED_FILE), orientation.THRESHOLD)
    model = tokens.load(folder)
    return Orienter(lambda pixels: _chances(model, pixels), float(model.heads["threshold"][0]))


def turned_tokens(backbone: tokens.Backbone, pixels: Pixels, quarters: int) -> Array:
    """Of the picture turned counterclockwise, so that an upright one then needs `quarters`."""
    square = cv2.resize(pixels, (GRID * tokens.PATCH,) * 2, interpolation=cv2.INTER_AREA)
    turned = backbone.tokens(np.ascontiguousarray(np.rot90(square, quarters)), GRID, GRID)
    return turned.reshape(GRID * GRID, -1)


def _chances(model: tokens.FigureModel, pixels: Pixels) -> Array:
    """Each patch votes. Unless the picture is plainly upright, so do those of its turns."""
    votes = []
    for quarters in range(4):
        outputs = model.head("turn", turned_tokens(model, pixels, quarters))
        votes.append(np.roll(softmax(outputs[:, 4]) @ outputs[:, :4], -quarters))
        if not quarters and softmax(votes[0])[0] > PLAINLY_UPRIGHT:
            break
    return softmax(np.mean(votes, axis=0) * model.heads["sharpness"][0])
