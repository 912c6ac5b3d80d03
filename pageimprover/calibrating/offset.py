"""One offset for a whole book: the median of what the operator changed, pooled over both sides."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from pageimprover.arrays import Outlines
from pageimprover.crops import LEFT, Rectangle
from pageimprover.predictions import Prediction


@dataclass(frozen=True)
class Offset:
    """Shares of the page's size, for a right-hand page. A left-hand page takes the mirror image."""

    outwards: float = 0.0
    down: float = 0.0
    wider: float = 0.0
    taller: float = 0.0
    turn: float = 0.0

    @classmethod
    def between(cls, side: str, predicted: Rectangle, drawn: Rectangle) -> Self:
        across, down = (predicted.to_unit(drawn.corners).mean(axis=0) - 0.5).tolist()
        return cls(
            outwards=across * _handedness(side),
            down=down,
            wider=drawn.width / predicted.width - 1,
            taller=drawn.height / predicted.height - 1,
            turn=(drawn.angle - predicted.angle) * _handedness(side),
        )

    @classmethod
    def pooled(cls, offsets: Sequence[Self]) -> Self:
        return cls(*np.median([astuple(each) for each in offsets or [cls()]], axis=0).tolist())

    def apply(self, side: str, crop: Rectangle) -> Rectangle:
        centre = np.array([0.5 + self.outwards * _handedness(side), 0.5 + self.down])
        (x, y), (middle_x, middle_y) = crop.from_unit(np.array([centre, (0.5, 0.5)])).tolist()
        return replace(
            crop,
            centre_x=crop.centre_x + x - middle_x,
            centre_y=crop.centre_y + y - middle_y,
            width=crop.width * (1 + self.wider),
            height=crop.height * (1 + self.taller),
            angle=crop.angle + self.turn * _handedness(side),
        )

    def shift(self, prediction: Prediction) -> Prediction:
        sides = {n: side.moved(partial(self.apply, n)) for n, side in prediction.sides.items()}
        return replace(prediction, sides=sides)


def offsets_from(prediction: Prediction, drawn: Outlines) -> list[Offset]:
    return [
        Offset.between(name, side.crop, Rectangle.fit(drawn[name]))
        for name, side in prediction.sides.items()
        if side.found and name in drawn
    ]


def _handedness(side: str) -> int:
    return -1 if side == LEFT else 1
