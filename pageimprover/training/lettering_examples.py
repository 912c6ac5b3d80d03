"""Scraps of lettering laid over pictures, as on maps and diagrams, in all four turns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from pageimprover.arrays import Array, Pixels
from pageimprover.errors import PageImproverError
from pageimprover.figures.lettering import CELL
from pageimprover.paper import density, paper_of
from pageimprover.rendering import paint
from pageimprover.rendering.paint import chance
from pageimprover.rendering.sample import SENTENCES
from pageimprover.rendering.spoiling import bitonal, degrade
from pageimprover.training.figure_examples import FigureExamples, any_of

TILE, TYPE_PX, LABELS = 176, 32, 6000
_WORDS = " ".join(SENTENCES).split()


@dataclass(frozen=True)
class LetteringExamples:
    """Labels and pages are held as ink, from 0 to 255."""

    labels: list[Array]
    pages: list[Array]
    pictures: list[Pixels]

    @classmethod
    def of(cls, examples: FigureExamples, fonts: Path) -> Self:
        faces = [ImageFont.truetype(path, TYPE_PX) for path in sorted(fonts.rglob("*.[ot]tf"))]
        if not faces:
            raise PageImproverError(f"{fonts} holds no .ttf or .otf fonts.")
        rng = np.random.default_rng(0)
        return cls(
            [_label(faces[index % len(faces)], rng) for index in range(LABELS)],
            [paint.to_bytes(density(p, paper_of(p))[..., 1] * 240 - 20) for p in examples.texts],
            examples.figures,
        )

    def draw(self, rng: Generator) -> tuple[Pixels, Array]:
        """A grey tile. Each of its cells is 0 without lettering, or else 1 + its quarter turns."""
        ink = np.zeros((TILE, TILE), np.uint8)
        if chance(rng, 0.25):
            ink = self._print(rng)
        for _ in range(rng.integers(1, 12) * (not ink.any())):
            label = _placed(any_of(self.labels, rng), np.exp(rng.uniform(-1.5, 0)), 0.05, rng)
            ink = ink if cv2.hasNonZero(ink & label) else ink | label
        inked = cv2.resize(ink, (TILE // CELL,) * 2, interpolation=cv2.INTER_AREA) > 8
        ground = self._ground(rng)
        cleared = cv2.blur(cv2.dilate(ink, np.ones((5, 5), np.uint8)), (3, 3)) / np.float32(255)
        ground += (ground.max() - ground) * np.minimum(cleared * rng.uniform(0, 4), 1)
        grey = paint.to_bytes(ground * (1 - ink * np.float32(rng.uniform(0.55, 1) / 255)))
        grey = 255 - grey if chance(rng, 0.04) else grey
        tile, quarters = degrade(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), rng), int(rng.integers(4))
        return np.rot90(tile[..., 1], quarters), np.rot90(inked, quarters) * (1 + quarters)

    def _print(self, rng: Generator) -> Array:
        page = any_of(self.pages, rng)
        size = (rng.uniform(0.04, 0.45, 2) * page.shape).astype(int) + 1
        top, left = (rng.uniform(0.1, 0.9, 2) * (page.shape - size)).astype(int)
        scrap = page[top : top + size[0], left : left + size[1]]
        return _placed(scrap, rng.uniform(0.5, 1.6), 0.02, rng)

    def _ground(self, rng: Generator) -> Array:
        if chance(rng, 0.25):
            ruled = np.full((TILE, TILE), rng.uniform(170, 255), np.uint8)
            for _ in range(rng.integers(8)):
                ends = rng.uniform(-TILE, 2 * TILE, (rng.integers(2, 4), 2))
                ends[:, rng.integers(2)] *= chance(rng, 0.5)
                paint.stroke(ruled, ends + rng.uniform(0, TILE), rng.uniform(0, 120))
            return ruled.astype(np.float32)
        # Mirrored, so that any lettering of its own is not the right way round.
        picture = np.rot90(any_of(self.pictures, rng)[:, ::-1, 1], int(rng.integers(4)))
        side = min(int(TILE / rng.uniform(0.7, 2.2)), *picture.shape)
        top, left = rng.integers(np.subtract(picture.shape, side - 1))
        ground = cv2.resize(picture[top : top + side, left : left + side], (TILE, TILE))
        return (bitonal(ground, rng) if chance(rng, 0.3) else ground).astype(np.float32)


def _label(face: ImageFont.FreeTypeFont, rng: Generator) -> Array:
    text = " ".join(rng.choice(_WORDS, rng.integers(1, 3)))
    if chance(rng, 0.5):
        text = "".join(rng.permutation(list(text)))
    if chance(rng, 0.2):
        text = f"{rng.choice(['', '', 'Fig. ', 'No. '])}{int(10 ** rng.uniform(0, 4))}"
    text = (text, text.title(), text.upper())[rng.integers(3)]
    text = " ".join(text) if chance(rng, 0.1) else text
    canvas = Image.new("L", (int(face.getlength(text)) + TYPE_PX, 3 * TYPE_PX // 2))
    ImageDraw.Draw(canvas).text((TYPE_PX / 2, 4), text, 255, face, stroke_width=chance(rng, 0.15))
    return np.asarray(canvas)


def _placed(ink: Array, scale: float, slant: float, rng: Generator) -> Array:
    size = np.ceil(np.multiply(ink.shape[::-1], (scale * rng.uniform(0.8, 1.25), scale)))
    small = cv2.resize(ink, size.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    move = cv2.getRotationMatrix2D((size / 2).tolist(), np.degrees(rng.laplace(0, slant)), 1)
    move[:, 2] = move[:, 2] + rng.uniform(0.1, 0.9, 2) * TILE - size / 2
    return cv2.warpAffine(small, move, (TILE, TILE))
