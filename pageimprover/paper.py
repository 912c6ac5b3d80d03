"""The paper under the ink, and how much each pixel darkens it."""

import cv2
import numpy as np

from pageimprover.arrays import Array, Pixels

_SMALL = 96


def paper_of(page: Pixels) -> Array:
    """Smooth, in float32, at the page's size. It passes over ink and stains alike."""
    scale = _SMALL / max(page.shape[:2])
    size = np.maximum(np.rint(np.multiply(page.shape[1::-1], scale * 4)), 4).astype(int)
    small = cv2.resize(page, size.tolist(), interpolation=cv2.INTER_AREA).astype(np.float32)
    light = cv2.resize(cv2.dilate(small, np.ones((5, 5), np.uint8)), (size // 4).tolist())
    smooth = cv2.blur(cv2.morphologyEx(light, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)), (7, 7))
    return cv2.resize(np.maximum(smooth, 1), page.shape[1::-1])


def density(pixels: Pixels, paper: Array) -> Array:
    """Optical density in each channel. Inks that lie on one another add up in it."""
    return np.maximum(np.log(paper / np.maximum(pixels, paper / 20)), 0)
