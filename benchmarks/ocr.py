"""Tesseract's character error on typeset pages, and how much of its text is trusted.

python -m benchmarks.ocr
"""

from functools import partial

import cv2
import numpy as np

from benchmarks.saving import save
from pageimprover.parallel import map_in_order
from pageimprover.rendering.typesetting import SCRIPTS, typeset
from pageimprover.text import ocr

PAGES = 4


def read(script: str, seed: int) -> tuple[int, int, float, bool]:
    rng = np.random.default_rng(seed)
    ink, truth = typeset(SCRIPTS[script], rng, (1500, 2100), 34 + 4 * seed)
    page = 230 - 200 * cv2.GaussianBlur(ink, (0, 0), 0.8) + rng.normal(0, 5, ink.shape)
    words = ocr.read_words(page.clip(0, 255).astype(np.uint8), SCRIPTS[script].language)
    wanted, found = (" ".join(text.split()) for text in (truth, ocr.plain_text(words)))
    return _distance(wanted, found), len(wanted), ocr.confidence_of(words), bool(ocr.trusted(words))


def _distance(wanted: str, found: str) -> int:
    """Levenshtein's, a row at a time."""
    letters, steps = np.array(list(map(ord, found))), np.arange(len(found) + 1)
    row = steps
    for place, letter in enumerate(wanted, 1):
        row = np.append(place, np.minimum(row[:-1] + (letters != ord(letter)), row[1:] + 1))
        row = np.minimum.accumulate(row - steps) + steps
    return int(row[-1])


def row(script: str) -> list[object]:
    pages = map_in_order(partial(read, script), range(PAGES))
    errors, lengths, confidences, kept = zip(*pages, strict=True)
    error, confidence = f"{sum(errors) / sum(lengths):.1%}", f"{np.mean(confidences):.0f}"
    return [script.title(), error, confidence, f"{sum(kept)} of {PAGES}"]


if __name__ == "__main__":
    headings = ["Script", "Character error", "Confidence", "Pages kept as trusted"]
    save("ocr", table=[headings, *map(row, SCRIPTS)])
