"""From a page mask to the four corners of the page."""

import cv2
import numpy as np

from pageimprover.arrays import Array, Corners
from pageimprover.crops import FRAME_HEIGHT, FRAME_WIDTH, UNIT_SQUARE, view_between

SMALLEST_REGION = 0.004
CORNER_TRIM = 0.07

# To measure its blur, a mask is straightened into cells of this size, with a rim around the page.
_STEP_PX, _RIM = 20, 5
_PAGE = np.array([FRAME_WIDTH, FRAME_HEIGHT]) // _STEP_PX
_INWARDS_PX = (np.arange(-_RIM, _RIM) + 0.5) * _STEP_PX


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


def edge_blur(probability: Array, outline: Corners) -> float:
    """Twice the standard deviation of the least sure corner, in finishing-frame pixels."""
    view = view_between(outline - 0.5, UNIT_SQUARE * _PAGE + _RIM - 0.5)
    page = cv2.warpPerspective(probability, view, (_PAGE + 2 * _RIM).tolist())
    across, down = (max(_variance(each), _variance(each[:, ::-1])) for each in (page, page.T))
    return 2 * (across + down) ** 0.5


def _variance(page: Array) -> float:
    """Of the first edge. Each half counts apart, since one wrong corner spoils a crop."""
    ends = _RIM + len(page) // 11
    wrong = np.abs(page[ends:-ends, : 2 * _RIM] - (_INWARDS_PX > 0))
    # Even a sure edge is blurred by the cells that it passes through.
    weights = 2 * _STEP_PX * np.abs(_INWARDS_PX) * (np.abs(_INWARDS_PX) > _STEP_PX)
    return max(float(half.mean(axis=0) @ weights) for half in np.array_split(wrong, 2))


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
