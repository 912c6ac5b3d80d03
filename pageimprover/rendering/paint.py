"""Painting on float32 BGR pictures whose values run from 0 to 255."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from pageimprover.arrays import Array, Pixels

_FRACTION_BITS = 4


def chance(rng: Generator, probability: float) -> bool:
    return bool(rng.random() < probability)


def fork(rng: Generator) -> Generator:
    """A generator that can be drawn from freely without moving `rng` out of step."""
    return np.random.default_rng(rng.integers(2**63))


def hsv(hue_degrees: float, saturation: float, value: float) -> Array:
    pixel = np.array([[[hue_degrees % 360, saturation, value]]], np.float32)
    return cv2.cvtColor(pixel, cv2.COLOR_HSV2BGR)[0, 0] * 255


def any_colour(rng: Generator) -> Array:
    return hsv(rng.uniform(0, 360), rng.uniform(0, 0.85), rng.uniform(0.1, 0.9))


def noise(rng: Generator, shape: tuple[int, ...], cells: tuple[int, int]) -> Array:
    """Smooth noise of about unit spread, with `cells` bumps across and down."""
    coarse = rng.standard_normal((max(cells[1], 2), max(cells[0], 2)), dtype=np.float32)
    # Cubic enlargement is slow, so it goes only as far as smoothness needs.
    rows, columns = np.minimum(np.multiply(coarse.shape, 8), shape[:2]).tolist()
    smooth = cv2.resize(coarse, (columns, rows), interpolation=cv2.INTER_CUBIC)
    return cv2.resize(smooth, (shape[1], shape[0]))


def mottle(rng: Generator, shape: tuple[int, ...], strength: float) -> Array:
    """A factor near one that varies at several scales, as paper, cloth and leather do."""
    broad, middling, fine = (
        noise(rng, (140, 140), (cells, cells)) * np.float32(strength * rng.uniform(0.2, 1))
        for cells in (4, 24, 140)
    )
    return cv2.resize(1 + broad + middling + fine, (shape[1], shape[0]))


def shade(picture: Pixels, factor: Array) -> Pixels:
    return cv2.multiply(picture, cv2.cvtColor(factor.astype(np.float32), cv2.COLOR_GRAY2BGR))


def flat(shape: tuple[int, ...], colour: Array) -> Pixels:
    return cv2.repeat(np.tile(colour.astype(np.float32), (1, shape[1], 1)), shape[0], 1)


def over(picture: Pixels, layer: Pixels, alpha: Array) -> Pixels:
    return cv2.blendLinear(layer, picture, alpha, 1 - alpha)


def box(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], dtype=float)


def _fixed_point(points: ArrayLike) -> list[Array]:
    return [np.rint((np.asarray(points) - 0.5) * 2**_FRACTION_BITS).astype(np.int32)]


def fill(canvas: Pixels, points: ArrayLike, colour: ArrayLike) -> None:
    """Fill a polygon on an 8-bit canvas; OpenCV smooths edges at no other depth."""
    values = np.atleast_1d(colour).tolist()
    cv2.fillPoly(canvas, _fixed_point(points), values, cv2.LINE_AA, _FRACTION_BITS)


def stroke(canvas: Pixels, points: ArrayLike, colour: ArrayLike, width: float = 1) -> None:
    values, thickness = np.atleast_1d(colour).tolist(), max(round(width), 1)
    cv2.polylines(
        canvas, _fixed_point(points), False, values, thickness, cv2.LINE_AA, _FRACTION_BITS
    )


def frame(canvas: Pixels, points: Array, colour: ArrayLike, width: float = 1) -> None:
    stroke(canvas, np.vstack([points, points[:1]]), colour, width)


def coverage(shape: tuple[int, ...], points: ArrayLike) -> Array:
    canvas = np.zeros(shape[:2], np.uint8)
    fill(canvas, points, 255)
    return canvas * np.float32(1 / 255)


def cast_shadow(alpha: Array, shift: ArrayLike, softness: float, depth: float) -> Array:
    """The factor by which a shape darkens what lies under it."""
    translation = np.column_stack([np.eye(2), np.asarray(shift)])
    moved = cv2.warpAffine(alpha, translation, alpha.shape[::-1])
    reach = 2 * round(softness) + 1
    return 1 - np.float32(depth) * cv2.blur(cv2.blur(moved, (reach, reach)), (reach, reach))


def to_bytes(picture: Pixels) -> Pixels:
    return cv2.convertScaleAbs(cv2.max(picture, 0.0))
