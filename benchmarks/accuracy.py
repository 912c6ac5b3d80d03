"""Runs `pageimprover evaluate` on the real spreads and on the cohorts.

python -m benchmarks.accuracy DATA COHORTS

COHORTS is the folder that `benchmarks.cohorts` wrote.
"""

import json
from pathlib import Path
from typing import Any

import click
from click.testing import CliRunner

from benchmarks.saving import save
from pageimprover_site.cli import main as pageimprover

HEADINGS = ["Cohort", "State", "Sides", "pass@80 (95% interval)", "pass@40", "Median error"]
HEADINGS += ["Routed", "Misses", "Misses routed", "Misses in the top tenth"]
MANUSCRIPT, ONE_RIG = "an-bronod", ("padilla-noble-perfecto", "padilla-nobleza")

Scores = dict[tuple[str, str], dict[str, Any]]


def lines_of(*arguments: object) -> list[dict[str, Any]]:
    run = CliRunner().invoke(pageimprover, list(map(str, arguments)), catch_exceptions=False)
    return list(map(json.loads, run.stdout.splitlines()))


def evaluate(*arguments: object) -> Scores:
    return {
        (each["book"], each["state"]): each for each in lines_of("evaluate", "--json", *arguments)
    }


def rows(label: str, scores: Scores, book: str, *states: str) -> list[list[Any]]:
    return [
        [
            *(label, state, f"{(found := scores[book, state])['sides']:,}"),
            "{rate:.3f} ({low:.2f}-{high:.2f})".format(**found["pass_80"]),
            *(f"{found['pass_40']['rate']:.3f}", f"{found['median_px']:.1f} px"),
            *(found[key] for key in ("routed", "misses", "misses_routed", "misses_in_top_tenth")),
        ]
        for state in states
    ]


def by_picks(books: list[Path]) -> list[list[Any]]:
    trials = {n: evaluate(*books, "--same-rig", "--picks", n) for n in (0, 1, 2, 3, 5)}
    found = [trials[0]["all", "alone"], *(each["all", "calibrated"] for each in trials.values())]
    return [
        ["Picks", "Alone", *trials],
        ["pass@40", *(f"{each['pass_40']['rate']:.2f}" for each in found)],
        ["Median error, px", *(f"{each['median_px']:.1f}" for each in found)],
    ]


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("cohorts", type=click.Path(exists=True, path_type=Path))
def main(data: Path, cohorts: Path) -> None:
    books, mixed = (data / "spreads" / "validate" / name for name in ("books", "mixed"))
    real = evaluate(books, "--unrelated", mixed)
    inset = evaluate(books, "--inset=6", "--click-error=8")
    hard, urdu = evaluate(cohorts / "hard"), evaluate(cohorts / "urdu", "--picks=0")
    pasted = (
        each if (books / each.name).exists() else f"--unrelated={each}"
        for each in sorted((cohorts / "small").iterdir())
    )
    small = evaluate(*pasted, "--picks=0")
    covers = lines_of("crop", *(data / "spreads" / "covers").rglob("*.jpg"))
    save(
        "accuracy",
        real=[
            HEADINGS,
            *rows("All", real, "all", "alone"),
            *rows("The unrelated spreads", evaluate("--unrelated", mixed), "all", "alone"),
            *rows("The one manuscript", real, MANUSCRIPT, "alone", "calibrated"),
            *rows("The four books", real, "all", "offset only", "calibrated"),
            *rows("With an inset, imprecise operator", inset, "all", "offset only", "calibrated"),
        ],
        rendered=[
            HEADINGS,
            *rows("Hard rendered books", hard, "all", "alone", "offset only", "calibrated"),
            *rows("Rendered Urdu lithographs", urdu, "all", "alone"),
            *rows("The real spreads, pasted small", small, "all", "alone"),
        ],
        picks=by_picks([books / name for name in ONE_RIG]),
        covers=f"{sum(each['kind'] == 'single' for each in covers)} of {len(covers)}",
        sides=real["all", "alone"]["sides"],
        alone=real["all", "alone"]["pass_80"]["rate"],
        calibrated=real["all", "calibrated"]["pass_80"]["rate"],
    )


if __name__ == "__main__":
    main()
