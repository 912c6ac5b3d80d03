"""What holds the leaves down: hands, clips and weighted strings."""

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Outlines, Pixels
from pageimprover.crops import LEFT
from pageimprover.rendering import paint
from pageimprover.rendering.paint import chance


def add_holders(photograph: Pixels, outlines: Outlines, book: Generator, shot: Generator) -> None:
    kind = book.choice(["none", "hand", "clip", "string"], p=(0.62, 0.24, 0.1, 0.04))
    skin = paint.hsv(book.normal(20, 5), book.uniform(0.2, 0.6), book.uniform(0.3, 0.95))
    colour = skin if kind == "hand" and chance(book, 0.85) else paint.any_colour(book)
    shadow = book.normal(0, 0.015, 2)
    for side, corners in outlines.items():
        if kind == "none" or chance(shot, 0.15):
            continue
        gutter_foot, top, foot = corners[[2, 0, 3]] if side == LEFT else corners[[3, 1, 2]]
        height, inwards = float(np.linalg.norm(foot - top)), 1 if side == LEFT else -1
        if kind == "string":
            shift = np.array([inwards * height * shot.uniform(0.01, 0.06), 0])
            ends = np.array([top + (top - foot) * 0.2, foot + (foot - top) * 0.2])
            paint.stroke(photograph, ends + shift, colour / 3 + 160, height * 0.007)
            continue
        spot = top + (foot - top) * shot.uniform(0.1, 1)
        angle = shot.normal(-0.4, 0.45) if kind == "hand" else shot.normal(0, 0.1)
        if chance(shot, 0.25):
            spot, angle = foot + (gutter_foot - foot) * shot.uniform(0, 0.8), shot.normal(-1.3, 0.2)
        forwards = np.array([inwards * np.cos(angle), np.sin(angle)])
        axes = np.array([forwards, forwards[::-1] * (-1, 1)]) * height
        shape = np.zeros(photograph.shape[:2], np.uint8)
        details = (_hand if kind == "hand" else _clip)(shape, spot, axes, shot)
        _lay(photograph, shape, colour, shadow * height, height, shot)
        for points, width in details:
            paint.stroke(photograph, points, colour * 0.75 + 55, width)


Details = list[tuple[Array, float]]


def _hand(shape: Pixels, spot: Array, axes: Array, rng: Generator) -> Details:
    """Draws fingers, palm and arm along the first of `axes`, and returns the nails."""
    unit, girth = float(np.linalg.norm(axes[0])), rng.uniform(0.045, 0.1)
    count, reach, nails = rng.integers(1, 5), rng.uniform(0.01, 0.13), []
    for index in range(count):
        aside = (index - (count - 1) / 2) * girth
        tip = np.array([reach - abs(aside) * 0.5, aside * rng.uniform(1, 1.5)])
        joints = np.array([tip, (tip[0] - 2 * girth, aside * 1.1), (reach - 5 * girth, aside)])
        paint.stroke(shape, spot + joints @ axes, 255, girth * unit * 0.9)
        nail = np.array([tip, tip - (girth * 0.3, 0)])
        nails.append((spot + nail @ axes, girth * unit * 0.5))
    arm = np.array([(reach - 6 * girth, 0), (-1.5, rng.normal(0, 0.3))])
    paint.stroke(shape, spot + arm @ axes, 255, girth * unit * 3.8)
    return nails


def _clip(shape: Pixels, spot: Array, axes: Array, rng: Generator) -> Details:
    """Draws a clip's jaw, and returns its wire handle."""
    half, bite, length = rng.uniform((0.015, 0.015, 0.04), (0.07, 0.06, 0.16))
    paint.fill(shape, spot + paint.box(bite - length, -half, bite, half) @ axes, 255)
    handle = paint.box(bite, -half / 2, -length * 1.5, half / 2)
    return [(spot + handle @ axes, float(np.linalg.norm(axes[0])) * 0.006)]


def _lay(
    photograph: Pixels, shape: Pixels, colour: Array, shift: Array, unit: float, rng: Generator
) -> None:
    """Paints a rounded body with its shadow, touching only the part of the picture near it."""
    left, top, width, height = cv2.boundingRect(shape)
    if min(width, height) < 2:
        return
    pad = round(unit * 0.06)
    near = np.s_[max(top - pad, 0) : top + height + pad, max(left - pad, 0) : left + width + pad]
    alpha = shape[near] * np.float32(1 / 255)
    inside = cv2.distanceTransform(shape[near], cv2.DIST_L2, 3)
    roundness = 1.05 - rng.uniform(0.2, 0.6) * np.exp(-inside / (unit * 0.012))
    body = paint.shade(
        paint.flat(alpha.shape, colour), roundness * paint.mottle(rng, alpha.shape, 0.05)
    )
    shadow = paint.cast_shadow(alpha, shift, unit * rng.uniform(0.003, 0.02), rng.uniform(0.1, 0.5))
    under = paint.shade(photograph[near].astype(np.float32), shadow)
    photograph[near] = paint.to_bytes(paint.over(under, body, alpha))
