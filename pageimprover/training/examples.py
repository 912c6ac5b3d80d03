"""Training examples: rendered spreads, and real ones varied so that a few go a long way."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover import photographs
from pageimprover.arrays import Array, Outlines, Pixels
from pageimprover.crops import LEFT, RIGHT, Rectangle
from pageimprover.cutting import cut
from pageimprover.errors import PageImproverError
from pageimprover.folders import list_folder
from pageimprover.labels import read_labels
from pageimprover.network.jitter import flip, jitter
from pageimprover.network.tile import draw_masks, make_tile
from pageimprover.rendering import props
from pageimprover.rendering.book import RenderedBook
from pageimprover.rendering.leaves import Print
from pageimprover.rendering.paint import chance

LEAF_HEIGHT = 380
REAL_SHARE = 0.3
SINGLE_SHARE = 0.09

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
        """One tile and its masks."""
        pixels, outlines = self._real(rng) if chance(rng, REAL_SHARE) else self._rendered(rng)
        if chance(rng, 0.5):
            pixels, outlines = flip(pixels, outlines)
        masks = draw_masks(outlines, pixels.shape[1::-1])
        tile = _degrade(make_tile(pixels), rng)
        return (tile[::-1], masks[:, ::-1]) if chance(rng, 0.25) else (tile, masks)

    def _rendered(self, rng: Generator) -> Labelled:
        book = RenderedBook(int(rng.integers(2**63)), LEAF_HEIGHT)
        first = rng.integers(len(self.prints))
        pages = self.prints[first], self.prints[first - rng.integers(1, 4)]
        if chance(rng, SINGLE_SHARE):
            return book.cover(pages[0], rng) if chance(rng, 0.55) else book.leaf(pages[0], rng)
        return book.spread(pages, rng.uniform(0, 1), rng)

    def _real(self, rng: Generator) -> Labelled:
        # The square root keeps one long book from drowning the short ones.
        weights = np.sqrt([len(book) for book in self.real_books])
        book = self.real_books[rng.choice(len(weights), p=weights / weights.sum())]
        pixels, outlines = book[rng.integers(len(book))]
        if LEFT in outlines and chance(rng, 0.5):
            pixels = _thicken_stacks(pixels, outlines, rng)
        pixels, outlines = jitter(pixels, outlines, rng.uniform(0.5, 2.8), rng)
        if chance(rng, 0.4):
            props.add_holders(pixels, outlines, rng, rng)
        return pixels, outlines


def _load_labelled(labels_path: Path) -> list[Labelled]:
    book = []
    for name, outlines in read_labels(labels_path).items():
        copy = photographs.read_working_copy(labels_path.parent / name)
        book.append((copy.pixels, copy.shrink(outlines)))
    return book


def _without_border(scan: Pixels) -> Pixels:
    """Scans often show the edge of their own leaf, which would be a false edge in a rendering."""
    down, across = (round(length * 0.035) for length in scan.shape[:2])
    size = (round(LEAF_HEIGHT * 0.8), round(LEAF_HEIGHT * 1.1))
    return cv2.resize(scan[down:-down, across:-across], size, interpolation=cv2.INTER_AREA)


def _thicken_stacks(pixels: Pixels, outlines: Outlines, rng: Generator) -> Pixels:
    """Stretch or squeeze what lies beyond each fore-edge, so real stacks come in every width."""
    height, width = pixels.shape[:2]
    y, x = np.mgrid[:height, :width].astype(np.float32)
    for (top, bottom), outwards in ((outlines[LEFT][[0, 3]], -1), (outlines[RIGHT][[1, 2]], 1)):
        edge = top[0] + (y[:, :1] - top[1]) * (bottom[0] - top[0]) / (bottom[1] - top[1])
        beyond = np.maximum((x - edge) * outwards - 0.004 * width, 0)
        x -= outwards * beyond * (1 - np.exp(rng.uniform(-1.1, 0.4)))
    return cv2.remap(pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _degrade(tile: Pixels, rng: Generator) -> Pixels:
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
    if chance(rng, 0.25):
        tile = cv2.GaussianBlur(tile, (0, 0), rng.uniform(0.3, 0.9))
    elif chance(rng, 0.25):
        tile = cv2.addWeighted(tile, 1.6, cv2.GaussianBlur(tile, (0, 0), 1), -0.6, 0)
    if chance(rng, 0.3):
        grain = rng.standard_normal((*tile.shape[:2], 1), dtype=np.float32) * rng.uniform(1, 5)
        tile = np.clip(tile + grain, 0, 255).astype(np.uint8)
    if chance(rng, 0.25):
        tile = photographs.decode_jpeg(photographs.encode_jpeg(tile, int(rng.integers(55, 95))))
    return tile
