"""Upright drawings, such as clip art, made to look like woodcuts. Books alone give too few."""

from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Pixels
from pageimprover.errors import UnreadablePhotographError
from pageimprover.folders import list_folder
from pageimprover.rendering.paint import chance
from pageimprover.training.figure_examples import FIGURE_LONGEST
from pageimprover.training.sources import Picture

WOODCUT_SHARE, MARGIN = 0.7, 8


def drawings_in(folder: Path) -> list[Pixels]:
    rng, found = np.random.default_rng(0), []
    for name in list_folder(folder).photographs:
        # Collections of clip art hold icons too small to read.
        with suppress(UnreadablePhotographError):
            pixels = Picture(folder / name, "", None).read(2 * FIGURE_LONGEST)
            if cv2.hasNonZero(ink := 255 - cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)):
                grey = 255 - _trimmed(ink)
                drawn = _woodcut(grey, rng) if chance(rng, WOODCUT_SHARE) else grey
                found.append(cv2.cvtColor(drawn, cv2.COLOR_GRAY2BGR))
    return found


def _trimmed(ink: Array) -> Array:
    left, top, width, height = cv2.boundingRect(ink)
    size = np.ceil(np.multiply((width, height), FIGURE_LONGEST) / max(width, height)).astype(int)
    part = ink[top : top + height, left : left + width]
    return np.pad(cv2.resize(part, size.tolist(), interpolation=cv2.INTER_AREA), MARGIN)


def _woodcut(grey: Array, rng: Generator) -> Array:
    """Edges become lines, and dark areas are hatched."""
    levels, width = grey.astype(np.float32), rng.uniform(0.8, 2)
    edges = cv2.GaussianBlur(levels, (0, 0), 2 * width) - cv2.GaussianBlur(levels, (0, 0), width)
    (y, x), angle = np.indices(grey.shape), rng.uniform(0, np.pi)
    hatching = np.sin((x * np.cos(angle) + y * np.sin(angle)) * rng.uniform(0.9, 1.6))
    is_dark = levels < rng.uniform(30, 90) + rng.uniform(0, 70) * hatching
    is_ink = is_dark | (edges > rng.uniform(1.5, 5))
    printed = np.where(is_ink, rng.uniform(10, 70), rng.uniform(190, 255)).astype(np.uint8)
    return cv2.GaussianBlur(printed, (0, 0), 0.7)
