import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from pageimprover_site.cli import options

WORST_CASES = 8


@click.command()
@click.argument("folders", nargs=-1, type=options.FOLDER)
@click.option("--unrelated", type=options.FOLDER, multiple=True, help="Spreads of many books.")
@click.option("--picks", type=click.IntRange(0, 20), default=5, show_default=True)
@click.option("--inset", type=click.FloatRange(0, 20), default=0, help="Crop up to this % inside.")
@click.option("--click-error", type=click.FloatRange(0, 100), default=0, help="In frame pixels.")
@click.option("--same-rig", is_flag=True, help="Start each book from the first one's five picks.")
@click.option("--model", "model_folder", type=options.FOLDER, help="A folder that `train` wrote.")
@click.option("--worst", type=options.NEW_FOLDER, help="Draw the worst cases in this folder.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON lines in place of the table.")
def evaluate(
    folders: tuple[Path, ...],
    unrelated: tuple[Path, ...],
    picks: int,
    inset: float,
    click_error: float,
    same_rig: bool,
    model_folder: Path | None,
    worst: Path | None,
    as_json: bool,
) -> None:
    """Score the crops against labels: alone, with the pooled offset only, and calibrated.

    Each folder under FOLDERS that holds a labels.json is one book.
    """
    from dataclasses import replace

    from pageimprover import model
    from pageimprover.evaluating import scores, trials

    if not folders and not unrelated:
        raise click.UsageError("Name at least one folder of labelled photographs.")
    books, mixed = (
        [book for folder in some for book in trials.LabelledBook.all_under(folder)]
        for some in (folders, unrelated)
    )
    books = [book for book in books if book.files not in [other.files for other in mixed]]
    geometry, operator = model.load(model_folder), trials.Operator(picks, inset / 100, click_error)
    earlier = None
    if same_rig and books:
        earlier = trials.try_book(geometry, books.pop(0), replace(operator, picks=5)).lesson

    def report(name: str, state: str, sides: list[scores.ScoredSide]) -> None:
        figures = scores.Figures.of(sides)
        line = json.dumps({"book": name, "state": state, **asdict(figures)})
        click.echo(line if as_json else f"{name[:28]:28}  {state:11}  {figures}")

    if not as_json:
        click.echo(f"{'book':28}  {'state':11}  {scores.HEADINGS}")
    totals: dict[str, list[scores.ScoredSide]] = defaultdict(list)
    for index, book in enumerate([*books, *mixed]):
        if index < len(books):
            trial = trials.try_book(geometry, book, operator, earlier)
        else:
            trial = trials.try_unrelated(geometry, book)
        for state, sides in trial.states.items():
            if sides:
                totals[state] += sides
                report(book.name, state, sides)
    for state, sides in totals.items():
        report("all", state, sides)
        if worst:
            _draw_worst(worst, state, sides)


def _draw_worst(folder: Path, state: str, sides: list[Any]) -> None:
    """The label is green, and the crop red."""
    from pageimprover.evaluating.overlays import GREEN, RED, overlay

    folder.mkdir(parents=True, exist_ok=True)
    for place, side in enumerate(sorted(sides, key=lambda side: -side.error_px)[:WORST_CASES], 1):
        outlines = [(side.truth.corners, GREEN), *([(side.crop.corners, RED)] if side.crop else [])]
        name = f"{state}-{place}-{side.error_px:.0f}px-{side.path.stem}.jpg"
        (folder / name).write_bytes(overlay(side.path, outlines))
