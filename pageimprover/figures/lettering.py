"""Which way up the lettering in a picture stands. Maps and diagrams show little else."""

from pathlib import Path

import cv2
import numpy as np

from pageimprover.arrays import Array, Pixels, softmax
from pageimprover.network.contract import TILES
from pageimprover.network.sessions import start_session

LETTERING_FILE = "lettering.onnx"
CELL = 8
LONGEST_SIDES = (400, 800)
SURENESS, FEW_CELLS = 4, 5


class Lettering:
    def __init__(self, folder: Path) -> None:
        self._session = start_session((folder / LETTERING_FILE).read_bytes())

    def evidence(self, pixels: Pixels) -> Array:
        """For each correction. It is the same for all four where there is no lettering."""
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
        cells = np.stack([self._cells(grey, longest) for longest in LONGEST_SIDES])
        return np.log(FEW_CELLS + cells.sum(axis=0))

    def _cells(self, grey: Array, longest: int) -> Array:
        """About how many cells surely hold lettering in each turn."""
        scale = longest / max(grey.shape)
        size = np.ceil(np.multiply(grey.shape[::-1], scale / CELL)).astype(int) * CELL
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        scaled = cv2.resize(grey, size.tolist(), interpolation=method)
        logits = self._session.run(None, {TILES: scaled[None]})[0][0]
        return (softmax(logits, axis=0)[1:] ** SURENESS).sum(axis=(1, 2))
