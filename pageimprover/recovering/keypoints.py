"""SIFT keypoints of a picture, and an index that says which photographs share a page's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from pageimprover.arrays import Array, Pixels

PHOTOGRAPH_LONGEST, PAGE_LONGEST = 1100, 640
PHOTOGRAPH_POINTS, PAGE_POINTS = 2400, 700
CANDIDATES = 3

_DIMENSIONS, _NEIGHBOURS, _KD_FOREST = 40, 4, 1


@dataclass(frozen=True)
class Keypoints:
    places: Array
    """In the whole picture's pixels."""
    descriptors: Array
    size: Array

    @classmethod
    def of(cls, grey: Pixels, size: tuple[int, int], longest: int, most: int) -> Self:
        scale = min(longest / max(grey.shape), 1)
        small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        # Toning changes how strong each keypoint is, and so which are kept. This evens that out.
        even = cv2.createCLAHE(2.5, (6, 6)).apply(small)
        found, descriptors = cv2.SIFT.create(most, contrastThreshold=0.03).detectAndCompute(
            even, None
        )
        places = (
            (np.array([point.pt for point in found]).reshape(-1, 2) + 0.25)
            * size
            / small.shape[::-1]
        )
        kept = np.zeros((0, 128)) if descriptors is None else descriptors
        return cls(places.astype(np.float32), kept.astype(np.uint8), np.array(size))


class Index:
    """Asking it takes about as long for a thousand photographs as for ten."""

    def __init__(self, photographs: Sequence[Keypoints]) -> None:
        self._owners = np.repeat(
            np.arange(len(photographs)), [len(each.places) for each in photographs]
        )
        self._forest = None
        if len(self._owners) > _DIMENSIONS:
            step = 1 + len(self._owners) // 50_000
            sample = np.sqrt(
                np.vstack([each.descriptors[::step] for each in photographs]), dtype=np.float32
            )
            self._axes = np.linalg.eigh(np.cov(sample.T))[1][:, -_DIMENSIONS:].astype(np.float32)
            self._points = np.vstack([self._reduced(each) for each in photographs])
            cv2.setRNGSeed(0)
            self._forest = cv2.flann.Index(self._points, {"algorithm": _KD_FOREST, "trees": 2})

    def candidates(self, page: Keypoints) -> list[int]:
        """A keypoint that many photographs share, as a ruled line is, has almost no vote."""
        if not self._forest:
            return []
        found, distances = self._forest.knnSearch(
            self._reduced(page), _NEIGHBOURS, params={"checks": 96}
        )
        weights = 1 - distances[:, :-1] / np.maximum(distances[:, -1:], 1e-6)
        votes = np.bincount(self._owners[found[:, :-1].astype(int)].ravel(), weights.ravel() ** 2)
        return np.argsort(-votes, kind="stable")[:CANDIDATES].tolist()

    def _reduced(self, keypoints: Keypoints) -> Array:
        return np.einsum("pi,io->po", np.sqrt(keypoints.descriptors, dtype=np.float32), self._axes)
