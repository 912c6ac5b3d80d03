"""A rendered book: one binding on one rig, photographed as often as needed."""

import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Outlines, Pixels
from pageimprover.rendering import binding, camera
from pageimprover.rendering.leaves import Print


class RenderedBook:
    def __init__(self, seed: int, leaf_height: int) -> None:
        self._seed = seed
        self._binding = binding.choose_binding(np.random.default_rng([seed, 0]), leaf_height)

    def spread(
        self, pages: tuple[Print, Print], progress: float, shot: Generator
    ) -> tuple[Pixels, Outlines]:
        flat = binding.open_book(self._binding, pages, progress, shot)
        return self._photograph(flat, pages[0], shot)

    def leaf(self, page: Print, shot: Generator) -> tuple[Pixels, Outlines]:
        return self._photograph(binding.single_leaf(self._binding, page, shot), page, shot)

    def cover(self, label: Print, shot: Generator) -> tuple[Pixels, Outlines]:
        return self._photograph(binding.closed_book(self._binding, label, shot), label, shot)

    def _photograph(
        self, flat: binding.FlatBook, stray: Print, shot: Generator
    ) -> tuple[Pixels, Outlines]:
        rig = np.random.default_rng([self._seed, 1])
        return camera.photograph(flat, self._binding, stray.scan, rig, shot)
