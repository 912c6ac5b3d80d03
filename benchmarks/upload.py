"""Times `pageimprover upload` beside a plain copy, and the web process's memory on a large ZIP.

python -m benchmarks.upload FULL_SIZE_FOLDER [--count 540]
"""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path

import click

from benchmarks.captures import evict, make_captures
from benchmarks.saving import save
from benchmarks.timing import seconds
from harness.installation import Installation
from pageimprover.checksums import sha256_of


def copy_and_hash(paths: list[Path], folder: Path, flush: bool) -> None:
    for path in paths:
        data = path.read_bytes()
        with (folder / sha256_of(data)).open("wb") as copy:
            copy.write(data)
            if flush:
                copy.flush()
                os.fsync(copy)


def time_upload(home: Path, source: Path, count: int) -> tuple[float, int]:
    """The seconds, and the web process's peak megabytes. The worker runs, as it always does."""
    with Installation(home) as studio:
        (api,) = studio.people(sana="supervisor")
        studio.start()
        command = ["upload", studio.address, source, "--direction=ltr", f"--token={api.token}"]
        taken = seconds(lambda: studio.run(*command).check_returncode())
        assert api("books/1")["spread_count"] == count
        peak = studio.peak_megabytes()[0]
    shutil.rmtree(home)
    return taken, peak


@click.command()
@click.argument("originals", type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=540)
def main(originals: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        paths = make_captures(originals, scratch / "book", count)
        megabytes = sum(path.stat().st_size for path in paths) / 1e6

        rows = [["", "Rate", "Web process"]]

        def report(label: str, taken: float, memory: str = "") -> None:
            rows.append([label, f"{megabytes / taken:.0f} MB/s", memory])

        for label, flush in {"Copy and hash": False, "Copy, hash and flush": True}.items():
            evict(paths)
            with tempfile.TemporaryDirectory() as copies:
                report(label, seconds(lambda: copy_and_hash(paths, Path(copies), flush)))  # noqa: B023
        with zipfile.ZipFile(scratch / "book.zip", "w") as archive:
            for path in paths:
                archive.write(path, path.name)
        for label, source in {
            "Upload the folder": "book",
            "Upload it as one ZIP": "book.zip",
        }.items():
            evict([*paths, scratch / "book.zip"])
            taken, peak = time_upload(scratch / "home", scratch / source, count)
            report(label, taken, f"{peak} MB")
    save("upload", count=count, megabytes=megabytes, table=rows)


if __name__ == "__main__":
    main()
