"""Untouched pages beside the masks that operators made, as `train marks` reads them."""

from collections.abc import Iterator

import cv2
import numpy as np

from pageimprover.crops import fit_crop
from pageimprover.cutting import cut
from pageimprover.formats.volume import Entry, Package, Volume
from pageimprover.photographs import Photograph
from pageimprover.retouching.labels import KEEP, LABEL_SUFFIX
from pageimprover.retouching.patches import KEPT, decode_png, encode_png


def package(volume: Volume) -> Package:
    return {f"{volume.stem}.zip": _members(volume)}


def _members(volume: Volume) -> Iterator[Entry]:
    for leaf in volume.leaves:
        labels = np.zeros((leaf.facts.height, leaf.facts.width), np.uint8)
        if mask := volume.masks.get(leaf.origin["mask"]):
            layer = Photograph.from_array(decode_png(volume.read(mask.name))).turned(
                leaf.origin["turn"]
            )
            # Inverted, since `cut` paints what lies off the photograph white.
            inverted = Photograph.from_array(~layer.pixels)
            labels = ~cut(
                inverted,
                fit_crop(leaf.origin["corners"], volume.provenance["perspective"]),
                method=cv2.INTER_NEAREST,
            )
            labels[labels == KEPT] = KEEP
        yield volume.name_of(leaf), leaf.file
        yield volume.name_of(leaf, LABEL_SUFFIX), encode_png(labels)
