"""Folders of rendered photographs whose true crops are known."""

from pathlib import Path

import cv2
import numpy as np

from pageimprover import photographs
from pageimprover.crops import UNIT_SQUARE, Rectangle, mirror
from pageimprover.cutting import cut
from pageimprover.photographs import encode_jpeg
from pageimprover.rendering.sample import sample_book

Labels = dict[str, dict[str, list[list[float]]]]


def write_book(folder: Path, spreads: int, leaf_height: int = 600) -> Labels:
    """A cover and then the spreads, as 1.jpg, 2.jpg and so on."""
    folder.mkdir(parents=True, exist_ok=True)
    labels = {}
    for number, (pixels, outlines) in enumerate(sample_book(spreads, leaf_height), 1):
        (folder / f"{number}.jpg").write_bytes(encode_jpeg(pixels))
        labels[f"{number}.jpg"] = {side: corners.tolist() for side, corners in outlines.items()}
    return labels


def in_house_style(labels: Labels) -> Labels:
    """Well inside the leaf, and more so at its fore-edge and foot."""
    kept = UNIT_SQUARE * (0.925, 0.93) + (0.025, 0.025)
    return {
        name: {
            side: Rectangle.fit(c).from_unit(mirror(kept, 1) if side == "left" else kept).tolist()
            for side, c in sides.items()
        }
        for name, sides in labels.items()
    }


def write_finished(
    folder: Path, labels: Labels, out: Path, rng: np.random.Generator
) -> dict[str, tuple[str, str]]:
    """Pages as an archive leaves them: resized, toned, and some grey, retouched or padded.

    Gives each one's photograph and side, by its random name.
    """
    out.mkdir(parents=True, exist_ok=True)
    origins = {}
    for name, sides in labels.items():
        photograph = photographs.read(folder / name)
        for side, corners in sides.items():
            crop, scale = Rectangle.fit(corners), rng.uniform(0.7, 1.6)
            page = cut(photograph, crop, (round(crop.width * scale), round(crop.height * scale)))
            tones = np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.4) * rng.uniform(
                230, 270
            ) + rng.uniform(-15, 10)
            page = cv2.LUT(page, tones.clip(0, 255).astype(np.uint8))
            if rng.random() < 0.3:
                spot = (rng.uniform(0.2, 0.8, 2) * page.shape[1::-1]).astype(int).tolist()
                cv2.circle(
                    page, spot, len(page) // 16, np.percentile(page, 75, axis=(0, 1)).tolist(), -1
                )
            if rng.random() < 0.3:
                top, foot, left, right = rng.integers(8, 80, 4).tolist()
                page = cv2.copyMakeBorder(
                    page, top, foot, left, right, cv2.BORDER_CONSTANT, value=(255,) * 3
                )
            page = cv2.cvtColor(page, cv2.COLOR_BGR2GRAY) if rng.random() < 0.4 else page
            origins[page_name := f"{rng.bytes(4).hex()}.jpg"] = (name, side)
            (out / page_name).write_bytes(encode_jpeg(page, 88))
    return origins
