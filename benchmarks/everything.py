"""Times each feature through each interface, start-up, and a whole book from upload to PDF.

python -m benchmarks.everything SPREADS FULL_SIZE [--large 1500] [--whole 300]

SPREADS is a folder of photographs of a printed book, and FULL_SIZE one of full-size captures.
"""

import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import requests

from benchmarks.interfaces import Api, Browser, Command, Interface, Python
from benchmarks.saving import save
from benchmarks.timing import cost_of, seconds
from harness.installation import Installation

INTERFACES = {"Browser": Browser, "API": Api, "Command": Command, "Python": Python}
ON_BOOKS = {
    "propose": "Add, and propose crops",
    "calibrate": "Calibrate",
    "list_pages": "List the pages",
    "export": "Export JPEG pages",
}
ON_PAGES = {
    "text": "Read the text, and find the matter",
    "figures": "Find and orient illustrations",
    "marks": "Propose marks",
    "recover": "Recover crops",
}
SMALL, FEW = 15, 3


@contextmanager
def book_of(originals: Path, count: int) -> Iterator[Path]:
    """The originals over and over, each made distinct by a few bytes after its end."""
    sources = sorted(originals.glob("*.jpg"))
    with tempfile.TemporaryDirectory() as scratch:
        (book := Path(scratch, "Book")).mkdir()
        for index in range(count):
            data = sources[index % len(sources)].read_bytes()
            (book / f"{index:04}.jpg").write_bytes(data + b"%d" % index)
        yield book


def costs(kind: type[Interface], book: Path, features: dict[str, str]) -> list[str]:
    found = []
    with tempfile.TemporaryDirectory() as scratch, kind(book, Path(scratch)) as interface:
        if "propose" not in features:
            interface.propose()  # type: ignore[attr-defined]
        for feature in features:
            if action := getattr(interface, feature, None):
                interface.before(feature)
            found.append(str(cost_of(action)) if action else "")
            click.echo(f"{kind.__name__}, {feature}: {found[-1]}", err=True)
    return found


def rows(originals: Path, features: dict[str, str], *counts: int) -> list[list[str]]:
    by_count = []
    for count in counts:
        with book_of(originals, count) as book:
            columns = [costs(kind, book, features) for kind in INTERFACES.values()]
        cells = zip(features.values(), *columns, strict=True)
        by_count.append([[label, f"{count:,}", *rest] for label, *rest in cells])
    return [row for sizes in zip(*by_count, strict=True) for row in sizes]


def start_up() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home, Installation(Path(home)) as studio:

        def first_page() -> None:
            studio.start()
            requests.get(studio.address, timeout=60).raise_for_status()

        def print_help() -> None:
            subprocess.run([*studio.program, "--help"], capture_output=True, check=True)

        first = seconds(first_page)
        studio.stop()
        later = seconds(first_page)
        studio.stop()
        usual = statistics.median(seconds(print_help) for _ in range(5))
    return {"help": round(usual, 2), "first_start": round(first, 1), "later_start": round(later, 1)}


def upload_to_pdf(originals: Path, count: int) -> list[list[object]]:
    with book_of(originals, count) as book, Api(book, book.parent) as api:
        proposing = cost_of(api.propose)
        api.before("calibrate")
        steps = {
            "Upload, and propose crops": proposing,
            "Calibrate": cost_of(api.calibrate),
            "Export and download a PDF, without OCR": cost_of(
                lambda: api.export("pdf", text="none")
            ),
        }
    total = sum(cost.seconds for cost in steps.values())
    lines: list[list[object]] = [[label, str(cost)] for label, cost in steps.items()]
    return [[f"{count} spreads", "Time, peak memory"], *lines, ["In all", f"{total:.0f} s"]]


@click.command()
@click.argument("spreads", type=click.Path(exists=True, path_type=Path))
@click.argument("full_size", type=click.Path(exists=True, path_type=Path))
@click.option("--large", default=1500, help="The spreads in the large book.")
@click.option("--whole", default=300, help="The full-size spreads that go from upload to PDF.")
def main(spreads: Path, full_size: Path, large: int, whole: int) -> None:
    save(
        "everything",
        **start_up(),
        features=[
            ["Feature", "Spreads", *INTERFACES],
            *rows(spreads, ON_BOOKS, SMALL, large),
            *rows(spreads, ON_PAGES, FEW, 10 * FEW),
        ],
        whole=upload_to_pdf(full_size, whole),
    )


if __name__ == "__main__":
    main()
