"""Each feature as a Python program would use it, on one book."""

from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from pageimprover import model, photographs, pipeline
from pageimprover.arrays import Pixels
from pageimprover.figures import orientation
from pageimprover.figures.finding import find_figures
from pageimprover.matter import bands
from pageimprover.parallel import map_in_order
from pageimprover.recovering.recovery import Recovery
from pageimprover.retouching import proposing
from pageimprover.text import ocr

book = SimpleNamespace()


def begin(folder: Path, scratch: Path) -> None:
    book.files, book.scratch = _files_in(folder), scratch


def propose() -> None:
    book.results = pipeline.crop_book(model.load(), book.files, {}).results


def calibrate() -> None:
    picks = {
        each.path: {side: crop.corners for side, crop in each.crops.items()}
        for each in book.results
        if each.suggested
    }
    book.results = pipeline.crop_book(model.load(), book.files, picks).results


def export() -> None:
    pipeline.write_pages(book.results, book.scratch / "pages", "ltr")


def text() -> None:
    texts = _on_each_page(lambda page: ocr.plain_text(ocr.read_words(page[..., 1], "eng")))
    bands.find_bands(texts, bands.load())


def figures() -> None:
    orienter = orientation.load()

    def orient_each(page: Pixels) -> list[tuple[int, float]]:
        boxes = (np.multiply(box, page.shape[1::-1] * 2).astype(int) for box in find_figures(page))
        return [orienter.orient(page[top:end, left:right]) for left, top, right, end in boxes]

    _on_each_page(orient_each)


def marks() -> None:
    _on_each_page(proposing.load().propose)


def recover() -> None:
    Recovery(book.files, book.scratch / "cache").find(_files_in(book.scratch / "pages"))


def _files_in(folder: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted(folder.iterdir())}


def _on_each_page(action: Callable[[Pixels], Any]) -> list[Any]:
    pages = _files_in(book.scratch / "pages").values()
    return list(map_in_order(lambda path: action(photographs.read(path).pixels), pages))
