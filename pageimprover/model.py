"""The geometry model: `load().predict(bgr_array)`. It runs in ONNX Runtime, without PyTorch."""

import functools
import os
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from pageimprover.arrays import Array, Corners, Pixels
from pageimprover.crops import FACING, PAGE, Rectangle, mirror, whole_side
from pageimprover.errors import PageImproverError
from pageimprover.limits import SHORTEST_SIDE
from pageimprover.network import contract
from pageimprover.network.outlines import find_outline
from pageimprover.network.tile import CLASSES, MASK_SIZE, make_tile
from pageimprover.photographs import WORKING_LONGEST, Photograph
from pageimprover.predictions import SIDES_OF_KIND, SINGLE, SPREAD, Prediction, Side

BUILT_IN = Path(__file__).parent / "weights" / "geometry"


@dataclass(frozen=True)
class Features:
    """The trunk's view of one photograph and of its flipped copy. Any decoder can read it."""

    stages: list[Array]
    size: tuple[int, int]


class MaskDecoder:
    def __init__(self, graph: bytes) -> None:
        self.graph = graph
        self._session = _start_session(graph)

    def predict(self, features: Features) -> Prediction:
        (logits,) = self._session.run(
            None, dict(zip(contract.STAGES, features.stages, strict=True))
        )
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        masks = dict(
            zip(CLASSES, (odds / odds.sum(axis=1, keepdims=True)).swapaxes(0, 1), strict=True)
        )
        paper = 1 - masks["surround"]
        single_share = float(masks[PAGE].sum() / max(paper.sum(), 1))
        kind = SINGLE if single_share > 0.5 else SPREAD
        # Once the kind is settled, all the paper belongs to it.
        to_paper = paper / np.maximum(sum(masks[side] for side in SIDES_OF_KIND[kind]), 1e-12)
        sides = {
            side: _read_side(
                side,
                masks[side][0] * to_paper[0],
                masks[FACING[side]][1] * to_paper[1],
                features.size,
            )
            for side in SIDES_OF_KIND[kind]
        }
        return Prediction(sides, min(single_share, 1 - single_share))


class GeometryModel:
    """Safe to share between threads. Each call uses one core."""

    def __init__(self, folder: Path) -> None:
        trunk, decoder, self.digest = contract.read_verified(folder)
        self._trunk = _start_session(trunk)
        self.decoder = MaskDecoder(decoder)

    def predict(self, image: Pixels | Photograph) -> Prediction:
        """Propose the crops of an upright photograph, such as `cv2.imread` returns."""
        photograph = image if isinstance(image, Photograph) else _from_array(image)
        return self.decoder.predict(self.features(photograph))

    def features(self, photograph: Photograph) -> Features:
        tile = make_tile(photograph.pixels)
        return Features(self.run_trunk(np.stack([tile, cv2.flip(tile, 1)])), photograph.size)

    def run_trunk(self, tiles: Array) -> list[Array]:
        return self._trunk.run(contract.STAGES, {contract.TILES: tiles})


def load(folder: str | os.PathLike[str] | None = None) -> GeometryModel:
    """The built-in model, or the one in `folder`, checked against its contract and loaded once."""
    return _load(Path(folder or BUILT_IN).resolve())


_load = functools.lru_cache(maxsize=2)(GeometryModel)


def _start_session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # One photograph to a core is faster than splitting each layer between cores.
    options.intra_op_num_threads = 1
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _from_array(image: Pixels) -> Photograph:
    is_picture = isinstance(image, np.ndarray) and image.dtype in (np.uint8, np.uint16)
    if not is_picture or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)):
        raise PageImproverError("Expected a grey, BGR or BGRA array of 8 or 16 bits.")
    if min(image.shape[:2]) < SHORTEST_SIDE:
        raise PageImproverError(f"The picture is under {SHORTEST_SIDE} pixels wide or high.")
    small = Photograph.from_array(image).reduced(WORKING_LONGEST)
    pixels = cv2.convertScaleAbs(small.pixels, alpha=255 / np.iinfo(image.dtype).max)
    bgr = cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR) if pixels.ndim == 2 else pixels[..., :3]
    return Photograph(bgr, small.size)


def _read_side(name: str, direct_mask: Array, flipped_mask: Array, size: tuple[int, int]) -> Side:
    direct, flipped = find_outline(direct_mask), find_outline(flipped_mask)
    mirrored = None if flipped is None else mirror(flipped, MASK_SIZE[0])
    found = list(filter(None, (_to_rectangle(outline, size) for outline in (direct, mirrored))))
    answers = found or [whole_side(name, size)]
    return Side(answers[0], answers[-1], found=len(found) == 2)


def _to_rectangle(outline: Corners | None, size: tuple[int, int]) -> Rectangle | None:
    if outline is None:
        return None
    rectangle = Rectangle.fit(outline * size / MASK_SIZE)
    return rectangle if rectangle.is_upright_page and rectangle.lies_on(size) else None
