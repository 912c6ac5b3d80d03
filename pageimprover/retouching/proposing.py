"""A U-Net says where marks are, on a small copy. Print is then guarded at full size."""

import functools
import json
from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import numpy as np

from pageimprover import installed
from pageimprover.arrays import Array, Pixels
from pageimprover.checksums import sha256_of
from pageimprover.crops import Rectangle
from pageimprover.errors import ModelContractError
from pageimprover.network.contract import TILES
from pageimprover.network.sessions import start_session
from pageimprover.photographs import Photograph
from pageimprover.retouching.guarding import LIKELY, SURE, Guard
from pageimprover.retouching.patches import Patch

PAGE_LONGEST, SPREAD_LONGEST = 768, 1400
WEIGHTS_FILE, VETO_FILE = "marks.onnx", "veto.json"

MARK_CELLS, SPOT_CELLS, LEAST_SPOTS, GAP_CELLS = 200, 60, 4, 17


class MarkModel:
    def __init__(self, weights: bytes) -> None:
        self.digest = sha256_of(weights)
        self._session = start_session(weights)

    def propose_on(
        self, read: Callable[[int | None], Photograph], pages: Iterable[Rectangle]
    ) -> list[Patch]:
        """In a photograph's pixels. `read` decodes it at least so large, or whole."""
        small, whole = read(SPREAD_LONGEST).in_srgb(), functools.cache(lambda: read(None).in_srgb())
        patches = []
        for crop in pages:
            box = np.clip(
                [crop.corners.min(axis=0), crop.corners.max(axis=0)], 0, small.size
            ).astype(int)
            if (part := _within(small, box)).size:
                found = self.propose(part, lambda box=box: _within(whole(), box))  # type: ignore[misc]
                patches += [_on_page(patch, box[0], crop.corners) for patch in found]
        return [patch for patch in patches if patch.mask.any()]

    def propose(self, page: Pixels, in_full: Callable[[], Pixels] | None = None) -> list[Patch]:
        """`page` may be reduced if `in_full` gives it whole. Most pages never need that."""
        scale = PAGE_LONGEST / max(page.shape[:2])
        size = np.maximum(np.rint(np.multiply(page.shape[1::-1], scale)), 1).astype(int)
        small = cv2.resize(
            page, size.tolist(), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        )
        right, bottom = (-size % 32).tolist()
        padded = cv2.copyMakeBorder(small, 0, bottom, 0, right, cv2.BORDER_REPLICATE)
        logits = self._session.run(None, {TILES: padded[None]})[0][0, :, : size[1], : size[0]]
        chances = 1 / (1 + np.exp(-logits.clip(-20, 20)))
        near = cv2.dilate((chances[0] > LIKELY).view(np.uint8), np.ones((GAP_CELLS,) * 2, np.uint8))
        count, groups = cv2.connectedComponents(near)
        is_sure = (chances[0] > SURE) & (chances[1] < LIKELY)
        sizes = np.bincount(groups[is_sure], minlength=count)
        # A lone spot is not worth a person's time, but many are foxing.
        is_foxed = (sizes >= SPOT_CELLS).sum() >= LEAST_SPOTS
        found = np.flatnonzero(sizes >= (SPOT_CELLS if is_foxed else MARK_CELLS))
        if not len(found):
            return []
        guard = Guard(in_full() if in_full else page, small, chances)
        patches = (guard.patch(groups == group) for group in found)
        return [patch for patch in patches if patch.mask.any()]


def _within(photograph: Photograph, box: Array) -> Pixels:
    (left, top), (right, bottom) = np.rint(photograph.shrink({"": box})[""]).astype(int)
    return photograph.pixels[top:bottom, left:right]


def _on_page(patch: Patch, origin: Array, corners: Array) -> Patch:
    left, top = np.add(origin, (patch.left, patch.top)).tolist()
    outline = np.rint(corners - (left, top)).astype(np.int32)
    page = cv2.fillPoly(np.zeros(patch.mask.shape, np.uint8), [outline], (1,))
    return Patch(left, top, patch.mask & (page > 0), patch.whole & (page > 0))


def load(folder: Path | None = None) -> MarkModel:
    """Only weights that have passed the diacritic veto can be loaded."""
    return _load(folder or installed.fetched("marks") or installed.WEIGHTS / "marks")


@functools.lru_cache(maxsize=1)
def _load(folder: Path) -> MarkModel:
    try:
        weights, veto = (
            (folder / WEIGHTS_FILE).read_bytes(),
            json.loads((folder / VETO_FILE).read_bytes()),
        )
        checked, erased, digest = veto["diacritics"], veto["erased"], veto["sha256"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelContractError(f"{folder} is not a folder of vetted weights: {error}") from error
    if not checked or digest != sha256_of(weights):
        raise ModelContractError(
            f"The weights in {folder} have not been put to the diacritic veto."
        )
    if erased:
        raise ModelContractError(
            f"The weights in {folder} erased diacritics ({erased}), so they are vetoed."
        )
    return MarkModel(weights)
