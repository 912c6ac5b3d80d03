"""From an export's settings to the size, resolution and file type of each page."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from books.models import Book
from exports.formats import NEEDS
from exports.models import Size
from geometry.models import Layout
from geometry.pages import Page
from pageimprover.finishing.pages import BITONAL, Finish

MM_AN_INCH = 25.4


def finishes_for(
    book: Book, pages: Sequence[Page], turns: Sequence[int], form: str, settings: dict[str, Any]
) -> list[Finish]:
    needs, colour = NEEDS[form], settings["colour"]
    allowed = (needs.bitonal_types if colour == BITONAL else needs.file_types) or (
        settings["file_type"],
    )
    common = Finish(
        file_type=settings["file_type"] if settings["file_type"] in allowed else allowed[0],
        quality=settings["quality"],
        colour=colour,
        even_light=settings["even_light"],
        plain_colours=needs.plain_colours,
    )
    sizes = np.rint(
        [
            (p.crop.width, p.crop.height)[:: -1 if turn % 2 else 1]
            for p, turn in zip(pages, turns, strict=True)
        ]
    )
    is_usual = np.array(
        [
            page.cropped.layout != Layout.FOLD_OUT and not turn % 2
            for page, turn in zip(pages, turns, strict=True)
        ]
    )
    largest, share = sizes[is_usual].max(axis=0, initial=0), settings["margin"] / 100
    finishes = []
    for size, usual, turn, ppi in zip(
        sizes, is_usual, turns, _master_ppis(book, pages), strict=True
    ):
        scale, canvas = 1.0, None
        if settings["size"] == Size.TEMPLATE:
            canvas = settings["width"], settings["height"]
            room = np.maximum(np.subtract(canvas, 2 * round(share * min(canvas))), 1)
            scale = float((room / (size + 0.5)).min())
        elif settings["size"] == Size.UNIFORM or share:
            inner = largest if settings["size"] == Size.UNIFORM and usual else size
            canvas = tuple((inner + 2 * round(share * inner[0])).astype(int).tolist())
        finishes.append(
            replace(
                common,
                turn=turn,
                scale=scale,
                canvas=canvas,
                ppi=ppi and max(round(ppi * scale), 1),
            )
        )
    return finishes


def _master_ppis(book: Book, pages: Sequence[Page]) -> list[Any]:
    """Never from the photograph's own tag, which a camera fills with 72 whatever it sees."""
    if book.ppi or not (book.page_height_mm or book.page_width_mm):
        return [book.ppi] * len(pages)
    ppis = [
        MM_AN_INCH
        * (
            p.crop.height / book.page_height_mm
            if book.page_height_mm
            else p.crop.width / (book.page_width_mm or 1)
        )
        for p in pages
    ]
    # Covers and fold-outs are not the size of a page, but they lay under the same camera.
    layouts = [page.cropped.layout for page in pages]
    ordinary = statistics.mode(layouts)
    usual = statistics.median(
        ppi for ppi, layout in zip(ppis, layouts, strict=True) if layout == ordinary
    )
    return [ppi if layout == ordinary else usual for ppi, layout in zip(ppis, layouts, strict=True)]
