"""What the model says about one photograph."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Self

from pageimprover.crops import PAGE, SINGLE_SIDES, SPREAD_SIDES, Rectangle, frame_distance_px
from pageimprover.errors import PageImproverError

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

    @property
    def crop(self) -> Rectangle:
        return Rectangle.fit((self.direct.corners + self.mirrored.corners) / 2)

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
        sides = {
            name: Side(Rectangle(**side["direct"]), Rectangle(**side["mirrored"]), side["found"])
            for name, side in data["sides"].items()
        }
        return cls(sides, data["kind_doubt"])
