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
from pageimprover.rendering.leaves import paper_colour
from pageimprover.rendering.paint import chance
from pageimprover.rendering.typesetting import SCRIPTS, typeset
from pageimprover.retouching.labels import IGNORE, KEEP, LABEL_SUFFIX, REMOVE
from pageimprover.retouching.proposing import PAGE_LONGEST
from pageimprover.training.sources import Picture, is_left_out, pictures_in

PIECE = 288
TYPESET_PAGES = 18
MOST_PRINT_AROUND = 0.04
VISIBLE, FAINT, PRINTED = 0.16, 0.06, 0.3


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
            [*(read_page(each.path) for each in kept(pages)), *map(_reduced, typed)],
            [labelled for each in real if (labelled := _labelled(each))],
            [stamp for each in real for stamp in lift_stamps(each)],
            [read_page(each.path) for each in kept(figures) if not each.labels],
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
        (piece,) = _pieces([self.clean[rng.integers(len(self.clean))]], rng)
        if chance(rng, 0.2):
            piece = _rubricate(piece, rng)
        if self.figures and chance(rng, 0.15):
            figure = self.figures[rng.integers(len(self.figures))]
            inks = density(figure, np.full(3, 250, np.float32))
            laid = marks.place(inks, piece.shape, rng.uniform(60, 350), rng)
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


def read_page(path: Path) -> Pixels:
    return photographs.read(path, PAGE_LONGEST).reduced(PAGE_LONGEST).in_srgb().pixels


def typeset_page(script: str, rng: Generator) -> tuple[Pixels, Array]:
    """The page, and the share of each pixel that is inked."""
    inked, _ = typeset(SCRIPTS[script], rng, (1240, 1800), int(rng.integers(26, 46)))
    paper = paint.shade(
        paint.flat(inked.shape, paper_colour(rng)), paint.mottle(rng, inked.shape, 0.02)
    )
    return marks.lay_on(paper, inked[..., None] * np.float32(rng.uniform(1.1, 2.5))), inked


def label_of(laid: Array) -> Array:
    strength = laid.max(axis=2)
    near = cv2.dilate(strength, np.ones((3, 3), np.uint8))
    return np.select([strength > VISIBLE, near > FAINT], [REMOVE, IGNORE], KEEP).astype(np.uint8)


def lift_stamps(picture: Picture) -> list[Array]:
    """Each outlined stamp's own density. Black ones that lie on print cannot be lifted."""
    if not picture.labels:
        return []
    page = photographs.read(picture.path).in_srgb().pixels
    inks, lifted = density(page, paper_of(page)), []
    for label in picture.labels:
        left, top, width, height = cv2.boundingRect(
            np.maximum(label["polygon"], 0).astype(np.int32)
        )
        stamp = np.maximum(inks[top : top + height, left : left + width] - FAINT, 0)
        y, x = np.ogrid[-1 : 1 : len(stamp) * 1j, -1 : 1 : stamp.shape[1] * 1j]
        strong = stamp.max(axis=2) > 2 * VISIBLE
        is_neutral = stamp.min(axis=2) > 0.65 * stamp.max(axis=2)
        outside = np.hypot(x, y) > 1.05
        if strong.any() and is_neutral[strong].mean() < 0.8:
            stamp[cv2.dilate((is_neutral & strong).view(np.uint8), np.ones((3, 3))) > 0] = 0
        elif strong[outside].mean() > MOST_PRINT_AROUND:
            continue
        stamp[outside] = 0
        lifted.append(stamp)
    return lifted


def _labelled(picture: Picture) -> tuple[Pixels, Array] | None:
    """From an operator's mask beside the page, or else from the outlines of its stamps."""
    painted = picture.path.with_suffix(LABEL_SUFFIX)
    if picture.path.name.endswith(LABEL_SUFFIX) or not (picture.labels or painted.exists()):
        return None
    full = photographs.read(picture.path).in_srgb().pixels
    page = _reduced(full)
    if painted.exists():
        labels = photographs.read(painted).pixels[..., 0]
        return page, cv2.resize(labels, page.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    outlined = np.zeros(page.shape[:2], np.uint8)
    for label in picture.labels or ():
        paint.fill(outlined, np.multiply(label["polygon"], len(page) / len(full)), 255)
    inks = density(page, paper_of(page))
    labels = label_of(inks * (outlined > 0)[..., None] * 0.8)
    # Dark ink that runs out of the outline may be print.
    _, pieces = cv2.connectedComponents(
        cv2.dilate((inks.min(axis=2) > PRINTED).view(np.uint8), np.ones((1, 5), np.uint8))
    )
    crossing = np.setdiff1d(pieces[cv2.dilate(outlined, np.ones((13, 13), np.uint8)) == 0], 0)
    labels[np.isin(pieces, crossing) & (outlined > 0)] = IGNORE
    rim = cv2.dilate(outlined, np.ones((7, 7), np.uint8)) > cv2.erode(
        outlined, np.ones((3, 3), np.uint8)
    )
    return page, np.where(rim, IGNORE, labels).astype(np.uint8)


def _reduced(page: Pixels) -> Pixels:
    return photographs.Photograph.from_array(page).reduced(PAGE_LONGEST).pixels


def _pieces(layers: list[Array], rng: Generator, around: Array | None = None) -> list[Array]:
    size = np.array(layers[0].shape[1::-1])
    centre: Array = (
        rng.uniform(0.15, 0.85, 2) * size if around is None else around + rng.normal(0, 40, 2)
    )
    scale = PAGE_LONGEST / size.max() * np.exp(rng.normal(0.03, 0.17))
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
    piece = cv2.transform(piece, np.diag(rng.normal(1, 0.07) + rng.normal(0, 0.025, 3)))
    if chance(rng, 0.4):
        piece = photographs.decode_jpeg(photographs.encode_jpeg(piece, int(rng.integers(60, 95))))
    return piece, np.stack([mark, printed, zone]).astype(np.uint8)
