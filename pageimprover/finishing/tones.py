"""Colour, grey or black and white, and evening out the light."""

from dataclasses import replace

import cv2
import numpy as np

from pageimprover.arrays import Pixels
from pageimprover.paper import paper_of
from pageimprover.photographs import Photograph

EVEN_PAPER = 0.95
_CELLS = (96, 128)


def in_eight_bits(pixels: Pixels) -> Pixels:
    return pixels if pixels.dtype == np.uint8 else cv2.convertScaleAbs(pixels, alpha=1 / 257)


def without_profile(page: Photograph) -> Photograph:
    """In sRGB, at the same depth."""
    if not page.icc_profile or page.pixels.dtype == np.uint8:
        return page.in_srgb()
    # Pillow converts only 8 bits, so the change that it makes there is added to all 16.
    shallow = replace(page, pixels=in_eight_bits(page.pixels))
    change = cv2.subtract(shallow.in_srgb().pixels, shallow.pixels, dtype=cv2.CV_32F) * 257
    return Photograph(cv2.add(page.pixels, change, dtype=cv2.CV_16U), page.size)


def in_grey(page: Photograph) -> Photograph:
    if page.pixels.ndim == 2:
        return page
    return Photograph(cv2.cvtColor(without_profile(page).pixels, cv2.COLOR_BGR2GRAY), page.size)


def in_black_and_white(page: Photograph) -> Photograph:
    grey = in_eight_bits(in_grey(page).pixels)
    even = cv2.divide(grey, paper_of(grey), scale=255, dtype=cv2.CV_8U)
    # Otsu's level would split a blank page's grain in two.
    level = min(cv2.threshold(even, 0, 255, cv2.THRESH_OTSU)[0], 200)
    return Photograph(cv2.threshold(even, level, 255, cv2.THRESH_BINARY)[1], page.size)


def evenly_lit(pixels: Pixels) -> Pixels:
    """Paper becomes one neutral tone. The light is a smooth surface, so pictures keep their own."""
    small = cv2.resize(pixels, _CELLS, interpolation=cv2.INTER_AREA).astype(np.float32)
    light = np.log(np.atleast_3d(cv2.dilate(small, np.ones((3, 3), np.uint8))) + 1)
    y, x = np.meshgrid(*(np.linspace(-1, 1, n) for n in _CELLS[::-1]), indexing="ij")
    gutters = [np.exp((way * x - 1) / reach) for way in (-1, 1) for reach in (0.05, 0.15)]
    terms = np.dstack([x**0, x, y, x * x, x * y, y * y, *gutters])
    grey = light.mean(axis=2)
    is_paper = grey >= np.percentile(grey, 90) - 0.35
    for _ in range(5):
        rows = terms[is_paper]
        ridge = np.diag([0] + [0.3] * (terms.shape[2] - 1))
        surface = terms @ np.linalg.solve(rows.T @ rows + ridge, rows.T @ light[is_paper])
        is_paper = grey > surface.mean(axis=2) - 0.06
    gain = (EVEN_PAPER * np.iinfo(pixels.dtype).max * np.exp(-surface)).clip(0.5, 3)
    depth = cv2.CV_8U if pixels.dtype == np.uint8 else cv2.CV_16U
    return cv2.multiply(
        pixels, cv2.resize(gain.astype(np.float32), pixels.shape[1::-1]), dtype=depth
    )
