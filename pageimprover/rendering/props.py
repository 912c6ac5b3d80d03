"""What else a photograph of a book shows: the table, scales, fingers and clips."""

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Outlines, Pixels
from pageimprover.rendering import paint
from pageimprover.rendering.paint import chance


def surround(shape: tuple[int, int], gutter_x: float, rng: Generator) -> Pixels:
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
    return paint.shade(canvas.astype(np.float32), texture)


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


def add_holders(photograph: Pixels, outlines: Outlines, book: Generator, shot: Generator) -> None:
    """Fingers, clips or weighted strings that hold the leaves down."""
    kind = book.choice(["none", "finger", "clip", "string"], p=(0.66, 0.2, 0.1, 0.04))
    skin = paint.hsv(book.normal(20, 4), book.uniform(0.25, 0.6), book.uniform(0.35, 0.95))
    colour = skin if kind == "finger" and chance(book, 0.85) else paint.any_colour(book)
    if kind == "none":
        return
    for side, corners in outlines.items():
        top, bottom = corners[[0, 3]] if side == "left" else corners[[1, 2]]
        height = float(np.linalg.norm(bottom - top))
        inwards = 1 if side == "left" else -1
        if kind == "string":
            shift = np.array([inwards * height * shot.uniform(0.01, 0.06), 0])
            ends = np.array([top + (top - bottom) * 0.2, bottom + (bottom - top) * 0.2])
            paint.stroke(photograph, ends + shift, colour / 3 + 160, height * 0.007)
            continue
        spot = top + (bottom - top) * shot.uniform(0.15, 0.95)
        angle = shot.normal(-0.3, 0.45) if kind == "finger" else shot.normal(0, 0.1)
        direction = np.array([inwards * np.cos(angle), np.sin(angle)])
        girth = height * shot.uniform(0.035, 0.085)
        for index in range(shot.integers(1, 5) if kind == "finger" else 1):
            tip = spot + (0, index * girth) + direction * height * shot.uniform(0, 0.07)
            ends = np.array([tip, tip - direction * height * (0.7 if kind == "finger" else 0.1)])
            for width, light in ((1.1, 0.55), (0.95, 0.85), (0.6, 1.0)):
                paint.stroke(photograph, ends, colour * light, girth * width)
