"""The worker's peak memory while a book is proposed, calibrated and exported. Linux only.

python -m benchmarks.memory FULL_SIZE_FOLDER
"""

import tempfile
from pathlib import Path

import click

from benchmarks.captures import make_captures
from harness.installation import Installation


@click.command()
@click.argument("originals", type=click.Path(exists=True, path_type=Path))
def main(originals: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for count in (50, 500):
            make_captures(originals, Path(scratch, "book"), count)
            with Installation(Path(scratch, str(count))) as studio:
                (api,) = studio.people(sana="supervisor")
                studio.start()
                studio.run("add", "Book", Path(scratch, "book"), "--direction=ltr")
                api.calibrate(1)
                api.export(1)
                web, worker = studio.peak_megabytes()
                click.echo(f"{count} spreads: worker {worker} MB, web {web} MB")


if __name__ == "__main__":
    main()
