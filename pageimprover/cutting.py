"""Cuts finished pages out of a photograph."""

import cv2
import numpy as np

from pageimprover import photographs
from pageimprover.arrays import Pixels
from pageimprover.crops import Rectangle
from pageimprover.errors import PageImproverError
from pageimprover.ordering import in_reading_order
from pageimprover.photographs import Photograph, Source

PAGE_QUALITY = 95
WHITE = (255, 255, 255)


def check_crop(crop: Rectangle, size: tuple[int, int]) -> None:
    """A crop may overhang its photograph, as a turned one does, but must be a crop of it."""
    on_photograph = 0 <= crop.centre_x <= size[0] and 0 <= crop.centre_y <= size[1]
    overhang = np.abs(crop.corners / size - 0.5).max() - 0.5
    if not on_photograph or overhang > 0.25:
        raise PageImproverError(
            f"The crop lies outside the photograph, which is {size[0]} x {size[1]} pixels."
        )


def cut(photograph: Photograph, crop: Rectangle) -> Pixels:
    """Straighten one page with a single resampling. Whatever lies off the photograph is white."""
    scale = np.divide(photograph.pixels.shape[1::-1], photograph.size)
    width, height = np.maximum(np.rint(scale * (crop.width, crop.height)), 1).astype(int).tolist()
    steps = crop.axes.T * scale[:, None] / scale
    # Starting on a pixel's centre makes a level crop an exact copy.
    origin = np.rint(crop.corners[0] * scale + steps.sum(axis=1) / 2 - 0.5)
    return cv2.warpAffine(
        photograph.pixels,
        np.column_stack([steps, origin]),
        (width, height),
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderValue=WHITE,
    )


def finished_pages(source: Source, crops: dict[str, Rectangle], direction: str) -> list[bytes]:
    """One photograph's pages as JPEG files at native resolution, in reading order."""
    master = photographs.read(source)
    return [
        photographs.encode_jpeg(cut(master, crops[side]), PAGE_QUALITY, master.icc_profile)
        for side in in_reading_order(crops, direction)
    ]
