"""Draws a lesson from the picks, and checks it on each pick in turn without that pick's help."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pageimprover.arrays import Outlines
from pageimprover.calibrating.lesson import Lesson, blend
from pageimprover.calibrating.offset import Offset, offsets_from
from pageimprover.crops import PASS_PX, Rectangle
from pageimprover.margins import EDGES, lost_print
from pageimprover.model import GeometryModel, Look
from pageimprover.predictions import Prediction, errors_of, kind_of

Pick = tuple[Look, Outlines]

MOST_FOLDS = 5
TRUSTS = (0.0, 0.5, 1.0)
LEAST_PICKS_TO_CONTRADICT = 3


@dataclass(frozen=True)
class Learned:
    lesson: Lesson
    contradictions: dict[int, dict[str, str]]
    """From the index of a pick to its sides that go against the other picks, and by how much."""


def learn(model: GeometryModel, picks: Sequence[Pick], earlier: Lesson | None = None) -> Learned:
    """`earlier` is what another book from the same rig taught."""
    # Importing PyTorch takes over a second, and only this step needs it.
    from pageimprover.calibrating.adaptation import adapt_decoders

    everything = range(len(picks))
    folds = [everything[first::MOST_FOLDS] for first in everything[:MOST_FOLDS]]
    start = earlier.decoder if earlier and earlier.trust else model.decoder
    views = [(look.view, drawn) for look, drawn in picks]
    decoder, *trials = adapt_decoders(model, start, views, folds)
    leaves = [look.leaves for look, _ in picks]
    remembered = [earlier.plain_offset] if earlier else []

    def pool(predictions: list[Prediction], without: Sequence[int], prior: list[Offset]) -> Offset:
        kept = (index for index in everything if index not in without)
        return Offset.pooled(
            prior + [o for i in kept for o in offsets_from(predictions[i], picks[i][1])]
        )

    errors: dict[float, dict[tuple[int, str], float]] = {trust: {} for trust in TRUSTS}
    for fold, trial in zip(folds, trials, strict=True):
        adapted = [trial.predict(look.features) for look, _ in picks]
        plain_offset, offset = pool(leaves, fold, remembered), pool(adapted, fold, [])
        for index in fold:
            answers = plain_offset.shift(leaves[index]), offset.shift(adapted[index])
            for trust in TRUSTS:
                missed = errors_of(blend(*answers, trust), picks[index][1])
                errors[trust] |= {(index, name): px for name, px in missed.items()}

    trust = min(TRUSTS, key=lambda trust: _cost(list(errors[trust].values())))
    lesson = Lesson(
        decoder,
        kinds=sorted(
            {kind for look, drawn in picks for kind in (kind_of(drawn), look.leaves.kind)}
        ),
        offset=pool([decoder.predict(look.features) for look, _ in picks], (), []),
        plain_offset=pool(leaves, (), remembered),
        trust=trust,
        overlooked=_overlooked(picks),
    )
    least = {key: min(each[key] for each in errors.values()) for key in errors[trust]}
    return Learned(
        lesson, _contradictions(least) if len(picks) >= LEAST_PICKS_TO_CONTRADICT else {}
    )


def _cost(errors: list[float]) -> tuple[int, float]:
    """Misses count first. A tie goes to the pooled offset, which is tried first."""
    return sum(px > PASS_PX for px in errors), float(np.minimum(errors, 2 * PASS_PX).mean())


def _contradictions(errors: dict[tuple[int, str], float]) -> dict[int, dict[str, str]]:
    limit = max(1.5 * PASS_PX, 3 * statistics.median(errors.values()))
    found: dict[int, dict[str, str]] = {}
    for (index, name), px in errors.items():
        if limit < px < math.inf:
            found.setdefault(index, {})[name] = (
                f"This crop is {math.ceil(px)} px from where the other picks would put it. "
                "The book learns from it, so check that it is right."
            )
    return found


def _overlooked(picks: Sequence[Pick]) -> list[str]:
    lost = [
        lost_print(name, Rectangle.fit(drawn[name]), leaf, look.view)
        for look, drawn in picks
        for name, leaf in look.leaves.crops.items()
        if name in drawn
    ]
    return [edge for edge in EDGES if 2 * sum(bool(each[edge]) for each in lost) > len(lost)]
