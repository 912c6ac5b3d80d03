"""Upright illustrations, and pages with illustrations laid on them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover import photographs
from pageimprover.arrays import Array, Pixels
from pageimprover.paper import density, paper_of
from pageimprover.rendering.marks import lay_on
from pageimprover.rendering.paint import chance
from pageimprover.rendering.spoiling import degrade
from pageimprover.training.sources import Picture, is_left_out, pictures_in

FIGURE_LONGEST = 448


@dataclass(frozen=True)
class FigureExamples:
    figures: list[Pixels]
    books: list[str]
    """Of each figure."""
    texts: list[Pixels]
    boxed: list[tuple[Pixels, Array]]
    """Real pages, and where their figures are."""

    @classmethod
    def load(cls, figures: Path, pages: Path) -> Self:
        kept, texts = (
            [each for each in pictures_in(folder) if not is_left_out(each.book)]
            for folder in (figures, pages)
        )
        cut_outs = [each for each in kept if not each.labels]
        return cls(
            [each.read(FIGURE_LONGEST) for each in cut_outs],
            [each.book for each in cut_outs],
            [each.read(photographs.WORKING_SHORTEST) for each in texts],
            [_boxed(each) for each in kept if each.labels],
        )

    def page(self, index: int) -> tuple[Pixels, Array]:
        """With where its figures are, from 0 to 255."""
        rng = np.random.default_rng(index)
        is_real = bool(self.boxed) and chance(rng, 0.25)
        page, inside = self.boxed[rng.integers(len(self.boxed))] if is_real else self._made_up(rng)
        top, left = (rng.uniform(0, 0.1, 2) * inside.shape).astype(int)
        part = (
            np.s_[top:, left:]
            if chance(rng, 0.5)
            else np.s_[: len(page) - top, : left or None : -1]
        )
        return degrade(np.ascontiguousarray(page[part]), rng), inside[part]

    def _made_up(self, rng: Generator) -> tuple[Pixels, Array]:
        page = any_of(self.texts, rng).copy()
        paper, inside = paper_of(page), np.zeros(page.shape[:2], np.uint8)
        for _ in range(rng.integers(4)):
            # Text is laid on in the same way, so that the join does not give a figure away.
            is_figure = chance(rng, 0.7)
            laid = (
                self.figures[rng.choice(len(self.books), p=shares_of(self.books))]
                if is_figure
                else _part(any_of(self.texts, rng), 0.3, rng)
            )
            if is_figure and chance(rng, 0.3):
                laid = _ornament(_part(laid, 0.2, rng), rng)
            laid = np.ascontiguousarray(np.rot90(laid, rng.choice([0] * 8 + [1, 3])))
            scale = min(np.divide(page.shape[:2], laid.shape[:2])) * rng.uniform(0.2, 0.85)
            laid = cv2.resize(laid, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            (height, width), gap = laid.shape[:2], rng.integers(2, 25)
            room = np.subtract(page.shape[:2], (height, width))
            top, left = (rng.uniform(0.1, 0.9, 2) * room).astype(int)
            around = np.s_[
                max(top - gap, 0) : top + height + gap, max(left - gap, 0) : left + width + gap
            ]
            page[around], inside[around] = paper[around], 0
            place = np.s_[top : top + height, left : left + width]
            own_paper = np.percentile(laid[::3, ::3], 97, axis=(0, 1)).astype(np.float32) + 1
            page[place] = lay_on(paper[place], density(laid, own_paper) * 0.85)
            inside[place] = 255 * is_figure
        return page, inside


def shares_of(books: Sequence[str]) -> Array:
    """Of each figure in training. The square root keeps a long book from drowning short ones."""
    sizes = Counter(books)
    weights = np.array([sizes[book] ** -0.5 for book in books])
    return weights / weights.sum()


def _boxed(picture: Picture) -> tuple[Pixels, Array]:
    page = photographs.read_working_copy(picture.path)
    inside = np.zeros(page.pixels.shape[:2], np.uint8)
    for label in picture.labels or ():
        box = np.multiply(label["box"], len(inside) / page.size[1]).clip(0).astype(int)
        inside[box[1] : box[3], box[0] : box[2]] = 255
    return page.pixels, inside


def any_of(pictures: list[Pixels], rng: Generator) -> Pixels:
    return pictures[rng.integers(len(pictures))]


def _part(whole: Pixels, least_share: float, rng: Generator) -> Pixels:
    shares = rng.uniform(least_share, min(2.5 * least_share, 1), 2)
    height, width = extent = np.ceil(shares * whole.shape[:2]).astype(int)
    top, left = rng.integers(whole.shape[:2] - extent + 1)
    return whole[top : top + height, left : left + width]


def _ornament(picture: Pixels, rng: Generator) -> Pixels:
    """A headpiece or a tailpiece: the lines of a motif, mirrored and repeated."""
    motif = cv2.resize(picture, (96, 96), interpolation=cv2.INTER_AREA)[..., 1]
    way = cv2.THRESH_BINARY_INV if chance(rng, 0.3) else cv2.THRESH_BINARY
    lines = cv2.adaptiveThreshold(motif, 255, cv2.ADAPTIVE_THRESH_GAUSSIAN_C, way, 9, 2)
    return cv2.cvtColor(np.hstack([lines, lines[:, ::-1]] * rng.integers(1, 4)), cv2.COLOR_GRAY2BGR)
