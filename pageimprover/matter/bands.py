"""Decodes a whole book as front, then core, then back matter. Any of them may be absent."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from pageimprover import installed
from pageimprover.arrays import Array, softmax
from pageimprover.errors import ModelContractError
from pageimprover.matter.features import features_of
from pageimprover.matter.parts import Bands
from pageimprover.network.sessions import start_session

WEIGHTS_FILE = "matter.onnx"
NEAR_PAGES = 1
LEAST_READ_SHARE = 0.2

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
    if not (folder / WEIGHTS_FILE).exists():
        raise ModelContractError(f"{folder} holds no matter model.")
    session = start_session((folder / WEIGHTS_FILE).read_bytes())
    return lambda texts: session.run(
        None, dict(zip(("words", "measures"), features_of(texts), strict=True))
    )[0]
