"""The labels file: a JSON object from file name to each side's four corners."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import numpy as np

from pageimprover.arrays import Corners, Outlines
from pageimprover.crops import LEFT, RIGHT, SINGLE_SIDES, SMALLEST_SIDE_PX, SPREAD_SIDES, Rectangle
from pageimprover.errors import PageImproverError


def read_labels(path: Path, partial: bool = False) -> dict[str, Outlines]:
    """With `partial`, a spread may have only one of its sides, as a recovered one can."""
    try:
        entries = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise PageImproverError(f"{path} cannot be read as JSON: {error}") from error
    if not isinstance(entries, dict):
        raise PageImproverError(f"{path} must map each file name to its crops.")
    labels = {}
    for name, sides in entries.items():
        try:
            labels[name] = parse_outlines(sides, partial)
        except PageImproverError as error:
            raise PageImproverError(f"{path}, {name}: {error}") from error
    return labels


def parse_outlines(sides: object, partial: bool = False) -> Outlines:
    """All the sides of one photograph."""
    if isinstance(sides, dict):
        named = {str(side).strip().lower(): corners for side, corners in sides.items()}
        if set(named) in (set(SPREAD_SIDES), set(SINGLE_SIDES)) or (
            partial and set(named) in ({LEFT}, {RIGHT})
        ):
            return {side: parse_corners(side, corners) for side, corners in named.items()}
    raise PageImproverError('Give the corners of both "left" and "right", or of one "page".')


def check_on_photograph(outlines: Outlines, size: tuple[int, int]) -> None:
    crops = {side: Rectangle.fit(corners) for side, corners in outlines.items()}
    for side, crop in crops.items():
        if not crop.lies_on(size):
            raise PageImproverError(
                f'The "{side}" crop lies outside the photograph, '
                f"which is {size[0]} x {size[1]} pixels."
            )
    if {LEFT, RIGHT} <= crops.keys() and crops[LEFT].centre_x >= crops[RIGHT].centre_x:
        raise PageImproverError('The "left" crop must lie to the left of the "right" one.')


def parse_corners(side: str, value: object) -> Corners:
    try:
        corners = np.array(value, dtype=float)
    except TypeError, ValueError, OverflowError:
        corners = np.empty(0)
    if corners.shape != (4, 2) or not (np.abs(corners) < 1e7).all():
        raise PageImproverError(f'"{side}" must be four [x, y] corners in pixels.')
    if not Rectangle.fit(corners).is_upright_page:
        raise PageImproverError(
            f'The corners of "{side}" must run top left, top right, bottom right, bottom left, '
            f"at least {SMALLEST_SIDE_PX} pixels apart."
        )
    return corners


def match_files(labels: dict[str, Outlines], paths: Iterable[Path]) -> dict[Path, Outlines]:
    """Find the photograph that each label names, by its file name or the end of its path."""
    by_name = defaultdict(list)
    for path in dict.fromkeys(paths):
        by_name[_folded(path.name)[-1]].append(path)
    matched = {}
    for name, outlines in labels.items():
        parts = _folded(name)
        fitting = [
            path
            for path in by_name["".join(parts[-1:])]
            if _folded(str(path.absolute()))[-len(parts) :] == parts
        ]
        if not fitting:
            raise PageImproverError(f"The picks name {name}, which is not among the photographs.")
        # A name relative to the book's folder means the file there, not its twin in a subfolder.
        fitting.sort(key=lambda path: len(path.parts))
        if any(fitting[0].parent not in other.parent.parents for other in fitting[1:]):
            raise PageImproverError(
                f"The picks name {name}, which fits both {fitting[0]} and {fitting[1]}. "
                "Put its folder before the name."
            )
        if fitting[0] in matched:
            raise PageImproverError(f"The picks name {fitting[0]} twice.")
        matched[fitting[0]] = outlines
    return matched


def _folded(name: str) -> tuple[str, ...]:
    """Parts of a path as typed on any system, in any letter case."""
    return PurePosixPath(
        unicodedata.normalize("NFC", name).strip().casefold().replace("\\", "/")
    ).parts
