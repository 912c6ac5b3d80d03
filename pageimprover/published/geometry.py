"""Runs a TorchScript model that has the Ibteda artifact's contract. Loading one runs its code."""

import io
import itertools
import json
import math
import statistics
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from pageimprover.arrays import Array, Outlines
from pageimprover.checksums import sha256_of
from pageimprover.crops import (
    FACING,
    PASS_PX,
    SPREAD_SIDES,
    Rectangle,
    mirror,
    whole_side,
    worst_corner_px,
)
from pageimprover.errors import ModelContractError
from pageimprover.framing import Reread, View
from pageimprover.model import Features, GeometryModel, Look, MaskDecoder
from pageimprover.network.contract import CONTRACT_FILE, SCRIPT_FILE
from pageimprover.photographs import Photograph
from pageimprover.predictions import Prediction, Side

SHA256 = "359ae48b6a846e01d70a21c2c49426125f3b8950ae7b4736ba8cf954af60babe"
CREDIT = (
    "Trained on the Ibteda Digital Library corpus; the page crops are the work of its operators."
)
TILE, SIDE = (1500, 1000), 704
NONSENSE_FROM_PX = 4 * PASS_PX

_BOXED = np.array([SIDE, round(SIDE * TILE[1] / TILE[0])])
_PAD = (SIDE - _BOXED) // 2
_LEVELS: dict[str, tuple[Any, Any]] = {
    "0 to 1": (0, 255),
    "imagenet": (np.array([123.675, 116.28, 103.53]), np.array([58.395, 57.12, 57.375])),
    "0 to 255": (0, 1),
}


@dataclass(frozen=True)
class Reading:
    """One way to fill in what the card leaves open."""

    levels: str
    sides_first: bool
    units: str
    flipped_back: bool


READINGS = [
    Reading(*each)
    for each in itertools.product(
        _LEVELS, (True, False), ("tile", "letterbox", "centred"), (True, False)
    )
]


class NumberDecoder(MaskDecoder):
    """It has nothing to adapt, so such a model is calibrated by the pooled offset alone."""

    graph = b""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading

    def predict(self, features: Features) -> Prediction:
        numbers, size, sides = features.stages[0].reshape(2, 2, 6), features.view.size, {}
        passes = dict(
            zip(
                SPREAD_SIDES,
                numbers if self.reading.sides_first else numbers.swapaxes(0, 1),
                strict=True,
            )
        )
        for name in SPREAD_SIDES:
            direct = self._corners(passes[name][0], size)
            if self.reading.flipped_back:
                flipped = self._corners(passes[name][1], size)
            else:
                flipped = mirror(self._corners(passes[FACING[name]][1], size), size[0])
            answers = [Rectangle.fit(corners) for corners in (direct, flipped)]
            found = all(answer.is_upright_page and answer.lies_on(size) for answer in answers)
            sides[name] = (
                Side(answers[0], answers[1])
                if found
                else Side(whole_side(name, size), whole_side(name, size), False)
            )
        return Prediction(sides)

    def _corners(self, numbers: Array, size: tuple[int, int]) -> Array:
        centre, extent = numbers[:2], np.exp(numbers[2:4].clip(-9, 9))
        if self.reading.units == "centred":
            centre = (centre + 1) / 2
        frame, start = (_BOXED, 0) if self.reading.units == "tile" else (SIDE, _PAD)
        (x, y), (width, height) = centre * frame - start, extent * frame
        crop = Rectangle(x, y, width, height, math.atan2(*numbers[4:]))
        return crop.corners * size / _BOXED


class ScriptedModel(GeometryModel):
    def __init__(self, path: Path, digest: str, reading: Reading = READINGS[0]) -> None:
        if (found := sha256_of(path)) != digest.strip().lower():
            raise ModelContractError(
                f"{path.name} has the SHA-256 {found}, not {digest}. It was not loaded."
            )
        self.digest, self.reading, self.decoder = found, reading, NumberDecoder(reading)
        try:
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                self._network = torch.jit.load(io.BytesIO(path.read_bytes()), "cpu").eval()
        except (RuntimeError, ValueError) as error:
            raise ModelContractError(f"{path.name} is not a TorchScript archive.") from error

    def look(self, copy: Photograph, reread: Reread | None = None) -> Look:
        return self.look_at(View.of(copy))

    def look_at(self, view: View) -> Look:
        features = Features([self.numbers(view, self.reading.levels)], view)
        return Look(features, self.decoder.predict(features))

    def decoder_from(self, graph: bytes) -> MaskDecoder:
        return self.decoder

    def numbers(self, view: View, levels: str) -> Array:
        boxed, (mean, spread) = np.zeros((SIDE, SIDE, 3), np.float32), _LEVELS[levels]
        boxed[_PAD[1] : _PAD[1] + _BOXED[1]] = cv2.resize(
            view.pixels, _BOXED.tolist(), interpolation=cv2.INTER_AREA
        )[..., ::-1]
        try:
            with torch.inference_mode():
                found = self._network(
                    torch.from_numpy((boxed - mean) / spread).float().permute(2, 0, 1)[None]
                )
            return np.nan_to_num(found.double().numpy().reshape(24), nan=9, posinf=9, neginf=9)
        except (RuntimeError, ValueError, AttributeError, torch.jit.Error) as error:
            cause = str(error).strip().splitlines()[-1]
            raise ModelContractError(
                f"It does not make 24 numbers of one {SIDE} x {SIDE} picture: {cause}"
            ) from error


def load(folder: Path) -> ScriptedModel:
    contract = json.loads((folder / CONTRACT_FILE).read_bytes())
    return ScriptedModel(folder / SCRIPT_FILE, contract["sha256"], Reading(**contract["reading"]))


def contract_for(
    path: Path, digest: str, spreads: Sequence[tuple[Photograph, Outlines]]
) -> dict[str, object]:
    """Tries every reading on labelled spreads, and keeps the best if it makes sense."""
    scripted, views = ScriptedModel(path, digest), [View.of(copy) for copy, _ in spreads]
    numbers = {levels: [scripted.numbers(view, levels) for view in views] for levels in _LEVELS}

    def errors(reading: Reading) -> list[float]:
        found = (
            NumberDecoder(reading).predict(Features([n], v)).sides
            for n, v in zip(numbers[reading.levels], views, strict=True)
        )
        return [
            worst_corner_px(Rectangle.fit(drawn[name]), side.crop) if side.found else math.inf
            for sides, (_, drawn) in zip(found, spreads, strict=True)
            for name, side in sides.items()
            if name in drawn
        ] or [math.inf]

    best = min(READINGS, key=lambda reading: statistics.median(errors(reading)))
    if (median := statistics.median(errors(best))) > NONSENSE_FROM_PX:
        missed = (
            "finds no pages" if median == math.inf else f"misses by {median:.0f} px at the median"
        )
        raise ModelContractError(
            f"However its numbers are read, this model {missed}. It was not registered."
        )
    scores = {
        "sides": len(errors(best)),
        "median_px": round(median, 1),
        "pass@80": round(statistics.mean(px <= PASS_PX for px in errors(best)), 3),
    }
    credit = {"credit": CREDIT} if scripted.digest == SHA256 else {}
    return {
        "format": "torchscript",
        "sha256": scripted.digest,
        "tile": TILE,
        "letterbox": SIDE,
        "reading": asdict(best),
        "scores": scores,
        **credit,
    }
