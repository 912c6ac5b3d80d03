"""One offset for a whole book: the median of what the operator changed, pooled over both sides."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Self

import numpy as np

from pageimprover.crops import LEFT, Rectangle, worst_corner_px

GATE_PX = 40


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
    def pooled(cls, offsets: Iterable[Self], page: Rectangle) -> Self:
        """The median, or no offset when it would move no corner of `page` as far as the gate."""
        median = cls(*np.median([astuple(offset) for offset in offsets], axis=0).tolist())
        return median if worst_corner_px(page, median.apply(LEFT, page)) >= GATE_PX else cls()

    def apply(self, side: str, crop: Rectangle) -> Rectangle:
        centre = np.array([0.5 + self.outwards * _handedness(side), 0.5 + self.down])
        x, y = crop.from_unit(centre).tolist()
        width, height = crop.width * (1 + self.wider), crop.height * (1 + self.taller)
        return Rectangle(x, y, width, height, crop.angle + self.turn * _handedness(side))


def _handedness(side: str) -> int:
    return -1 if side == LEFT else 1
