"""What a book's picks teach the model, and how that is applied to the rest of the book."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from pageimprover.arrays import Outlines
from pageimprover.calibrating.offset import Offset
from pageimprover.crops import Rectangle
from pageimprover.model import Features, GeometryModel, MaskDecoder
from pageimprover.photographs import Photograph
from pageimprover.predictions import Prediction, kind_of


@dataclass(frozen=True)
class Lesson:
    decoder: MaskDecoder
    offset: Offset
    kinds: list[str]
    """The kinds of photograph that the picks speak for. Spreads teach nothing about covers."""

    @classmethod
    def learn(cls, model: GeometryModel, picks: Sequence[tuple[Photograph, Outlines]]) -> Self:
        # Importing PyTorch takes over a second, and only this step needs it.
        from pageimprover.calibrating.adaptation import adapt_decoder

        decoder = MaskDecoder(adapt_decoder(model, picks))
        kinds, left_over = set(), []
        for copy, outlines in picks:
            features = model.features(copy)
            kinds |= {kind_of(outlines), model.decoder.predict(features).kind}
            left_over += [
                Offset.between(name, side.crop, Rectangle.fit(outlines[name]))
                for name, side in decoder.predict(features).sides.items()
                if side.found and name in outlines
            ]
        page = Rectangle.fit(next(iter(picks[0][1].values())))
        return cls(decoder, Offset.pooled(left_over or [Offset()], page), sorted(kinds))

    def apply(self, features: Features, proposal: Prediction) -> Prediction:
        if proposal.kind not in self.kinds:
            return proposal
        adapted = self.decoder.predict(features)
        sides = {
            name: replace(
                side,
                direct=self.offset.apply(name, side.direct),
                mirrored=self.offset.apply(name, side.mirrored),
            )
            for name, side in adapted.sides.items()
        }
        return replace(adapted, sides=sides)
