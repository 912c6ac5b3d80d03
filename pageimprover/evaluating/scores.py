"""Crops beside their labels, and the figures that come of that."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pageimprover.arrays import Outlines
from pageimprover.crops import PASS_PX, Rectangle, worst_corner_px
from pageimprover.estimates import Estimate
from pageimprover.pipeline import Failure, Result
from pageimprover.routing import Doubt

TOP_SHARE = 0.1


@dataclass(frozen=True)
class ScoredSide:
    path: Path
    truth: Rectangle
    crop: Rectangle | None
    doubt: Doubt

    @property
    def error_px(self) -> float:
        return worst_corner_px(self.truth, self.crop) if self.crop else math.inf


def score(results: Iterable[Result | Failure], labels: Mapping[Path, Outlines]) -> list[ScoredSide]:
    """Picks are left out, since an operator drew them."""
    scored = []
    for result in results:
        if isinstance(result, Result) and not result.drawn:
            # With the wrong number of pages, a person sees the photograph if any side is routed.
            worst = max(result.doubts.values(), key=lambda doubt: doubt.score)
            for side, corners in labels.get(result.path, {}).items():
                found = result.crops.get(side), result.doubts.get(side, worst)
                scored.append(ScoredSide(result.path, Rectangle.fit(corners), *found))
    return scored


@dataclass(frozen=True)
class Figures:
    sides: int
    pass_80: Estimate
    pass_40: Estimate
    median_px: float
    misses: int
    routed: int
    misses_routed: int
    misses_in_top_tenth: int

    @classmethod
    def of(cls, sides: Sequence[ScoredSide]) -> Self:
        ranked = sorted(sides, key=lambda side: -side.doubt.score)
        errors = [side.error_px for side in ranked]
        missed = [side for side, px in zip(ranked, errors, strict=True) if px > PASS_PX]
        return cls(
            sides=len(sides),
            pass_80=Estimate.from_sample(len(sides) - len(missed), len(sides)),
            pass_40=Estimate.from_sample(sum(px <= PASS_PX / 2 for px in errors), len(sides)),
            median_px=statistics.median(min(px, 9999) for px in errors),
            misses=len(missed),
            routed=sum(side.doubt.is_routed() for side in sides),
            misses_routed=sum(side.doubt.is_routed() for side in missed),
            misses_in_top_tenth=sum(px > PASS_PX for px in errors[: int(TOP_SHARE * len(sides))]),
        )

    def __str__(self) -> str:
        rates = (f"{e.rate:.3f} ({e.low:.2f}-{e.high:.2f})" for e in (self.pass_80, self.pass_40))
        return (
            f"{self.sides:5}  {'  '.join(rates)}  {self.median_px:6.1f}  {self.routed:6}  "
            f"{self.misses:6}  {self.misses_routed:6}  {self.misses_in_top_tenth:7}"
        )


HEADINGS = f"sides  {'pass@80':17}  {'pass@40':17}  median  routed  misses  caught  top 10%"
