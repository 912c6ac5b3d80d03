"""Folders of rendered photographs whose true crops are known."""

from pathlib import Path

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
