"""Decodes a whole book as front, then core, then back matter. Any of them may be absent."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from pageimprover import installed
from pageimprover.arrays import Array, softmax
from pageimprover.errors import ModelContractError
from pageimprover.matter.context import table_of
from pageimprover.matter.features import Page
from pageimprover.matter.headings import first_appendix
from pageimprover.matter.parts import Bands
from pageimprover.network.sessions import start_session

TREES_FILE, WORDS_FILE = FILES = ("matter.onnx", "words.safetensors")
TABLE, LEANINGS = "table", "leanings"
NEAR_PAGES = 1
LEAST_READ_SHARE = 0.2
APPENDIX_BONUS = 5.0

Scorer = Callable[[Sequence[str]], Array]
"""For each page: scores as front, core and back, then for each boundary lying before it."""


def decode(scores: Array) -> Bands:
    """Each boundary is the median of its own chances, over every order-keeping reading."""
    sums = np.vstack([np.zeros(3), np.cumsum(scores[:, :3], axis=0, dtype=float)])
    starts = np.vstack([scores[:, 3:], np.zeros(2)])
    core, back = (sums[:, :2] - sums[:, 1:] + starts).T
    chances = (
        softmax(core + np.logaddexp.accumulate(back[::-1])[::-1]),
        softmax(back + np.logaddexp.accumulate(core)),
    )
    places = [int(np.searchsorted(np.cumsum(each), 0.5)) for each in chances]
    near = [
        c[max(p - NEAR_PAGES, 0) : p + NEAR_PAGES + 1].sum()
        for c, p in zip(chances, places, strict=True)
    ]
    return Bands(places[0], max(places), round(float(min(near)), 2))


def find_bands(texts: Sequence[str], scorer: Scorer) -> Bands:
    """A book with next to no text is all core, with no confidence: a guess would lose pages."""
    if not texts or sum(bool(text.strip()) for text in texts) < LEAST_READ_SHARE * len(texts):
        return Bands(0, len(texts), 0.0)
    return decode(scorer(texts))


def load(folder: Path | None = None) -> Scorer:
    folder = folder or installed.fetched("matter") or installed.WEIGHTS / "matter"
    if (folder / "config.json").exists():
        from pageimprover.published import matter

        return matter.load(folder)
    if not all((folder / name).exists() for name in FILES):
        raise ModelContractError(f"{folder} holds no matter model.")
    trees = start_session((folder / TREES_FILE).read_bytes())
    leanings = load_file(folder / WORDS_FILE)[LEANINGS]

    def scores(texts: Sequence[str]) -> Array:
        found = trees.run(None, {TABLE: table_of([*map(Page.read, texts)], leanings)})[0]
        if (start := first_appendix(texts)) is not None:
            # An appendix reads like the core, so its length must not outvote its heading.
            found[start:, 2] = found[start:, 2].clip(0)
            found[start, 2] += APPENDIX_BONUS
        return found

    return scores
