"""Scores `pageimprover crop` on labelled spreads, before and after calibration.

python -m benchmarks.accuracy VALIDATE [--model FOLDER] [--keep FOLDER]

VALIDATE holds books/NAME/ (one book in order) and mixed/NAME/ (unrelated spreads), each with a
labels.json. The operator is simulated by the labels of the five suggested picks.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

from pageimprover.crops import PASS_PX, Rectangle, worst_corner_px

Line = dict[str, Any]
Scored = tuple[float, bool]
"""A side's worst corner in finishing-frame pixels, and whether it was routed."""


def crop(*arguments: object) -> list[Line]:
    command = [sys.executable, "-m", "pageimprover_site", "crop", *map(str, arguments)]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def score(labels: dict[str, Line], lines: list[Line]) -> list[Scored]:
    """Picks are left out, since an operator drew them."""
    return [
        _score_side(corners, line.get(side))
        for line in lines
        if not line["pick"]
        for side, corners in labels[line["file"]].items()
    ]


def _score_side(corners: Any, found: Line | None) -> Scored:
    if not found:
        return float("inf"), False
    return worst_corner_px(Rectangle.fit(corners), Rectangle.fit(found["corners"])), found["routed"]


def describe(name: str, sides: list[Scored]) -> str:
    errors = [error for error, _ in sides]
    misses = [routed for error, routed in sides if error > PASS_PX]
    return (
        f"{name:42} sides {len(sides):3}  pass@80 {1 - len(misses) / len(sides):.3f}  "
        f"pass@40 {statistics.mean(error <= PASS_PX / 2 for error in errors):.3f}  "
        f"median {statistics.median(errors):4.1f} px  routed {sum(r for _, r in sides):2}  "
        f"misses {len(misses):2}, of which routed {sum(misses)}"
    )


@click.command()
@click.argument("validate", type=click.Path(exists=True, path_type=Path))
@click.option("--model", help="A model folder other than the built-in one.")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder for the crops.")
def main(validate: Path, model: str | None, keep: Path | None) -> None:
    chosen = ["--model", model] if model else []
    totals: dict[str, list[Scored]] = {"alone": [], "calibrated": []}
    with tempfile.TemporaryDirectory() as scratch:
        out = keep or Path(scratch)
        out.mkdir(exist_ok=True)
        for folder in sorted(path.parent for path in validate.glob("*/*/labels.json")):
            labels = json.loads((folder / "labels.json").read_bytes())
            is_book = folder.parent.name == "books"
            paths = [folder] if is_book else [folder / name for name in labels]
            runs = {"alone": crop(*paths, *chosen)}
            if is_book:
                picks = {r["file"]: labels[r["file"]] for r in runs["alone"] if r["suggested"]}
                (out / "picks.json").write_text(json.dumps(picks))
                runs["calibrated"] = crop(folder, "--picks", out / "picks.json", *chosen)
            for state, lines in runs.items():
                text = "".join(f"{json.dumps(line)}\n" for line in lines)
                (out / f"{folder.name}.{state}.jsonl").write_text(text)
                totals[state] += (sides := score(labels, lines))
                click.echo(describe(f"{folder.name}, {state}", sides))
    for state, sides in totals.items():
        click.echo(describe(f"All, {state}", sides))


if __name__ == "__main__":
    main()
