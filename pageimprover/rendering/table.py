"""What lies under and around a book: the table, its clutter, and scales."""

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Pixels
from pageimprover.rendering import paint
from pageimprover.rendering.paint import chance


def surround(shape: tuple[int, int], gutter_x: float, stray: Pixels, rng: Generator) -> Pixels:
    """`stray` is a printed sheet, which may lie about on the table."""
    height, width = shape
    colours = (
        paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), rng.uniform(0.01, 0.18)),
        paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.12), rng.uniform(0.25, 0.75)),
        paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.06), rng.uniform(0.78, 1)),
        paint.hsv(rng.normal(30, 7), rng.uniform(0.2, 0.7), rng.uniform(0.3, 0.85)),
        paint.any_colour(rng),
    )
    colour = colours[rng.choice(len(colours), p=(0.27, 0.23, 0.27, 0.13, 0.1))]
    canvas = paint.to_bytes(paint.flat(shape, colour))
    if chance(rng, 0.3):
        inset = rng.uniform(-0.04, 0.08, 4) * (width, height, -width, -height)
        canvas[:] = paint.any_colour(rng) * rng.uniform(0, 1)
        paint.fill(canvas, paint.box(*(inset + np.array([0, 0, width, height]))), colour)
    if chance(rng, 0.12):
        _add_pattern(canvas, colour, rng)
    for _ in range(rng.integers(1, 3) * chance(rng, 0.1)):
        _add_sheet(canvas, stray, rng)
    for _ in range(rng.integers(0, 4) * chance(rng, 0.15)):
        cable = np.cumsum(rng.normal(0, 0.3, (3, 2)), axis=0) + rng.uniform(0, 1, 2)
        paint.stroke(canvas, cable * (width, height), paint.any_colour(rng), rng.uniform(1, 9))
    if chance(rng, 0.15):
        wing = paint.box(gutter_x, 0, width * chance(rng, 0.5), height)
        paint.fill(canvas, wing, colour * rng.uniform(0.6, 1.2))
    for _ in range(rng.integers(1, 7) * chance(rng, 0.25)):
        centre, size = rng.uniform(0, (width, height)), rng.uniform(0.02, 0.35, 2) * height
        clutter = cv2.boxPoints((tuple(centre), tuple(size), rng.uniform(0, 90)))
        paint.fill(canvas, clutter, paint.any_colour(rng))
    if chance(rng, 0.22):
        half = rng.uniform(0.004, 0.025) * width
        cradle_gap = paint.box(gutter_x - half, 0, gutter_x + half, height)
        paint.fill(canvas, cradle_gap, colour * rng.uniform(0, 0.3))
    texture = paint.mottle(rng, shape, rng.uniform(0, 0.3) ** 2)
    if chance(rng, 0.2):
        grain = (3, 90) if chance(rng, 0.5) else (110, 3)
        texture += paint.noise(rng, shape, grain) * np.float32(rng.uniform(0.03, 0.15))
    if chance(rng, 0.15):
        folds = np.abs(paint.noise(rng, shape, (int(rng.integers(3, 9)), int(rng.integers(3, 9)))))
        texture *= 1 - np.exp(-folds * 4) * np.float32(rng.uniform(0.1, 0.5))
    return paint.shade(canvas.astype(np.float32), texture)


def _add_pattern(canvas: Pixels, colour: Array, rng: Generator) -> None:
    """The grid of a cutting mat, or the joints of planks."""
    ink, span = colour * rng.uniform(0.3, 0.8) + rng.uniform(0, 90), max(canvas.shape)
    axes = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 3), 1)[:, :2]
    step, width = span * rng.uniform(0.02, 0.15), rng.uniform(1, 3)
    for way in rng.permutation([1, -1])[: rng.integers(1, 3)]:
        for place in np.arange(0, span, step):
            paint.stroke(canvas, np.array([[0, place], [span, place]])[:, ::way] @ axes, ink, width)


def _add_sheet(canvas: Pixels, sheet: Pixels, rng: Generator) -> None:
    size = canvas.shape[1::-1]
    placing = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), rng.uniform(0.3, 0.7))
    placing[:, 2] = np.array([chance(rng, 0.5), rng.uniform(0, 1)]) * size
    cv2.warpAffine(sheet, placing, size, canvas, borderMode=cv2.BORDER_TRANSPARENT)


def add_scales(photograph: Pixels, leaves: Array, rng: Generator) -> None:
    """Rulers, colour charts and shelf-mark slips, in the space that the leaves leave free."""
    for _ in range(rng.integers(1, 4) * chance(rng, 0.4)):
        along = int(chance(rng, 0.3))
        size = np.array(photograph.shape[1::-1])
        thickness = size[1] * rng.uniform(0.025, 0.07)
        gap = size[1] * rng.uniform(0.01, 0.08)
        before, after = (
            leaves[:, 1 - along].min() - gap - thickness,
            leaves[:, 1 - along].max() + gap,
        )
        near = before if chance(rng, 0.4) else after
        start, end = rng.uniform((-0.1, 0.55), (0.45, 1.1)) * size[along]
        is_chart = chance(rng, 0.4)
        bars = [(start, end, 1.0, paint.hsv(45, rng.uniform(0, 0.3), rng.uniform(0.7, 1)))]
        step = thickness * (1 if is_chart else rng.uniform(0.2, 0.5))
        for mark in np.arange(start, end - step, step):
            if is_chart:
                bars.append((mark, mark + step * 0.9, 0.9, paint.any_colour(rng) * 1.1))
            else:
                bars.append((mark, mark + 0.3, rng.uniform(0.2, 0.6), np.full(3, 50)))
        for first, last, depth, colour in bars:
            points = paint.box(first, near, last, near + thickness * depth)
            paint.fill(photograph, points[:, ::-1] if along else points, colour)
