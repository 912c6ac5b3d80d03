"""Training examples: rendered spreads, and real ones varied so that a few go a long way."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover import photographs
from pageimprover.arrays import Array, Outlines, Pixels
from pageimprover.crops import LEFT, PAGE, RIGHT, UNIT_SQUARE, Rectangle
from pageimprover.cutting import cut
from pageimprover.errors import PageImproverError
from pageimprover.folders import list_folder
from pageimprover.labels import read_labels
from pageimprover.network.jitter import flip, jitter
from pageimprover.network.tile import SIDEWAYS, Layout
from pageimprover.predictions import SIDES_OF_KIND, kind_of
from pageimprover.rendering.book import RenderedBook
from pageimprover.rendering.camera import relight
from pageimprover.rendering.holders import add_holders
from pageimprover.rendering.leaves import Print
from pageimprover.rendering.paint import chance, fill, over, to_bytes
from pageimprover.rendering.spoiling import degrade, paste_small

LEAF_HEIGHT = 400
REAL_SHARE = 0.25
SINGLE_SHARE, ONE_PAGE_SHARE, SIDEWAYS_SHARE = 0.15, 0.05, 0.03

Labelled = tuple[Pixels, Outlines]


@dataclass(frozen=True)
class Examples:
    prints: list[Print]
    real_books: list[list[Labelled]]

    @classmethod
    def load(cls, pages: Path, spreads: Path) -> Self:
        names = list_folder(pages).photographs
        scans = [photographs.read_working_copy(pages / name).pixels for name in names]
        real_books = [_load_labelled(path) for path in sorted(spreads.rglob("labels.json"))]
        if not scans or not real_books:
            raise PageImproverError(
                f"Training needs single pages in {pages} and a labels.json under {spreads}."
            )
        scans += [
            cut(photographs.Photograph.from_array(pixels), Rectangle.fit(corners))
            for book in real_books
            for pixels, outlines in book
            for corners in outlines.values()
        ]
        return cls([Print.from_scan(_without_border(scan)) for scan in scans], real_books)

    def draw(self, rng: Generator) -> tuple[Pixels, Array]:
        """One tile and its masks, from 0 to 255."""
        pixels, outlines = self._real(rng) if chance(rng, REAL_SHARE) else self._rendered(rng)
        if chance(rng, 0.5):
            pixels, outlines = flip(pixels, outlines)
        if LEFT in outlines and chance(rng, ONE_PAGE_SHARE):
            pixels, outlines = _one_page(pixels, outlines, rng)
        elif LEFT in outlines and chance(rng, SIDEWAYS_SHARE):
            pixels, outlines = _sideways(pixels, outlines)
        layout = Layout()
        masks = np.rint(layout.draw_masks(outlines, pixels.shape[1::-1]) * 255).astype(np.uint8)
        tile = degrade(layout.make_tile(pixels), rng)
        return (tile[::-1], masks[:, ::-1]) if chance(rng, 0.25) else (tile, masks)

    def _rendered(self, rng: Generator) -> Labelled:
        book = RenderedBook(int(rng.integers(2**63)), LEAF_HEIGHT)
        first = rng.integers(len(self.prints))
        pages = self.prints[first], self.prints[first - rng.integers(1, 4)]
        if chance(rng, SINGLE_SHARE):
            single = (book.cover if chance(rng, 0.7) else book.leaf)(pages[0], rng)
            return _beside_empty_platen(*single, rng) if chance(rng, 0.5) else single
        return book.spread(pages, rng.uniform(0, 1), rng)

    def _real(self, rng: Generator) -> Labelled:
        # The square root keeps one long book from drowning the short ones.
        weights = np.sqrt([len(book) for book in self.real_books])
        book = self.real_books[rng.choice(len(weights), p=weights / weights.sum())]
        pixels, outlines = book[rng.integers(len(book))]
        if chance(rng, 0.5):
            pixels = _reprint(pixels, outlines, self.prints[rng.integers(len(self.prints))], rng)
        if LEFT in outlines and chance(rng, 0.5):
            pixels = _thicken_stacks(pixels, outlines, rng)
        pixels, outlines = jitter(pixels, outlines, rng.uniform(0.5, 2.8), rng)
        if chance(rng, 0.4):
            add_holders(pixels, outlines, rng, rng)
        if chance(rng, 0.1):
            pixels, outlines = paste_small(pixels, outlines, self.prints[0].scan, rng)
        return relight(pixels, chance(rng, 0.3), rng), outlines


def _load_labelled(labels_path: Path) -> list[Labelled]:
    book = []
    for name, outlines in read_labels(labels_path, partial=True).items():
        if len(outlines) < len(SIDES_OF_KIND[kind_of(outlines)]):
            continue
        copy = photographs.read_working_copy(labels_path.parent / name)
        book.append((copy.pixels, copy.shrink(outlines)))
    return book


def _without_border(scan: Pixels) -> Pixels:
    """Scans often show the edge of their own leaf, which would be a false edge in a rendering."""
    down, across = (round(length * 0.035) for length in scan.shape[:2])
    size = (round(LEAF_HEIGHT * 0.8), round(LEAF_HEIGHT * 1.1))
    return cv2.resize(scan[down:-down, across:-across], size, interpolation=cv2.INTER_AREA)


def _reprint(pixels: Pixels, outlines: Outlines, page: Print, rng: Generator) -> Pixels:
    """Put other print on real leaves, so that their edges are not learned by what they say."""
    size = pixels.shape[1::-1]
    small = cv2.resize(pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    paper = cv2.resize(cv2.medianBlur(cv2.dilate(small, np.ones((2, 2), np.uint8)), 7), size)
    inside, ink = np.zeros(size[::-1], np.uint8), np.full_like(pixels, 255)
    sheet = (UNIT_SQUARE * page.ink.shape[1::-1]).astype(np.float32)
    for corners in outlines.values():
        centre = corners.mean(axis=0)
        fill(inside, centre + (corners - centre) * 0.9, 255)
        block = (centre + (corners - centre) * rng.uniform(0.75, 1, 2)).astype(np.float32)
        view = cv2.getPerspectiveTransform(sheet, block)
        cv2.warpPerspective(page.ink, view, size, ink, borderMode=cv2.BORDER_TRANSPARENT)
    alpha = cv2.blur(inside, (11, 11)) * np.float32(1 / 255)
    return over(pixels, cv2.multiply(paper, ink, scale=1 / 255), alpha)


def _thicken_stacks(pixels: Pixels, outlines: Outlines, rng: Generator) -> Pixels:
    """Stretch or squeeze what lies beyond each fore-edge, so real stacks come in every width."""
    height, width = pixels.shape[:2]
    y, x = np.mgrid[:height, :width].astype(np.float32)
    for (top, bottom), outwards in ((outlines[LEFT][[0, 3]], -1), (outlines[RIGHT][[1, 2]], 1)):
        edge = top[0] + (y[:, :1] - top[1]) * (bottom[0] - top[0]) / (bottom[1] - top[1])
        beyond = np.maximum((x - edge) * outwards - 0.004 * width, 0)
        x -= outwards * beyond * (1 - np.exp(rng.uniform(-1.1, 0.4)))
    return cv2.remap(pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _beside_empty_platen(pixels: Pixels, outlines: Outlines, rng: Generator) -> Labelled:
    """A closed book lies on one half of a cradle, and the other half looks like a blank page."""
    left, right = outlines[PAGE][:, 0].min(), outlines[PAGE][:, 0].max()
    start = int(max(left - (right - left) * rng.uniform(0.03, 0.3), 0))
    edge = int(min(right + (right - left) * rng.uniform(-0.01, 0.03), pixels.shape[1]))
    width = int((edge - start) * rng.uniform(0.7, 1.3))
    shade = cv2.resize(rng.normal(1, 0.03, (2, 4)), (width, len(pixels)))[..., None]
    platen = to_bytes(shade * rng.normal(rng.uniform(120, 240), 5, 3))
    if chance(rng, 0.5):
        # A colour chart.
        size = (np.array([0.2 * width, 0.6 * len(pixels)]) * rng.uniform(0.6, 1.2)).astype(int)
        patches = rng.integers(0, 256, (9, rng.integers(1, 4), 3), np.uint8)
        x, y = rng.integers((width, len(pixels)) - size)
        chart = cv2.resize(patches, size.tolist(), interpolation=cv2.INTER_NEAREST)
        platen[y : y + size[1], x : x + size[0]] = chart
    return np.hstack([pixels[:, start:edge], platen]), {PAGE: outlines[PAGE] - (start, 0)}


def _one_page(pixels: Pixels, outlines: Outlines, rng: Generator) -> Labelled:
    """As a rig with a camera for each side sees it: one page, and a strip of the facing one."""
    side, width = (LEFT, RIGHT)[rng.integers(2)], pixels.shape[1]
    start, end = outlines[side][:, 0].min(), outlines[side][:, 0].max()
    strip = (end - start) * rng.uniform(0, 0.3)
    first, last = (0, min(end + strip, width)) if side == LEFT else (max(start - strip, 0), width)
    return pixels[:, int(first) : int(last)], {PAGE: outlines[side] - (int(first), 0)}


def _sideways(pixels: Pixels, outlines: Outlines) -> Labelled:
    both = np.array([outlines[LEFT][0], *outlines[RIGHT][1:3], outlines[LEFT][3]])
    return cv2.transpose(pixels), {SIDEWAYS: both[:, ::-1]}
