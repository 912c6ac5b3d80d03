"""Fine-tunes a model's decoder on an archive's own crops, a short round at a time.

The decoder is all the state there is, so a run resumes from any round, on any machine.
"""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pageimprover.arrays import Outlines
from pageimprover.model import GeometryModel, Look, MaskDecoder
from pageimprover.network import contract
from pageimprover.parallel import map_in_order
from pageimprover.predictions import kind_of
from pageimprover.training.splits import ROUNDS

SPREADS_A_ROUND, PEAK_RATE = 25, 1.5e-3


def tune_round[Spread](
    model: GeometryModel,
    decoder: MaskDecoder,
    books: Sequence[Sequence[Spread]],
    example: Callable[[Spread], tuple[Look, Outlines]],
    done: int,
) -> MaskDecoder:
    from pageimprover.calibrating.adaptation import adapt_decoders

    rng = np.random.default_rng(done)
    # The square root keeps one long book from drowning the short ones.
    weights = np.sqrt([len(book) for book in books])
    drawn = rng.choice(len(books), SPREADS_A_ROUND, p=weights / weights.sum())
    picks = [
        (look.view, _completed(look, outlines, decoder))
        for look, outlines in map_in_order(
            example, [books[i][int(rng.integers(len(books[i])))] for i in drawn.tolist()]
        )
    ]
    rate = PEAK_RATE * (1 + math.cos(math.pi * done / ROUNDS)) / 2
    return adapt_decoders(model, decoder, picks, [], rate, seed=done)[0]


def _completed(look: Look, outlines: Outlines, decoder: MaskDecoder) -> Outlines:
    """A side that has no label is left as the decoder sees it, and so teaches it nothing."""
    guess = decoder.predict(look.features)
    return {
        side: crop.corners for side, crop in guess.crops.items() if guess.kind == kind_of(outlines)
    } | outlines


def write_model(base: Path, decoder: bytes, provenance: dict[str, Any], out: Path) -> None:
    files = contract.read_verified(base)
    out.mkdir(parents=True, exist_ok=True)
    (out / contract.TRUNK_FILE).write_bytes(files.trunk)
    (out / contract.DECODER_FILE).write_bytes(decoder)
    contract.write_contract(out, {"tuned_from": files.digest, **provenance}, files.layout)
