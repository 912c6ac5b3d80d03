"""SIFT keypoints of a picture, and an index that says which photographs share a page's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from pageimprover.arrays import Array, Pixels

PHOTOGRAPH_LONGEST, PAGE_LONGEST = 720, 440
PHOTOGRAPH_POINTS, PAGE_POINTS = 2400, 700
CANDIDATES = 6

_DIMENSIONS, _NEIGHBOURS, _KD_FOREST, _LEAST_WEIGHT = 40, 4, 1, 0.15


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

    def paired_with(self, other: Self) -> Array:
        """Own and other indices, by comparing each with each: surer than the index, and slower."""
        if len(other.places) < 2:
            return np.zeros((2, 0), int)
        nearest = cv2.BFMatcher().knnMatch(
            self.descriptors.astype(np.float32), other.descriptors.astype(np.float32), 2
        )
        clear = [(a.queryIdx, a.trainIdx) for a, b in nearest if a.distance < 0.8 * b.distance]
        return np.array(clear, int).reshape(-1, 2).T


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

    def candidates(self, page: Keypoints) -> dict[int, Array]:
        """The likeliest photographs first, each with the pairs of keypoints that speak for it."""
        if not self._forest:
            return {}
        nearest, distances = self._forest.knnSearch(
            self._reduced(page), _NEIGHBOURS, params={"checks": 40}
        )
        # A keypoint that many photographs share, as a ruled line is, has almost no vote.
        weights = 1 - distances[:, :-1] / np.maximum(distances[:, -1:], 1e-6)
        found = np.asarray(nearest[:, :-1], int)
        owners = self._owners[found]
        votes = np.bincount(owners.ravel(), weights.ravel() ** 2)
        pairs = {}
        for owner in np.argsort(-votes, kind="stable")[:CANDIDATES].tolist():
            own, rank = np.nonzero((owners == owner) & (weights > _LEAST_WEIGHT))
            pairs[owner] = np.array([own, found[own, rank] - self._owners.searchsorted(owner)])
        return pairs

    def _reduced(self, keypoints: Keypoints) -> Array:
        return np.einsum("pi,io->po", np.sqrt(keypoints.descriptors, dtype=np.float32), self._axes)
