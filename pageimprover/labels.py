"""The labels file: a JSON object from file name to each side's four corners."""

import json
from pathlib import Path

import numpy as np

from pageimprover.arrays import Corners, Outlines
from pageimprover.crops import SINGLE_SIDES, SPREAD_SIDES, Rectangle
from pageimprover.errors import PageImproverError

SMALLEST_SIDE_PX = 8


def read_labels(path: Path) -> dict[str, Outlines]:
    try:
        entries = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise PageImproverError(f"{path} cannot be read as JSON: {error}") from error
    if not isinstance(entries, dict):
        raise PageImproverError(f"{path} must map each file name to its crops.")
    labels = {}
    for name, sides in entries.items():
        try:
            labels[name] = parse_outlines(sides)
        except PageImproverError as error:
            raise PageImproverError(f"{path}, {name}: {error}") from error
    return labels


def parse_outlines(sides: object) -> Outlines:
    if isinstance(sides, dict) and sides:
        named = {str(side).strip().lower(): corners for side, corners in sides.items()}
        if named.keys() <= set(SPREAD_SIDES) or named.keys() == set(SINGLE_SIDES):
            return {side: _parse_corners(side, corners) for side, corners in named.items()}
    raise PageImproverError('Give the corners of "left" and "right", or of one "page".')


def _parse_corners(side: str, value: object) -> Corners:
    try:
        corners = np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        corners = np.empty(0)
    if corners.shape != (4, 2) or not (np.abs(corners) < 1e7).all():
        raise PageImproverError(f'"{side}" must be four [x, y] corners in pixels.')
    rectangle = Rectangle.fit(corners)
    if min(rectangle.width, rectangle.height) < SMALLEST_SIDE_PX or abs(rectangle.angle) > 0.8:
        raise PageImproverError(
            f'The corners of "{side}" must run top left, top right, bottom right, bottom left, '
            f"at least {SMALLEST_SIDE_PX} pixels apart."
        )
    return corners
