"""Moves a picture and its outlines together, for training and for calibration."""

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Outlines, Pixels
from pageimprover.crops import UNIT_SQUARE, mirror_outlines


def jitter(
    pixels: Pixels, outlines: Outlines, strength: float, rng: Generator
) -> tuple[Pixels, Outlines]:
    """Reframe, turn and relight a picture. Strength 1 is about what one rig varies by."""
    size = np.array(pixels.shape[1::-1])
    frame = UNIT_SQUARE * size
    turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 0.7 * strength), 1)[:, :2]
    moved = (frame - size / 2) @ turn + size / 2 + rng.normal(0, 0.002 * strength, (4, 2)) * size
    turned = cv2.getPerspectiveTransform(frame.astype(np.float32), moved.astype(np.float32))

    # The new frame may cut into the surround, but hardly into the pages.
    pages = cv2.perspectiveTransform(np.vstack(list(outlines.values()))[None], turned)[0]
    slack = 0.005 * size
    start = np.minimum(rng.normal(0, 0.025 * strength, 2) * size, pages.min(axis=0) + slack)
    end = np.maximum(rng.normal(1, 0.025 * strength, 2) * size, pages.max(axis=0) - slack)
    scale = size / (end - start)
    view = np.vstack([np.column_stack([np.diag(scale), -start * scale]), (0, 0, 1)]) @ turned

    to_centres = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    warp = np.linalg.inv(to_centres) @ view @ to_centres
    warped = cv2.warpPerspective(pixels, warp, size.tolist(), borderMode=cv2.BORDER_REPLICATE)
    gains = rng.normal(1, 0.04 * strength) + rng.normal(0, 0.012 * strength, 3)
    return cv2.transform(warped, np.diag(gains)), {
        side: cv2.perspectiveTransform(corners[None], view)[0] for side, corners in outlines.items()
    }


def flip(pixels: Pixels, outlines: Outlines) -> tuple[Pixels, Outlines]:
    return cv2.flip(pixels, 1), mirror_outlines(outlines, pixels.shape[1])
