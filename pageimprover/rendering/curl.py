"""The shape of an open book in depth, and what a lens above it sees of that."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Corners
from pageimprover.crops import LEFT, PAGE, RIGHT
from pageimprover.rendering.binding import FlatBook
from pageimprover.rendering.paint import chance


@dataclass(frozen=True)
class Curl:
    """For each column of the flat book: where it is seen, how much larger, and how it leans."""

    seen_x: Array
    scale: Array
    slope: Array
    centre_y: float

    @classmethod
    def choose(cls, flat: FlatBook, is_pressed: bool, rig: Generator, shot: Generator) -> Self:
        height, width = flat.alpha.shape
        steepest = rig.uniform(0, 1) ** (2 if is_pressed else 1) * 1.25
        reach = rig.uniform(0.03, 0.14 if is_pressed else 0.3)
        cradle = rig.uniform(0.05, 0.4) * chance(rig, 0.2)
        lens_height = height * rig.uniform(*((2.5, 7) if is_pressed else (1.2, 3)))
        lens = rig.normal(0.5, (0.04, 0.15)) * (width, height)
        page = flat.outlines[PAGE if PAGE in flat.outlines else RIGHT]
        gutter = 0 if PAGE in flat.outlines else round(page[0, 0])
        leaf_width = np.ptp(flat.outlines.get(LEFT, page)[:, 0])
        columns = np.arange(width + 1)
        slope = np.zeros(width + 1)
        for half, outwards in ((columns < gutter, -1), (columns >= gutter, 1)):
            out = np.abs(columns[half] - gutter) / leaf_width
            rise = np.exp(-out / reach) - reach * out * shot.uniform(0.3, 2.2)
            lean = steepest * shot.uniform(0.6, 1) * rise + cradle * shot.uniform(0.7, 1.2)
            slope[half] = outwards * np.minimum(lean, 1.15) * (PAGE not in flat.outlines)
        x, depth = np.cumsum(np.cos(slope)), np.cumsum(np.sin(slope))
        scale = lens_height / (lens_height - (depth - depth.mean()))
        seen_x = width / 2 + (x - x[-1] / 2 + width / 2 - lens[0]) * scale + lens[0] - width / 2
        return cls(np.maximum.accumulate(seen_x), scale, slope, lens[1])

    def outline(self, corners: Corners) -> Corners:
        """The straight edges that best follow a curled leaf."""
        columns, along = np.arange(len(self.seen_x)), np.linspace(0, 1, 24)
        seen = corners.copy()
        seen[:, 0] = np.interp(corners[:, 0], columns, self.seen_x)
        for ends in ([0, 1], [3, 2]):
            seen_x = np.interp(along, (0, 1), seen[ends, 0])
            scale = np.interp(seen_x, self.seen_x, self.scale)
            y = self.centre_y + (np.interp(along, (0, 1), corners[ends, 1]) - self.centre_y) * scale
            seen[ends, 1] = np.polyval(np.polyfit(seen_x, y, 1), seen[ends, 0])
        return seen

    def flatten(self, x: Array, y: Array) -> tuple[Array, Array]:
        """From where points are seen back to the flat book. Those beside it land beside it."""
        across = np.interp(x, self.seen_x, np.arange(len(self.seen_x)), -2, len(self.seen_x) + 2)
        scale = self.scale[np.clip(across, 0, len(self.scale) - 1).astype(np.int32)]
        down = (y - self.centre_y) / scale + self.centre_y
        return across.astype(np.float32), down.astype(np.float32)

    def light(self, rng: Generator) -> Array:
        """The brightness of each column under a lamp to one side, with glare on glossy paper."""
        lamp, diffuse = rng.normal(0, 0.35), rng.uniform(0.4, 1)
        facing = np.cos(self.slope[:-1] - lamp) / np.cos(lamp)
        gloss = rng.uniform(0.1, 0.45) * chance(rng, 0.15)
        glare = gloss * np.exp(-(((self.slope[:-1] - rng.uniform(-0.5, 0.5)) / 0.08) ** 2))
        return diffuse + (1 - diffuse) * np.maximum(facing, 0) + glare
