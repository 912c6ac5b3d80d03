"""Whether a finished page was cut from a photograph, and exactly where. In doubt, it was not."""

from dataclasses import dataclass

import cv2
import numpy as np

from pageimprover.arrays import Array, Corners, Pixels
from pageimprover.crops import UNIT_SQUARE, Quadrilateral, view_between
from pageimprover.cutting import cut
from pageimprover.errors import PageImproverError
from pageimprover.photographs import Photograph
from pageimprover.recovering.keypoints import PHOTOGRAPH_LONGEST, Keypoints

LEAST_INLIERS, LEAST_SPREAD, MOST_STRETCH = 14, 0.03, 0.25
LEAST_AGREEMENT, MOST_RESIDUAL_PX = 0.85, 1.0
FINE_LONGEST, CELL, RIM = 1400, 48, 8
UNLIKE_ANY = "No photograph is like it."


class RejectedError(PageImproverError):
    pass


@dataclass(frozen=True)
class Match:
    corners: Corners
    inliers: int
    agreement: float = 0.0
    residual_px: float = 0.0


def without_padding(grey: Pixels) -> Pixels:
    """Padding is flat, and ends in a step along the whole edge. A bleached margin does not."""
    borders = [_flat_border(np.rot90(grey, turns)) for turns in range(4)]
    # A page that is padded on three sides is on the fourth too, however white its paper there.
    is_framed = sum(is_step for _, is_step in borders) >= 3
    top, right, bottom, left = (rows * (is_step or is_framed) for rows, is_step in borders)
    return np.ascontiguousarray(grey[top : len(grey) - bottom, left : grey.shape[1] - right])


def _flat_border(grey: Pixels) -> tuple[int, bool]:
    """How many rows at the top are of one tone, and whether they end in a step."""
    differs = np.abs(grey[: len(grey) // 3 + 16] - np.median(grey[0]).astype(np.float32)) > 3
    shares = differs[:-16].mean(axis=1)
    if not len(shares) or shares[0] >= 0.01 or shares.max() <= 0.3:
        return 0, False
    # JPEG rings for a few rows before a step.
    first = int(np.argmax(shares >= 0.01))
    steps = np.abs(np.diff(grey[first - 1 : first + 12].astype(np.float32), axis=0)).mean(axis=1)
    edge = first + int(steps.argmax())
    inner = differs[edge + 1 : edge + 4]
    across = np.flatnonzero(inner.any(axis=0))
    is_long = len(across) > 0 and np.ptp(across) > grey.shape[1] / 2
    return edge, bool(is_long and inner[:, across[0] : across[-1]].mean() > 0.85)


def match_roughly(page: Keypoints, photograph: Keypoints, pairs: Array) -> Match:
    own, theirs = pairs
    if len(own) < LEAST_INLIERS:
        raise RejectedError(UNLIKE_ANY)
    tolerance = 2.5 * max(photograph.size.max() / PHOTOGRAPH_LONGEST, 1)
    view, is_inlier = cv2.estimateAffine2D(
        page.places[own],
        photograph.places[theirs],
        method=cv2.USAC_MAGSAC,
        ransacReprojThreshold=tolerance,
    )
    inliers = page.places[own][is_inlier.ravel() > 0] if view is not None else page.places[:0]
    if len(inliers) < LEAST_INLIERS:
        raise RejectedError(UNLIKE_ANY)
    if cv2.contourArea(cv2.convexHull(inliers)) < LEAST_SPREAD * page.size.prod():
        raise RejectedError(
            "Only a small part of it is found in a photograph, too little to fix its corners."
        )
    corners = UNIT_SQUARE * page.size @ view[:, :2].T + view[:, 2]
    longer, shorter = np.linalg.svd(view[:, :2], compute_uv=False)
    share = cv2.contourArea(corners.astype(np.float32)) / photograph.size.prod()
    if (
        np.linalg.det(view[:, :2]) <= 0
        or longer > (1 + MOST_STRETCH) * shorter
        or not 0.02 < share < 1.3
    ):
        raise RejectedError("It fits a photograph only at an impossible size or shape.")
    return Match(corners, len(inliers))


def match_closely(page: Pixels, photograph: Photograph, rough: Match) -> Match:
    """Follows small cells of ink from the page into the photograph. All of them must be there."""
    turns = _first_corner(rough.corners)
    page, corners = np.rot90(page, turns), np.roll(rough.corners, -turns, axis=0)
    size = _common_size(page, corners)
    own = _ink(cv2.resize(page, size, interpolation=cv2.INTER_AREA))
    frame = (UNIT_SQUARE * size).astype(np.float32)
    grey = Photograph(cv2.cvtColor(photograph.pixels, cv2.COLOR_BGR2GRAY), photograph.size)
    cells = _inked_cells(own)
    places = (cells + CELL / 2).astype(np.float32)
    for reach in (6, 2):
        view = view_between(frame, corners)
        seen = _ink(cut(grey, Quadrilateral.fit(corners), size, cv2.INTER_LINEAR))
        shifts, likeness = _follow(own, seen, cells, reach)
        is_found = likeness > 0.6
        if is_found.sum() < LEAST_INLIERS / 2:
            raise RejectedError(
                "It is like a photograph, but has too little ink in common with it."
            )
        start, end = places[is_found], (places + shifts)[is_found]
        fit, kept = cv2.estimateAffine2D(start, end, ransacReprojThreshold=1.0, refineIters=20)
        if fit is None:
            raise RejectedError("It is like a photograph, but its ink does not line up with it.")
        residual = float(np.median(np.linalg.norm(start @ fit[:, :2].T + fit[:, 2] - end, axis=1)))
        corners = cv2.perspectiveTransform((frame @ fit[:, :2].T + fit[:, 2])[None], view)[0]
    agreement = float(kept.sum() / len(places))
    if agreement < LEAST_AGREEMENT:
        raise RejectedError(
            f"It is like a photograph, but only {agreement:.0%} of its ink is the same."
        )
    if residual > MOST_RESIDUAL_PX:
        raise RejectedError("It is like a photograph, but its ink does not line up with it.")
    return Match(corners, rough.inliers, round(agreement, 3), round(residual, 2))


def _first_corner(corners: Corners) -> int:
    """Which is top left in the photograph, since a page may have been turned when finished."""
    across = np.roll(corners, -1, axis=0) - corners
    return int(np.argmax(across[:, 0] / np.linalg.norm(across, axis=1)))


def _common_size(page: Pixels, corners: Corners) -> tuple[int, int]:
    longest = min(
        max(page.shape), np.linalg.norm(corners[:2] - corners[1:3], axis=1).max(), FINE_LONGEST
    )
    width, height = (round(length * longest / max(page.shape)) for length in page.shape[::-1])
    return width, height


def _ink(grey: Pixels) -> Array:
    levels = grey.astype(np.float32)
    return cv2.GaussianBlur(levels, (0, 0), 1) - cv2.blur(levels, (15, 15))


def _inked_cells(ink: Array) -> Array:
    """The top left corner of each. Ruled lines alone would fit any page of the same ledger."""
    rows, columns = ((length - 2 * RIM) // CELL for length in ink.shape)
    if min(rows, columns) < 1:
        return np.zeros((0, 2), int)
    inner = ink[RIM : RIM + rows * CELL, RIM : RIM + columns * CELL]
    across, down = cv2.Sobel(inner, -1, 1, 0), cv2.Sobel(inner, -1, 0, 1)
    xx, xy, yy = (
        cv2.resize(product, (columns, rows), interpolation=cv2.INTER_AREA)
        for product in (across * across, across * down, down * down)
    )
    # The lesser eigenvalue of the gradients, which is large only where they run both ways.
    texture = xx + yy - np.hypot(xx - yy, 2 * xy)
    return np.argwhere(texture > 0.15 * np.percentile(texture, 95))[:, ::-1] * CELL + RIM


def _follow(own: Array, seen: Array, cells: Array, reach: int) -> tuple[Array, Array]:
    """For each cell: the exact shift at which it fits best, and how well."""
    scores = np.zeros((len(cells), 2 * reach + 1, 2 * reach + 1), np.float32)
    for score, (x, y) in zip(scores, cells.tolist(), strict=True):
        around = seen[y - reach : y + CELL + reach, x - reach : x + CELL + reach]
        score[:] = cv2.matchTemplate(around, own[y : y + CELL, x : x + CELL], cv2.TM_CCOEFF_NORMED)
    best = scores.reshape(len(cells), (2 * reach + 1) ** 2).argmax(axis=1)
    row, column = np.clip(np.divmod(best, 2 * reach + 1), 1, 2 * reach - 1)
    each, beside = np.arange(len(cells)), np.array([[-1], [0], [1]])
    across = column + _peak(*scores[each, row, column + beside])
    down = row + _peak(*scores[each, row + beside, column])
    return (np.column_stack([across, down]) - reach).astype(np.float32), scores[each, row, column]


def _peak(before: Array, middle: Array, after: Array) -> Array:
    return np.clip((after - before) / np.maximum(2 * (2 * middle - before - after), 1e-6), -1, 1)
