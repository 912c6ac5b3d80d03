"""Makes a good photograph into a worse one."""

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover import photographs
from pageimprover.arrays import Outlines, Pixels
from pageimprover.rendering import paint, table
from pageimprover.rendering.paint import chance


def paste_small(
    pixels: Pixels, outlines: Outlines, stray: Pixels, rng: Generator
) -> tuple[Pixels, Outlines]:
    """The photograph at 35 to 65% of its size, somewhere on a table."""
    size = np.array(pixels.shape[1::-1])
    small = np.rint(size * rng.uniform(0.35, 0.65)).astype(int)
    left, top = corner = rng.integers(size - small)
    canvas = paint.to_bytes(table.surround(pixels.shape[:2], size[0] / 2, stray, rng))
    pasted = cv2.resize(pixels, small.tolist(), interpolation=cv2.INTER_AREA)
    canvas[top : top + small[1], left : left + small[0]] = pasted
    return canvas, {side: corners * small / size + corner for side, corners in outlines.items()}


def degrade(tile: Pixels, rng: Generator) -> Pixels:
    """Other cameras: their tone curves, microfilm's harsh grey, soft focus, noise and JPEG."""
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.22) + rng.normal(0, 0.06, 3))
    if chance(rng, 0.15):
        tile = cv2.cvtColor(cv2.cvtColor(tile, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        levels = np.repeat(levels[:, :1], 3, axis=1)
        if chance(rng, 0.5):
            paper = levels[int(np.percentile(tile[50:-50:4, 80:-80:4], 70)), 0] + 0.05
            levels = (levels / paper - 0.6) * rng.uniform(1, 2) + 0.6
    elif chance(rng, 0.5):
        saturation = rng.uniform(0.4, 1.5)
        tile = cv2.transform(tile, np.eye(3) * saturation + (1 - saturation) / 3)
    levels = levels * rng.uniform(0.82, 1.15) + rng.uniform(-0.03, 0.06)
    tile = cv2.LUT(tile, np.clip(levels * 255, 0, 255).astype(np.uint8)[None])
    if chance(rng, 0.15):
        scale = rng.uniform(0.35, 0.8)
        coarse = cv2.resize(tile, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        tile = cv2.resize(coarse, tile.shape[1::-1])
    elif chance(rng, 0.25):
        tile = cv2.GaussianBlur(tile, (0, 0), rng.uniform(0.3, 1.3))
    elif chance(rng, 0.25):
        tile = cv2.addWeighted(tile, 1.6, cv2.GaussianBlur(tile, (0, 0), 1), -0.6, 0)
    if chance(rng, 0.3):
        grain = rng.standard_normal(tile.shape[:2], dtype=np.float32) * rng.uniform(1, 6)
        tile = cv2.add(tile, cv2.cvtColor(grain, cv2.COLOR_GRAY2BGR), dtype=cv2.CV_8U)
    if chance(rng, 0.25):
        tile = photographs.decode_jpeg(photographs.encode_jpeg(tile, int(rng.integers(55, 95))))
    return tile


def bitonal(grey: Pixels, rng: Generator) -> Pixels:
    """As on microfilm: black and white alone, with lines that often clog."""
    soft = cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.4, 1))
    middle, _ = cv2.threshold(soft, 0, 255, cv2.THRESH_OTSU)
    level = middle + rng.uniform(-0.1, 0.6) * (int(soft.max()) - middle)
    return cv2.GaussianBlur(cv2.threshold(soft, level, 255, cv2.THRESH_BINARY)[1], (0, 0), 0.6)
