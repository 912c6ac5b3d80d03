"""Compares the GPU code's crops with the CPU's, and times both.

python -m benchmarks.cuda FOLDER [--device cuda]

With `--device cpu:0` the GPU code runs on the CPU, which checks it where there is no GPU.
"""

import statistics
import time
from pathlib import Path

import click

from pageimprover import model, photographs
from pageimprover.folders import list_folder
from pageimprover.parallel import map_in_order
from pageimprover.predictions import errors_of


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--device", default="cuda")
def main(folder: Path, device: str) -> None:
    names = list_folder(folder).photographs
    copies = [photographs.read_working_copy(folder / name) for name in names]
    found = []
    for each in ("cpu", device):
        geometry = model.load(device=each)
        list(map_in_order(geometry.predict, copies[:16]))
        start = time.perf_counter()
        found.append(list(map_in_order(geometry.predict, copies)))
        click.echo(f"{each}: {1000 * (time.perf_counter() - start) / len(copies):.1f} ms a spread")
    gaps = [
        px
        for cpu, other in zip(*found, strict=True)
        for px in errors_of(
            other, {side: crop.corners for side, crop in cpu.crops.items()}
        ).values()
    ]
    click.echo(
        f"{len(gaps)} sides, apart by {statistics.median(gaps):.2f} px, at most {max(gaps):.2f}"
    )


if __name__ == "__main__":
    main()
