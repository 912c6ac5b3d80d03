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
from benchmarks.saving import save
from benchmarks.timing import seconds
from harness.installation import Installation
from pageimprover import model, pipeline
from pageimprover.calibrating.learning import learn
from pageimprover.parallel import core_count

ARCHIVE_SPREADS = 287_500
PUBLISHED = ("one at a time", "one to a core")
STUDIO = "A running studio, with working copies, capture checks and the database"
WITH_PICKS, TO_REVIEW = "`crop --picks`: calibrating and cropping", "From the last pick to review"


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
        studio.run("add", "B", folder, "--direction=ltr")
        evict(list(home.glob("files/masters/*/*")))
        worker.resume()
        proposing = seconds(lambda: api.wait_for_stage(1, "calibrating"))
        return {STUDIO: proposing, TO_REVIEW: seconds(lambda: api.calibrate(1))}


@click.command()
@click.argument("originals", type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=100)
def main(originals: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, picks_file, cores = Path(scratch, "book"), Path(scratch, "picks.json"), core_count()
        paths = make_captures(originals, folder, count)
        megabytes = sum(path.stat().st_size for path in paths) / count / 1e6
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
            PUBLISHED[0]: lambda: published.propose(paths, 1, cores),
            PUBLISHED[1]: lambda: published.propose(paths, cores, cores),
            "From Python, with loading the model": lambda: pipeline.crop_book(
                model.GeometryModel(model.BUILT_IN), files, {}
            ),
            "`pageimprover crop`, with start-up": lambda: crop(folder),
            WITH_PICKS: lambda: crop(folder, "--picks", picks_file),
        }
        times = {}
        for name, run in runs.items():
            evict(paths)
            times[name] = seconds(run)
        times |= time_studio(Path(scratch, "home"), folder)
        taught = [(pipeline.look_at(model.load(), path), sides) for path, sides in picks.items()]
        learning = seconds(lambda: learn(model.load(), taught))
    baseline = min(times.pop(name) for name in PUBLISHED)
    calibrating = {name: times.pop(name) for name in (WITH_PICKS, TO_REVIEW)}
    proposing = {"The published recipe": baseline, **times}
    save(
        "speed",
        count=count,
        proposing=[
            ["Proposing crops", "A spread", "Against the baseline"],
            *(
                [n, f"{1000 * t / count:.0f} ms", f"{baseline / t:.1f}x"]
                for n, t in proposing.items()
            ),
        ],
        calibrating=[
            [f"For those {count} spreads", "Time"],
            ["Learning from five picks, with the check on each", f"{learning:.1f} s"],
            *([name, f"{taken:.1f} s"] for name, taken in calibrating.items()),
        ],
        slowest=baseline / max(times.values()),
        fastest=baseline / min(times.values()),
        proposing_hours=times[STUDIO] / count * ARCHIVE_SPREADS / 3600,
        calibrating_hours=calibrating[TO_REVIEW] / count * ARCHIVE_SPREADS / 3600,
        terabytes=megabytes * ARCHIVE_SPREADS / 1e6,
    )


if __name__ == "__main__":
    main()
