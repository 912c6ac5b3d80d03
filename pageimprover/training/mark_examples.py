"""Pieces of pages with marks laid on them, labelled REMOVE, KEEP or IGNORE."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover import photographs
from pageimprover.arrays import Array, Pixels
from pageimprover.paper import density, paper_of
from pageimprover.rendering import marks, paint
from pageimprover.rendering.paint import chance
from pageimprover.rendering.typesetting import SCRIPTS
from pageimprover.retouching.labels import IGNORE, KEEP, REMOVE
from pageimprover.retouching.proposing import PAGE_LONGEST
from pageimprover.training.mark_sources import (
    PRINTED,
    label_of,
    labelled_page,
    lift_stamps,
    reduced,
    typeset_page,
)
from pageimprover.training.sources import Picture, is_left_out, pictures_in

PIECE = 288
TYPESET_PAGES = 45


@dataclass(frozen=True)
class MarkExamples:
    clean: list[Pixels]
    marked: list[tuple[Pixels, Array]]
    """Real pages, with their labels."""
    lifted: list[Array]
    """Real stamps, as densities."""
    figures: list[Pixels]

    @classmethod
    def load(cls, pages: Path, stamps: Path, figures: Path | None = None) -> Self:
        def kept(folder: Path | None) -> list[Picture]:
            found = pictures_in(folder) if folder else []
            return [each for each in found if not is_left_out(each.book)]

        rng, real = np.random.default_rng(0), kept(stamps)
        typed = [typeset_page(name, rng)[0] for name in SCRIPTS for _ in range(TYPESET_PAGES // 3)]
        return cls(
            [*(each.read(PAGE_LONGEST) for each in kept(pages)), *map(reduced, typed)],
            [labelled for each in real if (labelled := labelled_page(each))],
            [stamp for each in real for stamp in lift_stamps(each)],
            [each.read(PAGE_LONGEST) for each in kept(figures) if not each.labels],
        )

    def draw(self, rng: Generator) -> tuple[Pixels, Array]:
        """A piece, and its labels for marks, print and the zone around print."""
        if self.marked and chance(rng, 0.12):
            page, labels = self.marked[rng.integers(len(self.marked))]
            places = np.argwhere(labels == REMOVE)
            around = (
                places[rng.integers(len(places))][::-1]
                if len(places) and chance(rng, 0.7)
                else None
            )
            piece, mark = _pieces([page, labels], rng, around)
            unknown = cv2.dilate(mark, np.ones((15, 15), np.uint8)) > KEEP
            return _finish(piece, mark, np.where(unknown, IGNORE, _print_of(piece)), rng)
        zoom = rng.uniform(1.5, 4) if chance(rng, 0.1) else 1
        (piece,) = _pieces([self.clean[rng.integers(len(self.clean))]], rng, zoom=zoom)
        if chance(rng, 0.12):
            piece = _ruled(piece, rng)
        if chance(rng, 0.2):
            piece = _rubricate(piece, rng)
        if self.figures and chance(rng, 0.15):
            figure = self.figures[rng.integers(len(self.figures))]
            inks = density(figure, np.full(3, 250, np.float32))
            laid = marks.place(inks, piece.shape, np.exp(rng.uniform(3.2, 6)), rng)
            under = paper_of(piece) if chance(rng, 0.7) else piece
            piece = marks.lay_on(under, laid)
        printed, laid = _print_of(piece), self.marks_for(piece.shape, rng)
        return _finish(marks.lay_on(piece, laid), label_of(laid), printed, rng)

    def marks_for(self, shape: tuple[int, ...], rng: Generator) -> Array:
        laid = np.zeros((*shape[:2], 3), np.float32)
        if chance(rng, 0.5):
            if self.lifted and chance(rng, 0.35):
                stamp = self.lifted[rng.integers(len(self.lifted))]
                if chance(rng, 0.6):
                    strength = stamp.max(axis=2, keepdims=True)
                    stamp = (
                        strength / np.percentile(strength, 97).clip(0.1) * marks.ink_density(rng)
                    )
            else:
                source = (self.figures if chance(rng, 0.6) else []) or self.clean
                emblem = source[rng.integers(len(source))]
                middle = len(emblem) // 2, emblem.shape[1] // 2
                near = np.s_[
                    max(middle[0] - 50, 0) : middle[0] + 50, max(middle[1] - 50, 0) : middle[1] + 50
                ]
                stamp = marks.stamp(rng, emblem[near])
            laid += marks.place(stamp.astype(np.float32), shape, rng.uniform(30, 170), rng)
        if chance(rng, 0.15):
            laid += marks.place(marks.stain(rng), shape, rng.uniform(35, 220), rng)
        if chance(rng, 0.1):
            laid += marks.foxing(shape, PAGE_LONGEST, rng)
        return laid


def _pieces(
    layers: list[Array], rng: Generator, around: Array | None = None, zoom: float = 1
) -> list[Array]:
    size = np.array(layers[0].shape[1::-1])
    centre: Array = (
        rng.uniform(0.15, 0.85, 2) * size if around is None else around + rng.normal(0, 40, 2)
    )
    scale = zoom * PAGE_LONGEST / size.max() * np.exp(rng.normal(0.03, 0.17))
    view = cv2.getRotationMatrix2D(centre.tolist(), rng.normal(0, 1.5), scale)
    view[:, 2] = view[:, 2] + PIECE / 2 - centre
    return [
        cv2.warpAffine(layer, view, (PIECE, PIECE), flags=method, borderMode=cv2.BORDER_REPLICATE)
        for layer, method in zip(layers, (cv2.INTER_LINEAR, cv2.INTER_NEAREST), strict=False)
    ]


def _print_of(piece: Pixels) -> Array:
    strength = density(piece, paper_of(piece)).max(axis=2)
    return np.select([strength > PRINTED, strength > 0.6 * PRINTED], [255, IGNORE], 0).astype(
        np.uint8
    )


def _rubricate(piece: Pixels, rng: Generator) -> Pixels:
    """Some of the print in a stamp's colours, so that colour alone does not make a mark."""
    paper = paper_of(piece)
    inks, colour = density(piece, paper), marks.ink_density(rng)
    top, left = rng.integers(-PIECE // 2, PIECE - 30, 2).clip(0)
    part = inks[top : top + rng.integers(14, PIECE), left : left + rng.integers(30, 2 * PIECE)]
    part[:] = part.mean(axis=2, keepdims=True) * colour / colour.max()
    return marks.lay_on(paper, inks)


def _ruled(piece: Pixels, rng: Generator) -> Pixels:
    """With a corner of a printed frame, whose lines look much like those of a square stamp."""
    lines = np.zeros(piece.shape[:2], np.uint8)
    corner = rng.uniform(0.1, 0.9, 2) * PIECE
    frame = np.sort([corner, corner + rng.choice([-1, 1], 2) * rng.uniform(220, 600, 2)], axis=0)
    for inset in np.cumsum(rng.uniform(2, 8, rng.integers(1, 7))):
        paint.frame(
            lines, paint.box(*(frame[0] + inset), *(frame[1] - inset)), 255, rng.gamma(2, 0.7)
        )
    return marks.lay_on(piece, lines[..., None] * (marks.ink_density(rng) + 0.1) / 200)


def _finish(piece: Pixels, mark: Array, printed: Array, rng: Generator) -> tuple[Pixels, Array]:
    zone = cv2.dilate((printed == 255).astype(np.uint8), np.ones((13, 17), np.uint8)) * 255
    doubtful = cv2.dilate((printed == IGNORE).astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    zone[(zone == 0) & doubtful] = IGNORE
    if chance(rng, 0.22):
        grey = cv2.cvtColor(piece, cv2.COLOR_BGR2GRAY)
        if chance(rng, 0.6):
            # As microfilm shows it: stains vanish, and stamps turn as black as the print.
            level = np.percentile(grey, 75) * rng.uniform(0.68, 0.85)
            grey = np.clip((grey - level) * 5 + 128, 0, 255).astype(np.uint8)
            mark = np.where((mark == REMOVE) & (grey > 215), IGNORE, mark)
        else:
            mark = np.where(
                (mark == REMOVE) & (grey > 0.87 * np.percentile(grey, 75)), IGNORE, mark
            )
        piece = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    if chance(rng, 0.5):
        grain = paint.noise(rng, piece.shape, (int(rng.integers(90, PIECE)),) * 2)
        piece = paint.to_bytes(
            paint.shade(piece.astype(np.float32), 1 + grain * rng.uniform(0, 0.025))
        )
    piece = cv2.transform(piece, np.diag(rng.normal(1, 0.07) + rng.normal(0, 0.025, 3)))
    if chance(rng, 0.4):
        piece = photographs.decode_jpeg(photographs.encode_jpeg(piece, int(rng.integers(60, 95))))
    return piece, np.stack([mark, printed, zone]).astype(np.uint8)
