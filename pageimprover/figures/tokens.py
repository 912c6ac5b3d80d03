"""One small vision transformer describes each patch of a picture. Two light heads read that."""

import functools
import gzip
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import load_file

from pageimprover import installed
from pageimprover.arrays import Array, Pixels
from pageimprover.errors import ModelContractError
from pageimprover.figures.lettering import LETTERING_FILE, Lettering
from pageimprover.network.sessions import start_session

BUILT_IN = installed.WEIGHTS / "figures"
BACKBONE_FILE, HEADS_FILE = "backbone.onnx.gz", "heads.safetensors"
FILES = (BACKBONE_FILE, HEADS_FILE, LETTERING_FILE)
PATCH, DEPTHS, PATCHES = 14, (9, 12), "patches"
LONGEST_SHAPE = 4


def in_patches(pixels: Pixels, count: int) -> Array:
    """An 8-bit BGR picture as rows x columns of about `count` patches, keeping its shape."""
    shape = np.clip(pixels.shape[1] / pixels.shape[0], 1 / LONGEST_SHAPE, LONGEST_SHAPE)
    columns, rows = round((count * shape) ** 0.5), round((count / shape) ** 0.5)
    scaled = cv2.resize(pixels, (columns * PATCH, rows * PATCH), interpolation=cv2.INTER_AREA)
    return scaled.reshape(rows, PATCH, columns, -1).swapaxes(1, 2).reshape(rows, columns, -1)


class Backbone:
    def __init__(self, folder: Path) -> None:
        self._session = start_session(gzip.decompress((folder / BACKBONE_FILE).read_bytes()))

    def tokens(self, pixels: Pixels, count: int) -> Array:
        """Rows x columns x features, for about `count` patches."""
        patches = in_patches(pixels, count)
        found = np.concatenate(self._session.run(None, {PATCHES: patches}), axis=1)
        return found[1:].reshape(*patches.shape[:2], -1)

    def summary(self, pixels: Pixels, count: int) -> Array:
        last = self._session.run(None, {PATCHES: in_patches(pixels, count)})[-1]
        return np.concatenate([last[0], last[1:].mean(axis=0)])


class FigureModel(Backbone):
    def __init__(self, folder: Path) -> None:
        if missing := [name for name in FILES if not (folder / name).exists()]:
            raise ModelContractError(f"{folder} is no illustration model: it lacks {missing[0]}.")
        super().__init__(folder)
        self.heads, self.lettering = load_file(folder / HEADS_FILE), Lettering(folder)

    def figure_logits(self, tokens: Array) -> Array:
        hidden = np.maximum(_layer(self.heads, "figure.0", tokens), 0)
        return _layer(self.heads, "figure.3", hidden)[..., 0]

    def turn_logits(self, summary: Array) -> Array:
        return self.heads["turn"] @ summary


def _layer(weights: dict[str, Array], name: str, inputs: Array) -> Array:
    # `einsum` stays on this thread, where a matrix product would take every core.
    return np.einsum("...i,oi->...o", inputs, weights[f"{name}.weight"]) + weights[f"{name}.bias"]


load = functools.lru_cache(maxsize=1)(FigureModel)
