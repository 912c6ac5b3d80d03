"""Ranks sides by how likely their crops are to be wrong, and says why."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pageimprover.neighbours import deviations_px, skews_px
from pageimprover.predictions import Prediction, Side

MOST_KIND_DOUBT = 0.2
ROUTED_FROM = 1.0
MUST_BE_SEEN = 100.0


@dataclass(frozen=True)
class Signal:
    limit_px: float
    """At this, the signal alone sends a side to review."""
    wording: str


SIGNALS = {
    "disagreement": Signal(
        80, "The model's answers for this page and for its mirror image are {} px apart."
    ),
    "blur": Signal(120, "The model is unsure where an edge lies, by about {} px."),
    "gap": Signal(110, "The general model and the one adapted to this book are {} px apart."),
    "deviation": Signal(120, "Its size or angle strays from the pages around it by {} px."),
    "skew": Signal(24, "Its outline is {} px more out of square than is usual in this book."),
}


@dataclass(frozen=True)
class Doubt:
    score: float
    reasons: list[str]
    rank: float = 0.0
    """The share of the book's sides that score at least as high."""

    def is_routed(self, budget: float | None = None) -> bool:
        """With a budget, that share of the book is reviewed, besides what must be seen."""
        if budget is None or self.score >= MUST_BE_SEEN:
            return self.score >= ROUTED_FROM
        return self.rank <= budget


NOT_FOUND = Doubt(3 * MUST_BE_SEEN, ["The model could not find this page."])


def doubts_about(book: Sequence[Prediction]) -> list[dict[str, Doubt]]:
    """For the photographs of one book, in order."""
    by_side: dict[str, dict[int, Side]] = defaultdict(dict)
    for index, prediction in enumerate(book):
        for name, side in prediction.sides.items():
            by_side[name][index] = side
    weighed = []
    for name, sides in by_side.items():
        # A book's two covers are not each other's neighbours.
        are_usual = len(sides) > len(book) / 2
        apart = np.array(
            [
                deviations_px([side.crop for side in sides.values()]),
                skews_px([side.skew for side in sides.values()]),
            ]
        ).T
        # A camera in the hand gives each page another size and shape, and that is no fault.
        unusual = np.maximum(apart - 2 * np.median(apart, axis=0), 0) * are_usual
        for (index, side), (deviation, skew) in zip(sides.items(), unusual.tolist(), strict=True):
            compared = side.with_signals(deviation=deviation, skew=skew)
            weighed.append((*_weigh(book[index], compared), index, name))
    doubts: list[dict[str, Doubt]] = [{} for _ in book]
    for place, (score, reasons, index, name) in enumerate(sorted(weighed, reverse=True), 1):
        doubts[index][name] = Doubt(round(score, 3), reasons, place / len(weighed))
    return doubts


def _weigh(prediction: Prediction, side: Side) -> tuple[float, list[str]]:
    if not side.found:
        return NOT_FOUND.score, NOT_FOUND.reasons
    measured = side.signals | {"disagreement": side.disagreement_px}
    shares = {name: measured.get(name, 0) / signal.limit_px for name, signal in SIGNALS.items()}
    score = min(math.hypot(*shares.values()), MUST_BE_SEEN - 1)
    reasons = [
        SIGNALS[name].wording.format(math.ceil(measured.get(name, 0)))
        for name in sorted(shares, key=shares.__getitem__, reverse=True)
        if shares[name] >= min(0.6, max(shares.values()))
    ]
    if prediction.sideways:
        return score + MUST_BE_SEEN, ["The book seems to lie sideways. Turn the photograph."]
    if prediction.kind_doubt > MOST_KIND_DOUBT:
        unsure = "The model is unsure whether this photograph shows one page or two."
        return score + MUST_BE_SEEN, [unsure]
    if "cut" in measured:
        cut = f"Print seems to run {math.ceil(measured['cut'])} px past an edge of the crop."
        return score + MUST_BE_SEEN, [cut, *(reasons if score >= ROUTED_FROM else ())]
    return score, reasons
