"""The face of one leaf: paper, and what is printed on it."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Pixels
from pageimprover.rendering import paint
from pageimprover.rendering.paint import chance


@dataclass(frozen=True)
class Print:
    """A page as it was scanned, and its ink alone on white."""

    scan: Pixels
    ink: Pixels
    must_show: bool = False
    """Otherwise a blank or a plate sometimes takes its place."""

    @classmethod
    def from_scan(cls, scan: Pixels) -> Self:
        small = cv2.resize(scan, (48, 64), interpolation=cv2.INTER_AREA)
        brightest = cv2.blur(cv2.dilate(small, np.ones((9, 9), np.uint8)), (9, 9))
        paper = cv2.resize(brightest, scan.shape[1::-1])
        return cls(scan, cv2.divide(scan, np.maximum(paper, 1), scale=262))


def paper_colour(rng: Generator) -> Array:
    if chance(rng, 0.2):
        return paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.07), rng.uniform(0.78, 1))
    return paint.hsv(rng.normal(40, 8), rng.uniform(0.06, 0.45), rng.uniform(0.62, 0.97))


def paint_face(
    page: Print, size: tuple[int, int], paper: Array, book: Generator, shot: Generator
) -> Pixels:
    """A leaf with its gutter on the left."""
    as_scanned, wear = chance(book, 0.4), book.uniform(0, 1) ** 2
    if as_scanned:
        face = cv2.resize(page.scan, size, interpolation=cv2.INTER_AREA)
        tint = paper / np.maximum(np.percentile(face[::8, ::8], 75, axis=(0, 1)), 60)
        face = cv2.transform(face.astype(np.float32), np.diag(tint))
    else:
        ink = _lay_out(page, size, book, shot).astype(np.float32)
        strength = shot.uniform(0.55, 1)
        tint = np.column_stack([np.diag(paper / 255 * strength), paper * (1 - strength)])
        face = cv2.transform(ink, tint)
    return paint.shade(face, _ageing(face.shape, wear, shot))


def _lay_out(page: Print, size: tuple[int, int], book: Generator, shot: Generator) -> Pixels:
    width, height = size
    margins = book.uniform(0, (0.1, 0.1, 0.2, 0.16)) * chance(book, 0.8)
    left, top, right, bottom = (np.abs(margins - (0, 0, 1, 1)) * (size * 2)).astype(int)
    ink: Pixels = np.full((height, width, 3), 255, np.uint8)
    block = ink[top:bottom, left:right]
    block[:] = cv2.resize(page.ink, block.shape[1::-1], interpolation=cv2.INTER_AREA)
    _add_rules(ink, paint.box(left, top, right, bottom), book)
    if page.must_show:
        return ink
    if chance(shot, 0.07):
        block[:] = _plate(block.shape, shot)
    elif chance(shot, 0.09):
        show_through = shot.uniform(0, 0.12)
        ink = cv2.convertScaleAbs(ink, alpha=show_through, beta=255 * (1 - show_through))
    return ink


def _add_rules(ink: Pixels, block: Array, book: Generator) -> None:
    """Printed frames and ledger lines, which look much like the edge of a leaf."""
    colour = paint.any_colour(book) * book.uniform(0, 1)
    if chance(book, 0.2):
        centre = block.mean(axis=0)
        for scale in book.uniform(0.88, 0.98, book.integers(1, 3)):
            paint.frame(ink, (block - centre) * scale + centre, colour, book.uniform(1, 2.5))
    if chance(book, 0.12):
        height, width = ink.shape[:2]
        for x in book.uniform(0.05, 0.95, book.integers(1, 7)) * width:
            paint.stroke(ink, [(x, 0), (x, height)], colour / 2 + 110)


def _plate(shape: tuple[int, ...], rng: Generator) -> Pixels:
    one, other = (paint.flat(shape, paint.any_colour(rng)) for _ in range(2))
    blend = np.clip(paint.noise(rng, shape, (6, 8)) + 0.5, 0, 1)
    return paint.to_bytes(
        paint.shade(paint.over(one, other, blend), paint.mottle(rng, shape, 0.25))
    )


def _ageing(shape: tuple[int, ...], wear: float, rng: Generator) -> Array:
    height, width = shape[:2]
    reach = rng.uniform(0.01, 0.08)
    down = np.linspace(0, 1, height, dtype=np.float32)[:, None]
    across = np.linspace(0, 1, width, dtype=np.float32)
    near_edge = np.exp(-np.minimum(down, 1 - down) / reach) + np.exp((across - 1) / reach)
    browning = near_edge * (1 + 0.6 * paint.noise(rng, shape, (6, 9))) * (0.25 * wear)
    stains = np.clip(paint.noise(rng, shape, (5, 7)) - 1.1, 0, 0.25) * wear
    return paint.mottle(rng, shape, 0.006 + 0.035 * wear) - browning - stains
