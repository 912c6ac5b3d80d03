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
PATCHES_A_FIGURE = 256
PUBLISHED_FILE = "weights.pth"
SETTLED = 0.995
_COUNTERCLOCKWISE = {
    1: cv2.ROTATE_90_COUNTERCLOCKWISE,
    2: cv2.ROTATE_180,
    3: cv2.ROTATE_90_CLOCKWISE,
}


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

    def chances(pixels: Pixels) -> Array:
        lettering = model.heads["lettering"] * model.lettering.evidence(pixels)
        return agreed(lettering, lambda k: model.turn_logits(summary_of(model, pixels, k)))

    return Orienter(chances, float(model.heads["threshold"][0]))


def summary_of(backbone: tokens.Backbone, pixels: Pixels, quarters: int) -> Array:
    """Of the picture turned counterclockwise, so that an upright one then needs `quarters`."""
    turned = cv2.rotate(pixels, _COUNTERCLOCKWISE[quarters]) if quarters else pixels
    return backbone.summary(turned, PATCHES_A_FIGURE)


def agreed(lettering: Array, logits_when_turned: Callable[[int], Array]) -> Array:
    """The picture votes both ways up. Unless that settles it, it votes on both its sides too."""
    votes = []
    for pair in ((0, 2), (1, 3)):
        votes += [np.roll(logits_when_turned(quarters), -quarters) for quarters in pair]
        if (chances := softmax(lettering + np.mean(votes, axis=0))).max() > SETTLED:
            break
    return chances
