"""What the model says about one photograph."""

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from pageimprover.arrays import Outlines
from pageimprover.crops import (
    NO_SKEW,
    PAGE,
    SINGLE_SIDES,
    SPREAD_SIDES,
    Quadrilateral,
    Rectangle,
    Skew,
    frame_distance_px,
    worst_corner_px,
)
from pageimprover.errors import PageImproverError
from pageimprover.framing import Window

SPREAD, SINGLE = "spread", "single"
SIDES_OF_KIND: dict[str, tuple[str, ...]] = {SPREAD: SPREAD_SIDES, SINGLE: SINGLE_SIDES}


def kind_of(sides: Iterable[str]) -> str:
    return SINGLE if PAGE in sides else SPREAD


@dataclass(frozen=True)
class Side:
    """One page, as the direct and the flipped pass saw it. Both are in the photograph's pixels."""

    direct: Rectangle
    mirrored: Rectangle
    found: bool = True
    skew: Skew = NO_SKEW
    signals: dict[str, float] = field(default_factory=dict)
    """Grounds for doubt, each in finishing-frame pixels. `routing` weighs them."""

    @cached_property
    def crop(self) -> Rectangle:
        return Rectangle.fit((self.direct.corners + self.mirrored.corners) / 2)

    def shaped(self, perspective: bool) -> Rectangle:
        return Quadrilateral(**asdict(self.crop), skew=self.skew) if perspective else self.crop

    def moved(self, move: Callable[[Rectangle], Rectangle]) -> Self:
        return replace(self, direct=move(self.direct), mirrored=move(self.mirrored))

    def towards(self, other: Self, share: float) -> Self:
        def between(one: Rectangle, two: Rectangle) -> Rectangle:
            return Rectangle.fit(one.corners + (two.corners - one.corners) * share)

        direct, mirrored = (
            between(self.direct, other.direct),
            between(self.mirrored, other.mirrored),
        )
        return replace(self, direct=direct, mirrored=mirrored)

    def with_signals(self, **signals: float) -> Self:
        return replace(self, signals=self.signals | {k: round(v, 1) for k, v in signals.items()})

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        passes = {name: Rectangle(**data[name]) for name in ("direct", "mirrored")}
        return cls(**{**data, **passes, "skew": tuple(data.get("skew", NO_SKEW))})

    @property
    def disagreement_px(self) -> float:
        crop = self.crop
        gaps = crop.to_unit(self.direct.corners) - crop.to_unit(self.mirrored.corners)
        return round(frame_distance_px(gaps), 1)


@dataclass(frozen=True)
class Prediction:
    sides: dict[str, Side]
    kind_doubt: float = 0.0
    """The share of the page area that looked like the other kind, from 0 to 0.5."""
    sideways: bool = False
    window: Window | None = None
    """The part of the photograph that was looked at, if the book is small in it."""

    @property
    def kind(self) -> str:
        return kind_of(self.sides)

    @property
    def crops(self) -> dict[str, Rectangle]:
        return {name: side.crop for name, side in self.sides.items()}

    def side(self, name: str) -> Side:
        if name not in self.sides:
            raise PageImproverError(
                f"This is a {self.kind!r} photograph: it has {list(self.sides)}, not {name!r}."
            )
        return self.sides[name]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        sides = {name: Side.from_json(side) for name, side in data["sides"].items()}
        window = data.get("window")
        return cls(**{**data, "sides": sides, "window": window and tuple(window)})


def errors_of(prediction: Prediction, drawn: Outlines) -> dict[str, float]:
    """How far each drawn side is missed, in finishing-frame pixels."""
    crops = prediction.crops
    return {
        name: worst_corner_px(Rectangle.fit(corners), crops[name]) if name in crops else math.inf
        for name, corners in drawn.items()
    }
