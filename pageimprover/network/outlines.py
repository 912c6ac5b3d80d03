"""From a page mask to the four corners of the page."""

import itertools

import cv2
import numpy as np

from pageimprover.arrays import Array, Corners

SMALLEST_REGION = 0.004
CORNER_TRIM = 0.07
# The doubt that a sure edge shows, on average, by passing through a cell.
CRISP_EDGE = 2 / 3


def find_outline(probability: Array) -> Corners | None:
    """Fit a line to each edge of the largest region, and return where the lines meet."""
    # The border of zeros gives a page that runs off the photograph an edge there.
    padded = np.pad(probability, 1)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((padded > 0.5).view(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA]
    if not len(areas) or areas.max() < SMALLEST_REGION * probability.size:
        return None
    region = labels == areas.argmax() + 1
    tl, tr, br, bl = _extreme_cells(region)
    if min(tr[0] - tl[0], br[0] - bl[0], bl[1] - tl[1], br[1] - tr[1]) < 4:
        return None
    left = _fit_line(_crossings(padded, region, tl[1], bl[1], from_end=False))
    right = _fit_line(_crossings(padded, region, tr[1], br[1], from_end=True))
    top = _fit_line(_crossings(padded.T, region.T, tl[0], tr[0], from_end=False)[:, ::-1])
    bottom = _fit_line(_crossings(padded.T, region.T, bl[0], br[0], from_end=True)[:, ::-1])
    meetings = np.cross([top, top, bottom, bottom], [left, right, right, left])
    # Lines that meet at under 30 degrees are not the corner of a page.
    if np.abs(meetings[:, 2]).min() < 0.5:
        return None
    return meetings[:, :2] / meetings[:, 2:] - 0.5


def edge_blur(probability: Array, outline: Corners) -> Array:
    """How wide the mask's doubt is at the worst edge, across and down, as shares of the page."""
    doubt = 4 * probability * (1 - probability)
    left, top = outline[[0, 3], 0].mean(), outline[:2, 1].mean()
    right, bottom = outline[1:3, 0].mean(), outline[2:, 1].mean()
    across = _widest(doubt, (left, right), (top, bottom))
    return np.array([across, _widest(doubt.T, (top, bottom), (left, right))])


def _widest(doubt: Array, edges: tuple[float, float], ends: tuple[float, float]) -> float:
    """Each half of an edge counts apart, since one wrong corner is enough to spoil a crop."""
    reach = (edges[1] - edges[0]) / 2
    rows = np.interp([0.08, 0.5, 0.92], (0, 1), ends).clip(0, len(doubt) - 1).astype(int)
    cells = max(
        doubt[first : last + 1, max(int(edge - reach), 0) : int(edge + reach)].sum(axis=1).mean()
        for edge in edges
        for first, last in itertools.pairwise(rows)
    )
    return float(max(cells - CRISP_EDGE, 0) / max(2 * reach, 1))


def _extreme_cells(region: Array) -> Array:
    y, x = np.nonzero(region)
    indices = [(x + y).argmin(), (x - y).argmax(), (x + y).argmax(), (x - y).argmin()]
    return np.column_stack([x[indices], y[indices]])


def _crossings(probability: Array, region: Array, first: int, last: int, from_end: bool) -> Array:
    """Where each row between two corners enters the region, to a fraction of a cell."""
    trim = round((last - first) * CORNER_TRIM)
    rows = np.arange(first + trim, last - trim + 1)
    if from_end:
        columns, outwards = region.shape[1] - 1 - region[rows, ::-1].argmax(axis=1), 1
    else:
        columns, outwards = region[rows].argmax(axis=1), -1
    # The masks give the share of a cell that is page, so the two cells at an edge add up to it.
    reach = probability[rows, columns] + probability[rows, columns + outwards] - 0.5
    return np.column_stack([columns + outwards * reach, rows])


def _fit_line(points: Array) -> Array:
    """Homogeneous coefficients of a line that a thumb or a torn corner does not pull aside."""
    fitted = cv2.fitLine(points.astype(np.float32), cv2.DIST_HUBER, 0.6, 0.01, 0.01)
    dx, dy, x, y = fitted.ravel().tolist()
    return np.array([dy, -dx, dx * y - dy * x])
