"""One small vision transformer describes each patch of a picture. Two light heads read that."""

import functools
import gzip
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import load_file

from pageimprover import installed
from pageimprover.arrays import Array, Pixels
from pageimprover.network.sessions import start_session

BUILT_IN = installed.WEIGHTS / "figures"
BACKBONE_FILE, HEADS_FILE = "backbone.onnx.gz", "heads.safetensors"
PATCH, DEPTHS, PATCHES = 14, (9, 12), "patches"


class Backbone:
    def __init__(self, folder: Path) -> None:
        self._session = start_session(gzip.decompress((folder / BACKBONE_FILE).read_bytes()))

    def tokens(self, pixels: Pixels, columns: int, rows: int) -> Array:
        """Rows x columns x features, of an 8-bit BGR picture that is squeezed to fit."""
        squeezed = cv2.resize(pixels, (columns * PATCH, rows * PATCH), interpolation=cv2.INTER_AREA)
        patches = (
            squeezed.reshape(rows, PATCH, columns, -1).swapaxes(1, 2).reshape(rows, columns, -1)
        )
        found = np.concatenate(self._session.run(None, {PATCHES: patches}), axis=1)
        return found[1:].reshape(rows, columns, -1)


class FigureModel(Backbone):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.heads = load_file(folder / HEADS_FILE)

    def figure_logits(self, tokens: Array) -> Array:
        hidden = np.maximum(_layer(self.heads, "figure.0", tokens), 0)
        return _layer(self.heads, "figure.3", hidden)[..., 0]

    def turn_logits(self, summary: Array) -> Array:
        return _layer(self.heads, "turn", summary)


def _layer(weights: dict[str, Array], name: str, inputs: Array) -> Array:
    # `einsum` stays on this thread, where a matrix product would take every core.
    return np.einsum("...i,oi->...o", inputs, weights[f"{name}.weight"]) + weights[f"{name}.bias"]


load = functools.lru_cache(maxsize=1)(FigureModel)
