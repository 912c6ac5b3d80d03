"""The geometry model: `load().predict(bgr_array)`. On the CPU it runs without PyTorch."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from pageimprover.arrays import Array, Pixels
from pageimprover.errors import PageImproverError
from pageimprover.framing import Reread, View, closer_window
from pageimprover.limits import SHORTEST_SIDE
from pageimprover.margins import spare_print
from pageimprover.network import contract
from pageimprover.network.masks import read_masks
from pageimprover.network.sessions import CPU, start_session
from pageimprover.network.tile import Layout
from pageimprover.photographs import WORKING_LONGEST, Photograph
from pageimprover.predictions import Prediction

BUILT_IN = Path(__file__).parent / "weights" / "geometry"
MOST_CLOSER_LOOKS = 2


@dataclass(frozen=True)
class Features:
    """What the trunk makes of a view and of its mirror image. Any decoder can read it."""

    stages: list[Array]
    view: View


@dataclass(frozen=True)
class Look:
    features: Features
    leaves: Prediction
    """Where the general decoder sees the edges of the leaves."""

    @property
    def view(self) -> View:
        return self.features.view

    @property
    def proposal(self) -> Prediction:
        return spare_print(self.leaves, self.leaves, self.view)


class MaskDecoder:
    def __init__(self, graph: bytes, layout: Layout) -> None:
        self.graph, self._layout = graph, layout
        self._session = start_session(graph)

    def predict(self, features: Features) -> Prediction:
        stages = dict(zip(contract.STAGES, features.stages, strict=True))
        return read_masks(self._session.run(None, stages)[0], self._layout, features.view)


class GeometryModel:
    """Safe to share between threads. Each call uses one core."""

    run_trunk: Callable[[Array], list[Array]]

    def __init__(self, folder: Path, device: str = CPU) -> None:
        files = contract.read_verified(folder)
        self.digest, self.layout, self.device = files.digest, files.layout, device
        self.decoder = MaskDecoder(files.decoder, files.layout)
        if device == CPU:
            trunk = start_session(files.trunk)
            self.run_trunk = lambda tiles: trunk.run(contract.STAGES, {contract.TILES: tiles})
        else:
            from pageimprover.network.cuda import SharedTrunk

            self.run_trunk = SharedTrunk(files.trunk, device)

    def predict(self, image: Pixels | Photograph) -> Prediction:
        """Propose the crops of an upright photograph, such as `cv2.imread` returns."""
        if isinstance(image, Photograph):
            return self.look(image).proposal
        reread = functools.partial(_from_array, image)
        return self.look(reread(WORKING_LONGEST), reread).proposal

    def look(self, copy: Photograph, reread: Reread | None = None) -> Look:
        """Find the book in a working copy, and look closer for as long as it is small."""
        look = self.look_at(View.of(copy))
        for _ in range(MOST_CLOSER_LOOKS):
            found = [side.crop for side in look.leaves.sides.values() if side.found]
            if len(found) < len(look.leaves.sides) or not (
                window := closer_window(found, look.view)
            ):
                break
            first, look = look, self.look_at(View.of(copy, window, reread))
            if look.leaves.kind != first.leaves.kind:
                look = replace(look, leaves=replace(look.leaves, kind_doubt=0.5))
        return look

    def decoder_from(self, graph: bytes) -> MaskDecoder:
        return MaskDecoder(graph, self.layout)

    def look_at(self, view: View) -> Look:
        tile = self.layout.make_tile(view.pixels)
        features = Features(self.run_trunk(np.stack([tile, cv2.flip(tile, 1)])), view)
        return Look(features, self.decoder.predict(features))


def load(
    folder: str | os.PathLike[str] | None = None, device: str = CPU, trust_code: bool = False
) -> GeometryModel:
    """The built-in model, or the one in `folder`, checked against its contract and loaded once.

    A TorchScript model can run code, so it is loaded only with `trust_code`.
    """
    path = Path(folder or BUILT_IN).resolve()
    return _load(path, device, trust_code and (path / contract.SCRIPT_FILE).exists())


@functools.lru_cache(maxsize=4)
def _load(folder: Path, device: str, is_scripted: bool) -> GeometryModel:
    if is_scripted:
        from pageimprover.published import geometry

        return geometry.load(folder)
    return GeometryModel(folder, device)


def _from_array(image: Pixels, longest: int) -> Photograph:
    is_picture = isinstance(image, np.ndarray) and image.dtype in (np.uint8, np.uint16)
    if not is_picture or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)):
        raise PageImproverError("Expected a grey, BGR or BGRA array of 8 or 16 bits.")
    if min(image.shape[:2]) < SHORTEST_SIDE:
        raise PageImproverError(f"The picture is under {SHORTEST_SIDE} pixels wide or high.")
    small = Photograph.from_array(image).reduced(longest)
    pixels = cv2.convertScaleAbs(small.pixels, alpha=255 / np.iinfo(image.dtype).max)
    bgr = cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR) if pixels.ndim == 2 else pixels[..., :3]
    return Photograph(bgr, small.size)
