"""Spoils real photographs one at a time, and counts how often the capture checks notice.

python -m benchmarks.bad_captures BOOK_FOLDER...
"""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.saving import save
from pageimprover import captures, model, photographs
from pageimprover.arrays import Array, Pixels
from pageimprover.folders import list_folder

rng = np.random.default_rng(0)


def shoot_again(pixels: Pixels) -> Pixels:
    moved: Array = cv2.getRotationMatrix2D((350, 250), rng.normal(0, 0.7), 1)
    moved[:, 2] += rng.normal(0, 5, 2)
    again = cv2.warpAffine(pixels, moved, pixels.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    noisy = again * rng.uniform(0.93, 1.05) + rng.normal(0, 2, pixels.shape)
    return noisy.clip(0, 255).astype(np.uint8)


SPOILERS: dict[str, Callable[[Pixels], Pixels]] = {
    captures.BLURRED: lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 1.5),
    captures.DARK: lambda pixels: pixels // 2,
    captures.BLOWN: lambda pixels: cv2.convertScaleAbs(pixels, alpha=1.8),
    captures.SHOT_TWICE: shoot_again,
}


def measure(pixels: Pixels) -> captures.Capture:
    copy = photographs.Photograph.from_array(pixels)
    return captures.Capture.measure(copy, list(model.load().look(copy).leaves.crops.values()))


@click.command()
@click.argument("books", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(books: tuple[Path, ...]) -> None:
    counts: Counter[str] = Counter()
    for folder in books:
        names = list_folder(folder).photographs
        shots = [photographs.read_working_copy(folder / name).pixels for name in names]
        sound = [measure(pixels) for pixels in shots]
        counts.update({"photographs": len(shots), "false alarms": len([*captures.faults(sound)])})
        for index, pixels in enumerate(shots):
            for fault, spoil in SPOILERS.items():
                at = index + (fault == captures.SHOT_TWICE)
                book = [*sound[:at], measure(spoil(pixels)), *sound[index + 1 :]]
                counts[fault] += any(found[:2] == (at, fault) for found in captures.faults(book))
    save("bad_captures", **counts)


if __name__ == "__main__":
    main()
