"""Times the published recipe and ours side by side, on distinct full-size files.

python -m benchmarks.speed FULL_SIZE_FOLDER [--count 100]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks import published
from benchmarks.captures import evict, make_captures
from benchmarks.timing import seconds
from harness.installation import Installation
from pageimprover import model, pipeline
from pageimprover.calibrating.learning import learn
from pageimprover.parallel import core_count


def crop(*arguments: object) -> None:
    command = [sys.executable, "-m", "pageimprover_site", "crop", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


def time_studio(home: Path, folder: Path) -> dict[str, float]:
    with Installation(home) as studio:
        (api,) = studio.people(sana="supervisor")
        studio.start()
        time.sleep(5)
        worker = studio.processes()[1]
        # Held back, so that copying and proposing are timed apart.
        worker.suspend()
        times = {"Studio: add": seconds(lambda: studio.run("add", "B", folder, "--direction=ltr"))}
        evict(list(home.glob("files/masters/*/*")))
        worker.resume()
        times["Studio: propose"] = seconds(lambda: api.wait_for_stage(1, "calibrating"))
        times["Studio: last pick to review"] = seconds(lambda: api.calibrate(1))
        return times


@click.command()
@click.argument("originals", type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=100)
def main(originals: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, picks_file, cores = Path(scratch, "book"), Path(scratch, "picks.json"), core_count()
        paths = make_captures(originals, folder, count)
        megabytes = sum(path.stat().st_size for path in paths) / count / 1e6
        click.echo(f"{count} files of {megabytes:.1f} MB, on {cores} cores")
        files = {path.name: path for path in paths}
        results = pipeline.crop_book(model.load(), files, {}).results
        picks = {
            result.path: {side: found.corners for side, found in result.crops.items()}
            for result in results
            if isinstance(result, pipeline.Result) and result.suggested
        }
        labels = {p.name: {s: c.tolist() for s, c in sides.items()} for p, sides in picks.items()}
        picks_file.write_text(json.dumps(labels))

        runs: dict[str, Callable[[], object]] = {
            "Published, one at a time": lambda: published.propose(paths, 1, cores),
            "Published, one to a core": lambda: published.propose(paths, cores, cores),
            "Python: propose": lambda: pipeline.crop_book(
                model.GeometryModel(model.BUILT_IN), files, {}
            ),
            "Command: propose": lambda: crop(folder),
            "Command: calibrate and propose": lambda: crop(folder, "--picks", picks_file),
        }
        times = {}
        for name, run in runs.items():
            evict(paths)
            times[name] = seconds(run)
        times |= time_studio(Path(scratch, "home"), folder)
        baseline = min(taken for name, taken in times.items() if name.startswith("Published"))
        for name, taken in times.items():
            ratio = f"{baseline / taken:5.1f}x" if "propose" in name else ""
            click.echo(f"{name:34} {taken:6.1f} s {1000 * taken / count:6.0f} ms a spread {ratio}")
        taught = [(pipeline.look_at(model.load(), path), sides) for path, sides in picks.items()]
        click.echo(f"Adapting alone: {seconds(lambda: learn(model.load(), taught)):.1f} s")


if __name__ == "__main__":
    main()
