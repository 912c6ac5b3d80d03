"""Scores the models for marks, illustrations and matter, on books left out of their training.

python -m benchmarks.page_models DATA [marks] [figures] [matter]
"""

import multiprocessing
import shutil
import tempfile
from pathlib import Path
from typing import Any

import click

from benchmarks.accuracy import lines_of
from benchmarks.saving import save
from pageimprover.installed import WEIGHTS
from pageimprover.matter.parts import PARTS
from pageimprover.parallel import core_count

TRIALS = {
    "The volumes left out": ("--measure-only",),
    "The same, by position alone": ("--position-only",),
    "One source left out: Gutenberg": ("--leave-out=gutenberg-tei",),
    "One language left out: Spanish": ("--leave-out=es",),
}


def scores_of(model: str, *options: object) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        out = shutil.copytree(WEIGHTS / model, Path(scratch, model))
        return lines_of(f"train-{model}", "--out", out, *options)[0]


def matter_row(label: str, volumes: Path) -> list[Any]:
    found = scores_of("matter", "--volumes", volumes, *TRIALS[label])
    scores = (f"{found[key]:.3f}" if key in found else "none" for key in ("macro F1", *PARTS))
    return [label, found["volumes"], f"{found['pages']:,}", *scores]


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("models", nargs=-1, type=click.Choice(["marks", "figures", "matter"]))
def main(data: Path, models: tuple[str, ...]) -> None:
    for model in models or ("marks", "figures", "matter"):
        if model == "matter":
            with multiprocessing.get_context("spawn").Pool(core_count()) as pool:
                rows = pool.starmap(matter_row, [(label, data / model) for label in TRIALS], 1)
            headings = ["Measured on", "Volumes", "Pages", "Macro", "Front", "Core", "Back"]
            save(model, table=[headings, *rows])
        else:
            source = "stamps" if model == "marks" else model
            folders = ("--pages", data / "pages", f"--{source}", data / source)
            save(model, **scores_of(model, "--measure-only", *folders))


if __name__ == "__main__":
    main()
