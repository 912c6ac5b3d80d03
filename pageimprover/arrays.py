"""Names for the arrays that the library passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Pixels = NDArray[Any]
"""Height x width, or height x width x channels in BGR order."""
type Corners = NDArray[Any]
"""4 x 2: TL, TR, BR, BL. (0, 0) is the outer corner of the photograph's first pixel."""
type Outlines = dict[str, Corners]
"""The corners of each side in one photograph."""


def softmax(logits: Array, axis: int = -1) -> Array:
    odds = np.exp(logits - logits.max(axis=axis, keepdims=True))
    return odds / odds.sum(axis=axis, keepdims=True)
