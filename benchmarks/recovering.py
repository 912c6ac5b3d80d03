"""Recovers pages cut from labelled books, and times that against matching all pairs.

python -m benchmarks.recovering BOOKS STRANGERS
"""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np

from benchmarks.saving import save
from harness.photographs import Labels, write_book, write_finished
from pageimprover.crops import Rectangle, worst_corner_px
from pageimprover.evaluating.trials import LabelledBook
from pageimprover.recovering.keypoints import Keypoints
from pageimprover.recovering.recovery import Outcome, Pairings, Recovery


class AllPairs(Recovery):
    def attempts(self, page: Keypoints) -> Iterator[Pairings]:
        yield self.paired(page, range(len(self.shots)))


def labels_of(book: LabelledBook) -> Labels:
    return {
        path.name: {s: c.tolist() for s, c in sides.items()} for path, sides in book.labels.items()
    }


def recover(
    photographs: Path, finished: Path, way: type[Recovery] = Recovery, without: str = ""
) -> list[Outcome]:
    shots = {
        p.name: p
        for p in sorted(photographs.glob("*.jp*g")) + sorted(photographs.glob("*.jp2"))
        if p.name != without
    }
    with tempfile.TemporaryDirectory() as cache:
        return way(shots, Path(cache)).find({path.name: path for path in finished.iterdir()})


def score(book: LabelledBook, strangers: LabelledBook, scratch: Path) -> list[Any]:
    """One photograph is withheld, so that its pages are strangers from the very same book."""
    rng, labels = np.random.default_rng(0), labels_of(book)
    folder, withheld = next(iter(book.labels)).parent, list(labels)[len(labels) // 2]
    origins = write_finished(folder, labels, scratch, rng)
    write_finished(
        next(iter(strangers.labels)).parent, dict([*labels_of(strangers).items()][:5]), scratch, rng
    )
    outcomes = recover(folder, scratch, without=withheld)
    own = [o for o in outcomes if origins.get(o.page, (withheld,))[0] != withheld]
    right = [o for o in own if (o.photograph, o.side) == origins[o.page]]
    errors = [
        worst_corner_px(Rectangle.fit(labels[o.photograph][o.side]), Rectangle.fit(o.corners))
        for o in right
    ]
    wrong = sum(not each.reason for each in outcomes) - len(right)
    residuals = f"{statistics.median(errors):.2f} px", f"{max(errors):.1f} px"
    return [book.name, f"{len(right)} of {len(own)}", len(outcomes) - len(own), wrong, *residuals]


def time_on(count: int, scratch: Path, *ways: type[Recovery]) -> Iterator[list[Any]]:
    folder, finished = scratch / str(count), scratch / f"{count}-finished"
    pages = write_finished(folder, write_book(folder, count), finished, np.random.default_rng(0))
    for way in ways:
        start = time.perf_counter()
        found = sum(not each.reason for each in recover(folder, finished, way))
        label = "Matching all pairs" if way is AllPairs else "Ours"
        yield [label, count, round(time.perf_counter() - start, 1), f"{found} of {len(pages)}"]


@click.command()
@click.argument("books", type=click.Path(exists=True, path_type=Path))
@click.argument("strangers", type=click.Path(exists=True, path_type=Path))
def main(books: Path, strangers: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch, others = Path(name), LabelledBook.all_under(strangers)[0]
        real = [score(each, others, scratch / each.name) for each in LabelledBook.all_under(books)]
        times = [*time_on(50, scratch, AllPairs, Recovery), *time_on(500, scratch, Recovery)]
    save(
        "recovering",
        real=[["Book", "Recovered", "Strangers", "Wrong", "Median error", "Largest"], *real],
        times=[["", "Spreads", "Seconds", "Pages accepted"], *times],
        ratio=times[0][2] / times[1][2],
    )


if __name__ == "__main__":
    main()
