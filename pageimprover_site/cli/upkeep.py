import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from pageimprover_site.cli import options

ELSEWHERE = ("DATABASE_URL", "PAGEIMPROVER_S3_BUCKET")
DUMP = """
import sys, pathlib
from pageimprover_site.startup import open_installation
open_installation()
from upkeep import tables
tables.dump(pathlib.Path(sys.argv[1]))
"""


@click.command()
@click.option("--repair-from", type=options.FOLDER, help="A backup to take good copies from.")
def verify(repair_from: Path | None) -> None:
    """Check each photograph against its checksum, and the database against the storage."""
    options.open_installation()
    from upkeep import backups, verifying

    run = verifying.verify(backups.files_in(repair_from) if repair_from else None)
    options.mention("Stored, but in no book", verifying.strays())
    _report(f"Files checked: {run.files}.", run.problems)


@click.command()
@click.argument("folder", type=options.NEW_FOLDER)
def backup(folder: Path) -> None:
    """Back up to a folder on another disk, copying only the files that it lacks."""
    options.open_installation()
    from upkeep.backups import back_up

    run = back_up(folder)
    _report(f"Files copied: {run.files}.", run.problems)


@click.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path))
def restore(source: Path) -> None:
    """Fill an empty installation from a backup folder, or from one of its dated dumps."""
    options.open_installation()
    from upkeep import backups

    _report("Restored.", backups.restore(source))


@click.command("move-from")
@click.argument("home", type=options.FOLDER)
def move_from(home: Path) -> None:
    """Copy a stopped studio's database and files into this empty installation."""
    if not (home / "pageimprover.sqlite3").exists():
        raise click.UsageError(f"{home} is not a studio's home: it has no pageimprover.sqlite3.")
    options.open_installation()
    from upkeep import backups

    studio = {name: value for name, value in os.environ.items() if name not in ELSEWHERE}
    with tempfile.NamedTemporaryFile() as dump:
        command = [sys.executable, "-P", "-c", DUMP, dump.name]
        if subprocess.call(command, env={**studio, "PAGEIMPROVER_HOME": str(home)}):
            raise click.ClickException(f"The database in {home} could not be read.")
        _report(
            f"Copied. {home} is no longer needed.",
            backups.load(Path(dump.name), backups.files_in(home)),
        )


def _report(outcome: str, problems: list[str]) -> None:
    click.echo("\n".join(problems) or outcome)
    if problems:
        raise click.ClickException(f"Files with problems: {len(problems)}. The rest are in order.")
