"""Writes the cohorts that `pageimprover evaluate` is run on, besides the real one.

python -m benchmarks.cohorts DATA OUT

`hard` and `tuning` are rendered books that differ only in their seeds. The routing's limits are
set on `tuning`. Their print comes from pages that the geometry model was not trained on.
"""

import json
from pathlib import Path

import click
import numpy as np

from pageimprover import photographs
from pageimprover.arrays import Outlines, Pixels
from pageimprover.evaluating.trials import LabelledBook
from pageimprover.parallel import map_in_order
from pageimprover.rendering.book import RenderedBook
from pageimprover.rendering.leaves import Print
from pageimprover.rendering.spoiling import degrade, paste_small

LEAF_HEIGHT = 460
COHORTS = {"hard": (10_000, 50), "tuning": (20_000, 50), "urdu": (30_000, 8)}
"""The first seed, and the number of books."""
SPREADS = 24


def prints_in(paths: list[Path]) -> list[Print]:
    scans = (photographs.read_working_copy(path).pixels for path in sorted(paths))
    return [
        Print.from_scan(s[len(s) // 14 : -len(s) // 14, len(s) // 18 : -len(s) // 18])
        for s in scans
    ]


def write(folder: Path, shots: list[tuple[Pixels, Outlines]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    labels = {}
    for number, (pixels, outlines) in enumerate(shots, 1):
        (folder / f"{number}.jpg").write_bytes(photographs.encode_jpeg(pixels))
        labels[f"{number}.jpg"] = {side: corners.tolist() for side, corners in outlines.items()}
    (folder / "labels.json").write_text(json.dumps(labels))


def rendered(seed: int, prints: list[Print]) -> list[tuple[Pixels, Outlines]]:
    book = RenderedBook(seed, LEAF_HEIGHT)

    def shot(index: int) -> tuple[Pixels, Outlines]:
        rng = np.random.default_rng([seed, index, 2])
        left, right = (prints[i] for i in rng.integers(len(prints), size=2))
        pixels, outlines = book.spread((left, right), (index + 0.5) / SPREADS, rng)
        return degrade(pixels, np.random.default_rng([seed, 3])), outlines

    return list(map_in_order(shot, range(SPREADS)))


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
def main(data: Path, out: Path) -> None:
    unseen = prints_in([*data.glob("stamps/*/*.jpg"), *data.glob("figures/*/pages/*.jpg")])
    urdu = prints_in([*data.glob("*/urdu-*/*.jpg")])
    for name, (first, count) in COHORTS.items():
        for seed in range(first, first + count):
            write(out / name / str(seed), rendered(seed, urdu if name == "urdu" else unseen))
    rng = np.random.default_rng(0)
    for book in LabelledBook.all_under(data / "spreads" / "validate"):
        whole = ((photographs.read(path).pixels, drawn) for path, drawn in book.labels.items())
        write(
            out / "small" / book.name, [paste_small(*each, unseen[0].scan, rng) for each in whole]
        )


if __name__ == "__main__":
    main()
