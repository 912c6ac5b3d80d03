"""Crop mathematics, and the pass@80 measure in the finishing frame."""

import cmath
from dataclasses import asdict, dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from pageimprover.arrays import Array, Corners, Outlines

LEFT, RIGHT, PAGE = "left", "right", "page"
SPREAD_SIDES, SINGLE_SIDES = (LEFT, RIGHT), (PAGE,)
SIDES = (*SPREAD_SIDES, *SINGLE_SIDES)
FACING = {LEFT: RIGHT, RIGHT: LEFT, PAGE: PAGE}

FRAME_WIDTH, FRAME_HEIGHT = 2048, 2897
PASS_PX = 80
SMALLEST_SIDE_PX = 8

UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])

Skew = tuple[float, ...]
"""How far each corner lies from a rectangle's, across and down in turn, as shares of its sides."""
NO_SKEW: Skew = (0.0,) * 8
MOST_SKEW = 0.2


@dataclass(frozen=True)
class Rectangle:
    """A rotated rectangle. The angle is in radians, clockwise on the screen."""

    centre_x: float
    centre_y: float
    width: float
    height: float
    angle: float = 0.0

    @classmethod
    def fit(cls, corners: ArrayLike) -> Self:
        """The rectangle that best fits four corners."""
        tl, tr, br, bl = (complex(x, y) for x, y in np.asarray(corners, dtype=float))
        across, down = (tr + br - tl - bl) / 2, (bl + br - tl - tr) / 2
        # A long edge says more about the angle than a short one.
        angle = cmath.phase(across * abs(across) + down * abs(down) / 1j)
        upright, centre = cmath.rect(1, -angle), (tl + tr + br + bl) / 4
        return cls(centre.real, centre.imag, (across * upright).real, (down * upright).imag, angle)

    @property
    def axes(self) -> Corners:
        """Rows are the unit vectors along the width and down the height."""
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    @property
    def corners(self) -> Corners:
        return self.from_unit(UNIT_SQUARE)

    @property
    def is_upright_page(self) -> bool:
        return min(self.width, self.height) >= SMALLEST_SIDE_PX and abs(self.angle) <= np.pi / 4

    def lies_on(self, size: tuple[int, int]) -> bool:
        """A crop may overhang its photograph, as a turned one does, but not by much."""
        from_middle = self.corners / size - 0.5
        return bool(
            np.abs(from_middle.mean(axis=0)).max() <= 0.5 and np.abs(from_middle).max() <= 0.75
        )

    def from_unit(self, points: Corners) -> Corners:
        """Map points from the page's own unit square to the photograph."""
        scaled = (points - 0.5) * (self.width, self.height)
        return scaled @ self.axes + (self.centre_x, self.centre_y)

    def to_unit(self, points: Corners) -> Corners:
        upright = (points - (self.centre_x, self.centre_y)) @ self.axes.T
        return upright / (self.width, self.height) + 0.5

    def as_list(self) -> list[list[float]]:
        return self.corners.round(2).tolist()


@dataclass(frozen=True)
class Quadrilateral(Rectangle):
    """A rectangle seen in perspective. The inherited fields give the one that fits it best."""

    skew: Skew = NO_SKEW

    @classmethod
    def fit(cls, corners: ArrayLike) -> Self:
        plain = Rectangle.fit(corners)
        shifts = plain.to_unit(np.asarray(corners, dtype=float)) - UNIT_SQUARE
        return cls(**asdict(plain), skew=tuple(shifts.ravel().tolist()))

    @property
    def is_upright_page(self) -> bool:
        # Within this, the outline cannot cross itself or cave in.
        return super().is_upright_page and max(map(abs, self.skew)) <= MOST_SKEW

    def from_unit(self, points: Corners) -> Corners:
        return super().from_unit(_project(points, self._view))

    def to_unit(self, points: Corners) -> Corners:
        return _project(super().to_unit(points), np.linalg.inv(self._view))

    @property
    def _view(self) -> Array:
        skewed = UNIT_SQUARE + np.reshape(self.skew, (4, 2))
        return view_between(UNIT_SQUARE, skewed)


def fit_crop(corners: ArrayLike, perspective: bool) -> Rectangle:
    return (Quadrilateral if perspective else Rectangle).fit(corners)


def view_between(start: Corners, end: Corners) -> Array:
    """The homography that takes one outline to another."""
    return cv2.getPerspectiveTransform(start.astype(np.float32), end.astype(np.float32))


def _project(points: Corners, view: Array) -> Corners:
    return cv2.perspectiveTransform(points.reshape(1, -1, 2), view).reshape(points.shape)


def whole_side(side: str, size: tuple[int, int]) -> Rectangle:
    """Where a person starts from when no page is found: nothing of the photograph is cut away."""
    width, height = size
    centre, share = {LEFT: (0.25, 0.5), RIGHT: (0.75, 0.5), PAGE: (0.5, 1.0)}[side]
    return Rectangle(width * centre, height / 2, width * share, height)


def frame_distance_px(unit_shifts: Corners) -> float:
    """The largest of some shifts in a page's unit square, in finishing-frame pixels."""
    return float(np.linalg.norm(unit_shifts * (FRAME_WIDTH, FRAME_HEIGHT), axis=1).max())


def worst_corner_px(reference: Rectangle, other: Rectangle) -> float:
    """How far `other` strays when `reference` fills the finishing frame."""
    return frame_distance_px(reference.to_unit(other.corners) - UNIT_SQUARE)


def passes(reference: Rectangle, other: Rectangle) -> bool:
    return worst_corner_px(reference, other) <= PASS_PX


def mirror(corners: Corners, width: float) -> Corners:
    """The same outline in a picture flipped left to right, again starting at the top left."""
    return corners[[1, 0, 3, 2]] * (-1, 1) + (width, 0)


def turn_outlines(outlines: Outlines, size: tuple[int, int], start: int, end: int) -> Outlines:
    """Follow a photograph of `size` from one number of quarter turns clockwise to another."""
    for _ in range((end - start) % 4):
        outlines = {
            side: np.roll(corners[:, ::-1] * (-1, 1) + (size[1], 0), 1, axis=0)
            for side, corners in outlines.items()
        }
        size = size[::-1]
    return {side_after_turn(side, start, end): corners for side, corners in outlines.items()}


def side_after_turn(side: str, start: int, end: int) -> str:
    """Any half turn swaps left and right, and four quarter turns bring them back."""
    return side if start % 4 // 2 == end % 4 // 2 else FACING[side]


def mirror_outlines(outlines: Outlines, width: float) -> Outlines:
    return {FACING[side]: mirror(corners, width) for side, corners in outlines.items()}
