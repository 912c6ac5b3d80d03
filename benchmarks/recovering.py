"""Recovers pages cut from labelled books, and times that against matching all pairs.

python -m benchmarks.recovering BOOKS STRANGERS [--timing]
"""

import statistics
import tempfile
from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np

from benchmarks.timing import seconds
from harness.photographs import Labels, write_book, write_finished
from pageimprover.crops import Rectangle, worst_corner_px
from pageimprover.evaluating.trials import LabelledBook
from pageimprover.recovering.keypoints import Keypoints
from pageimprover.recovering.recovery import Outcome, Recovery


class AllPairs(Recovery):
    def candidates(self, page: Keypoints) -> Iterable[int]:
        return range(len(self.shots))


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


def score(book: LabelledBook, strangers: LabelledBook, scratch: Path) -> None:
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
    click.echo(
        f"{book.name}: {len(right)} of {len(own)}, {wrong} wrongly, {len(outcomes) - len(own)} "
        f"strangers; worst corner median {statistics.median(errors):.2f} px, most {max(errors):.1f}"
    )
    for each in own:
        if each.reason:
            click.echo(f"  {origins[each.page]}: {each.reason}")


@click.command()
@click.argument("books", type=click.Path(exists=True, path_type=Path))
@click.argument("strangers", type=click.Path(exists=True, path_type=Path))
@click.option("--timing", is_flag=True, help="On rendered books of 50 and 500 spreads.")
def main(books: Path, strangers: Path, timing: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for book in [] if timing else LabelledBook.all_under(books):
            score(book, LabelledBook.all_under(strangers)[0], Path(scratch, book.name))
        for count, ways in ((50, (Recovery, AllPairs)), (500, (Recovery,))) if timing else ():
            folder, finished = Path(scratch, str(count)), Path(scratch, f"{count}-finished")
            write_finished(folder, write_book(folder, count), finished, np.random.default_rng(0))
            for way in ways:
                found: list[Outcome] = []
                taken = seconds(lambda: found.extend(recover(folder, finished, way)))  # noqa: B023
                click.echo(
                    f"{count} spreads, {way.__name__}: {taken:.1f} s, "
                    f"{sum(not o.reason for o in found)} pages"
                )


if __name__ == "__main__":
    main()
