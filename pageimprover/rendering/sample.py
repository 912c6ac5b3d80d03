"""A small typeset book to try the product on, needing no files and no network."""

import textwrap
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from pageimprover.arrays import Outlines, Pixels
from pageimprover.parallel import map_in_order
from pageimprover.rendering.book import RenderedBook
from pageimprover.rendering.leaves import Print

TITLE = "A Sample Book"
SEED = 32
PAGE_SIZE = (900, 1300)
INK = (38, 32, 30)

SENTENCES = (
    "A book is opened no wider than its spine allows.",
    "The lamps stand low on either side, so that no glare reaches the lens.",
    "Each leaf is turned by its upper corner and left a moment to settle.",
    "The stack of leaves grows thinner on one side and thicker on the other.",
    "A margin is part of the page, and often holds the only note that its owner left.",
    "Paper made from rags outlasts paper made from wood.",
    "The photograph is kept as it was taken, and every page is cut from it afresh.",
    "Near the fold the paper curves away and the light grows dim.",
    "A missing leaf is easiest to find while the book is still on the table.",
    "Dust is brushed away from the fold, never towards it.",
    "Numbers printed at the foot of each page show whether the order is right.",
)


def sample_book(
    spreads: int = 14, leaf_height: int = 1300, seed: int = SEED
) -> Iterator[tuple[Pixels, Outlines]]:
    """A closed cover, and then spreads whose pages are numbered from left to right."""
    book = RenderedBook(seed, leaf_height)

    def photograph(index: int) -> tuple[Pixels, Outlines]:
        shot = np.random.default_rng([seed, index, 2])
        if index == 0:
            return book.cover(_title_page(), shot)
        left = _text_page(2 * index - 2, shot) if index > 1 else _as_print(_blank())
        right = _text_page(2 * index - 1, shot) if index > 1 else _title_page()
        return book.spread((left, right), index / (spreads + 1), shot)

    return map_in_order(photograph, range(spreads + 1))


def _blank() -> Image.Image:
    return Image.new("RGB", PAGE_SIZE, "white")


def _as_print(page: Image.Image) -> Print:
    return Print(np.asarray(page), np.asarray(page), must_show=True)


def _title_page() -> Print:
    page = _blank()
    draw = ImageDraw.Draw(page)
    draw.text((450, 480), TITLE, INK, ImageFont.load_default(92), "mm", stroke_width=1)
    draw.line((300, 580, 600, 580), INK, 3)
    draw.text((450, 660), "Notes on photographing books", INK, ImageFont.load_default(40), "mm")
    return _as_print(page)


def _text_page(number: int, rng: Generator) -> Print:
    page = _blank()
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(29)
    paragraphs = (" ".join(rng.permutation(SENTENCES)[: rng.integers(3, 7)]) for _ in range(9))
    lines = [
        line for text in paragraphs for line in textwrap.wrap(text, 55, initial_indent=" " * 5)
    ]
    draw.text((450, 85), TITLE.upper(), INK, font, "mm")
    for row, line in enumerate(lines[:25]):
        draw.text((90, 145 + 41 * row), line, INK, font)
    draw.text((450, 1220), str(number), INK, ImageFont.load_default(40), "mm")
    return _as_print(page)
