"""Stamps, stains and foxing, as optical densities that add to a page's own."""

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Pixels
from pageimprover.rendering import paint
from pageimprover.rendering.paint import chance

_WORDS = ("BIBLIOTHECA", "LIBRARY", "ARCHIVES", "EX LIBRIS", "MUSEUM", "UNIVERSITY", "DUPLICATE")
_INKS = ((1, 1, 0.18), (0.95, 1, 0.35), (0.25, 1, 0.75), (0.2, 0.7, 1), (1, 1, 1), (1, 0.9, 0.8))
_DRAWN = 256


def lay_on(pixels: Pixels, density: Array) -> Pixels:
    return cv2.convertScaleAbs(pixels * np.exp(-density))


def ink_density(rng: Generator) -> Array:
    """Red, brick, violet, blue, black or sepia."""
    ink = np.array(_INKS[rng.choice(len(_INKS), p=(0.25, 0.15, 0.14, 0.11, 0.27, 0.08))])
    return (ink * rng.uniform(0.92, 1.08, 3) * np.exp(rng.uniform(-1.1, 0.8))).astype(np.float32)


def stamp(rng: Generator, emblem: Pixels) -> Array:
    """A round, oval or square stamp. `emblem` is a piece of print to put in its middle."""
    face: Array = np.zeros((_DRAWN, _DRAWN), np.uint8)
    middle = _DRAWN // 2
    font, weight = int(rng.choice([0, 2, 3, 4])), int(rng.integers(1, 4))
    words = " * ".join(rng.permutation(_WORDS)[:3])
    is_round = chance(rng, 0.75)
    if is_round:
        band = np.zeros((middle, round(rng.uniform(480, 800))), np.uint8)
        cv2.putText(band, words, (4, 42), font, rng.uniform(1.1, 1.5), (255,), weight)
        polar = cv2.rotate(band, cv2.ROTATE_90_CLOCKWISE)
        flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS | cv2.INTER_LINEAR
        face = cv2.warpPolar(polar, face.shape, (middle, middle), middle - 2, flags)
        for radius in (122, *rng.choice([115, 76, 70], rng.integers(0, 3))):
            cv2.circle(face, (middle, middle), int(radius), (255,), int(rng.integers(2, 7)))
    else:
        for inset in (6, 16)[: rng.integers(1, 3)]:
            paint.frame(
                face, paint.box(inset, inset, _DRAWN - inset, _DRAWN - inset), 255, 2 * weight
            )
        for row, word in enumerate(rng.permutation(_WORDS)[:4]):
            cv2.putText(face, word, (24, 60 + 54 * row), font, 1.05, (255,), weight + 1)
    if chance(rng, 0.65):
        side = 110 if is_round else 200
        inner = np.s_[
            middle - side // 2 : middle + side // 2, middle - side // 2 : middle + side // 2
        ]
        grey = cv2.resize(emblem[..., 1], (side, side))
        face[inner] = 255 - cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1]
    elif is_round:
        cv2.putText(face, words[:2], (82, 150), font, 2.2, (255,), 2 * weight + 2)
    if chance(rng, 0.5):
        nib = np.ones((2, 2), np.uint8)
        face = np.bitwise_or(
            cv2.morphologyEx(face, cv2.MORPH_GRADIENT, nib), cv2.erode(face, nib) // 3
        )
    pressure = np.clip(0.9 + paint.noise(rng, face.shape, (4, 4)) * rng.uniform(0.1, 0.45), 0, 1.2)
    speckle = np.clip(1 + paint.noise(rng, face.shape, (70, 70)) * rng.uniform(0, 0.6), 0, 1.2)
    inked = (
        cv2.GaussianBlur(face, (0, 0), rng.uniform(0.5, 1.6)) / np.float32(255) * pressure * speckle
    )
    squat = rng.uniform(0.45, 0.85) if chance(rng, 0.35 if is_round else 0.6) else 1
    return cv2.resize(inked, None, fx=1, fy=squat)[..., None] * ink_density(rng)


def place(mark: Array, shape: tuple[int, ...], width: float, rng: Generator) -> Array:
    """The mark at a width in pixels, turned, somewhere on a canvas of no density."""
    scale = width / mark.shape[1]
    small = cv2.resize(mark, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    centre = np.array(small.shape[1::-1]) / 2
    angle = rng.uniform(0, 360) if chance(rng, 0.4) else rng.normal(0, 12)
    placing = cv2.getRotationMatrix2D(centre.tolist(), angle, 1)
    placing[:, 2] += rng.uniform(0.12, 0.88, 2) * shape[1::-1] - centre
    return cv2.warpAffine(small, placing, shape[1::-1])


def stain(rng: Generator) -> Array:
    """A blot, perhaps with the dark rim that drying water leaves."""
    y, x = np.ogrid[-1:1:128j, -1:1:128j]
    rough = (
        paint.noise(rng, (128, 128), (4, 4)) * 0.13 + paint.noise(rng, (128, 128), (14, 14)) * 0.03
    )
    depth = np.minimum(0.62 - np.hypot(x, y) + rough, (1 - np.maximum(abs(x), abs(y))) - 0.02)
    body = np.clip(depth / rng.uniform(0.02, 0.25), 0, 1)
    rim = np.exp(-np.abs(depth - 0.02) / 0.025) * rng.uniform(0.3, 1) * chance(rng, 0.5)
    blot = ((body + rim) * paint.mottle(rng, (128, 128), 0.15)).astype(np.float32)
    return np.maximum(blot, 0)[..., None] * _brown(rng)


def foxing(shape: tuple[int, ...], unit: float, rng: Generator) -> Array:
    """`unit` is the page's height in pixels."""
    spots = np.zeros(shape[:2], np.uint8)
    for _ in range(rng.integers(4, 25)):
        centre, radius = rng.uniform(0, 1, 2) * shape[1::-1], unit * rng.uniform(0.003, 0.014)
        paint.fill(
            spots,
            cv2.convexHull(rng.normal(centre, radius, (7, 2)).astype(np.float32))[:, 0],
            rng.uniform(150, 255),
        )
    soft = cv2.GaussianBlur(spots, (0, 0), unit * rng.uniform(0.001, 0.003)) / np.float32(255)
    return soft[..., None] * _brown(rng) * 1.2


def _brown(rng: Generator) -> Array:
    tint = np.array([1, rng.uniform(0.45, 0.7), rng.uniform(0.15, 0.4)], np.float32)
    return tint * np.float32(rng.uniform(0.25, 0.75))
