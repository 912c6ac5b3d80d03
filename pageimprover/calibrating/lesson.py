"""What a book's picks teach the model, and how that is applied to the rest of the book."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from pageimprover.calibrating.offset import Offset
from pageimprover.crops import worst_corner_px
from pageimprover.margins import spare_print
from pageimprover.model import Look, MaskDecoder
from pageimprover.predictions import Prediction


@dataclass(frozen=True)
class Lesson:
    decoder: MaskDecoder
    kinds: list[str]
    """The kinds of photograph that the picks speak for. Spreads teach nothing about covers."""
    offset: Offset
    """What is left over after the adapted decoder."""
    plain_offset: Offset
    """What is left over after the general decoder."""
    trust: float
    """The adapted decoder's share in each crop. At 0, the pooled offset works alone."""
    overlooked: list[str] = field(default_factory=list)
    """The edges beyond which most picks leave marks, such as the ends of ruled lines."""

    def apply(self, look: Look) -> Prediction:
        if look.leaves.kind not in self.kinds or look.leaves.sideways:
            return look.proposal
        plain = self.plain_offset.shift(look.leaves)
        adapted = self.offset.shift(self.decoder.predict(look.features))
        return spare_print(
            blend(plain, adapted, self.trust), look.leaves, look.view, self.overlooked
        )

    def to_json(self) -> dict[str, Any]:
        offsets = {name: asdict(getattr(self, name)) for name in ("offset", "plain_offset")}
        return {"kinds": self.kinds, "trust": self.trust, "overlooked": self.overlooked, **offsets}

    @classmethod
    def from_json(cls, decoder: MaskDecoder, data: dict[str, Any]) -> Self:
        offsets = {name: Offset(**data[name]) for name in ("offset", "plain_offset")}
        return cls(decoder, **{**data, **offsets})


def blend(plain: Prediction, adapted: Prediction, trust: float) -> Prediction:
    """Each side also records how far apart the two decoders were."""
    chosen, other = (adapted, plain) if trust else (plain, adapted)
    if chosen.kind != other.kind:
        return replace(chosen, kind_doubt=0.5)
    sides = {}
    for name, side in chosen.sides.items():
        rival = other.sides[name]
        if side.found and rival.found:
            # An edge that people draw inside the leaf has nothing to be sharp by.
            blur = min(each.signals.get("blur", 0) for each in (side, rival))
            side = side.with_signals(gap=worst_corner_px(side.crop, rival.crop), blur=blur)
            side = side.towards(rival, 1 - trust) if trust else side
        sides[name] = side
    return replace(chosen, sides=sides)
