"""Keeps each benchmark's figures, from which docs/claims.md is written."""

import json
import platform
from pathlib import Path
from typing import Any

import click
import psutil

from pageimprover.parallel import core_count

RESULTS = Path(__file__).parent / "results"


def save(name: str, **figures: Any) -> None:
    """A figure is a number or a text, or a table: a list of rows under a row of headings."""
    for label, figure in figures.items():
        click.echo(
            f"{label}:\n{as_text(figure)}" if isinstance(figure, list) else f"{label}: {figure}"
        )
    content = json.dumps({"hardware": _hardware(), **figures}, indent=1, ensure_ascii=False)
    (RESULTS / f"{name}.json").write_text(content + "\n")


def as_text(figure: Any) -> Any:
    if not isinstance(figure, list):
        return figure
    lines = [f"| {' | '.join(map(str, row))} |" for row in figure]
    return "\n".join([lines[0], "|---" * len(figure[0]) + "|", *lines[1:]])


def _hardware() -> str:
    facts = Path("/proc/cpuinfo").read_text().partition("model name")[2]
    processor = facts.partition("\n")[0].strip("\t :")
    memory = round(psutil.virtual_memory().total / 2**30)
    return f"{core_count()} {processor} cores, {memory} GB of memory and {platform.system()}"
