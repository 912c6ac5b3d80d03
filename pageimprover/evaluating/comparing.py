"""Two models on one book, before any calibration."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from pageimprover.arrays import Outlines
from pageimprover.crops import PASS_PX
from pageimprover.model import GeometryModel, Look
from pageimprover.parallel import map_in_order
from pageimprover.predictions import errors_of

MOST_SPREADS = 60
HARM_PX = 10


@dataclass(frozen=True)
class Comparison:
    book: str
    sides: int
    active_pass: float
    candidate_pass: float
    active_px: float
    candidate_px: float
    harmed: bool

    @classmethod
    def of[Spread](
        cls,
        book: str,
        spreads: Sequence[Spread],
        example: Callable[[GeometryModel, Spread], tuple[Look, Outlines]],
        active: GeometryModel,
        candidate: GeometryModel,
    ) -> Self:
        def errors(model: GeometryModel) -> list[float]:
            def on(spread: Spread) -> list[float]:
                look, drawn = example(model, spread)
                return [min(px, 9999) for px in errors_of(look.proposal, drawn).values()]

            return [
                px
                for some in map_in_order(on, spreads[:: 1 + len(spreads) // MOST_SPREADS])
                for px in some
            ]

        both = errors(active), errors(candidate)
        before, after = (round(statistics.mean(px <= PASS_PX for px in each), 3) for each in both)
        was, now = (round(statistics.median(each), 1) for each in both)
        return cls(
            book, len(both[0]), before, after, was, now, after < before or now > was + HARM_PX
        )

    def __str__(self) -> str:
        return (
            f"{self.book}: pass@80 {self.active_pass:.2f} -> {self.candidate_pass:.2f}, "
            f"median {self.active_px} -> {self.candidate_px} px, {self.sides} sides"
            + (", HARMED" if self.harmed else "")
        )
