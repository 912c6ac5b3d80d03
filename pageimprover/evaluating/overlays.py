"""Draws crops on their photographs, for people to look at."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from pageimprover import photographs, pipeline
from pageimprover.arrays import Corners

GREEN, RED = (60, 200, 0), (40, 40, 255)
LONGEST = 1200


def overlay(path: Path, outlines: Iterable[tuple[Corners, tuple[int, int, int]]]) -> bytes:
    """A JPEG."""
    file, frame = pipeline.locate(path)
    copy = photographs.read(file, LONGEST, frame).reduced(LONGEST).in_srgb()
    pixels, scale = copy.pixels.copy(), copy.pixels.shape[1] / copy.size[0]
    for corners, colour in outlines:
        points = np.rint(corners * scale).astype(np.int32)
        cv2.polylines(pixels, [points], True, colour, 1, cv2.LINE_AA)
    return photographs.encode_jpeg(pixels)
