"""Cuts finished pages out of a photograph."""

import cv2
import numpy as np

from pageimprover import photographs
from pageimprover.arrays import Pixels
from pageimprover.crops import Rectangle
from pageimprover.photographs import Photograph

PAGE_QUALITY = 95
WHITE = (255, 255, 255)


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


def finished_pages(master: Photograph, crops: list[Rectangle]) -> list[bytes]:
    """Pages of one photograph as JPEG files at its own resolution."""
    return [
        photographs.encode_jpeg(cut(master, crop), PAGE_QUALITY, master.icc_profile)
        for crop in crops
    ]
