"""A backup is a folder: `files/` grows as the storage does, and `database/` holds dated dumps."""

import os
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import Storage, default_storage
from django.utils import timezone
from filelock import FileLock

from books.models import Book
from books.storage import DurableFolder
from pageimprover.errors import PageImproverError
from upkeep import copying, tables
from upkeep.models import BACKUP, Run

KEPT_DUMPS, TRIES = 14, 3
DUMP_SUFFIX = ".jsonl.gz"


def files_in(folder: Path) -> Storage:
    return DurableFolder(folder / "files", directory_permissions_mode=0o700)


def back_up(folder: Path) -> Run:
    # A disk that is not mounted must not be replaced by a folder on the server's own.
    if not folder.is_dir():
        raise PageImproverError(f"{folder} is not there. Mount the disk, or make the folder.")
    if folder.resolve().is_relative_to(settings.HOME):
        raise PageImproverError(f"Choose a folder outside {settings.HOME}, on another disk.")
    if tables.is_empty():
        raise PageImproverError("This installation is empty, so there is nothing to back up.")
    kept, copied = files_in(folder), 0
    draft = settings.HOME / "uploads" / f"backup-{os.getpid()}"
    with FileLock(folder / "lock"):
        try:
            for _ in range(TRIES):
                new = sorted(name for name in tables.dump(draft) if not kept.exists(name))
                faults = copying.copy(new, default_storage, kept)
                copied += len(new) - len(faults)
                # A file may have been replaced since the dump, and then the dump is out of date.
                if not faults or faults.keys() <= tables.named_files():
                    break
            with draft.open("rb") as dump:
                name = f"database/{timezone.now():%Y-%m-%dT%H%M%S.%f}{DUMP_SUFFIX}"
                DurableFolder(folder).save(name, File(dump))
        finally:
            draft.unlink(missing_ok=True)
        _thin_out(_dumps(folder))
    problems = [f"{name} {fault}." for name, fault in faults.items()]
    return Run.objects.create(kind=BACKUP, files=copied, problems=problems)


def restore(source: Path) -> list[str]:
    """`source` is a backup folder, for its newest dump, or one of its dumps."""
    if source.is_file():
        return load(source, files_in(source.resolve().parent.parent))
    if not (dumps := _dumps(source)):
        raise PageImproverError(f"{source} holds no backup.")
    return load(dumps[-1], files_in(source))


def load(dump: Path, files: Storage) -> list[str]:
    """Gives the problems met. Run it again after an interruption."""
    if not tables.is_empty():
        raise PageImproverError("This installation has books or people. Restore into an empty one.")
    wanted = [name for name in tables.files_of(dump) if copying.fault_in(default_storage, name)]
    faults = copying.copy(wanted, files, default_storage)
    tables.load(dump)
    Book.objects.filter(jobs__isnull=False).update(changed=True)
    return [f"{name} {fault}." for name, fault in faults.items()]


def _dumps(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"database/*{DUMP_SUFFIX}"))


def _thin_out(dumps: list[Path]) -> None:
    """Each month's first stays for good."""
    firsts = {path.name[:7]: path for path in reversed(dumps)}.values()
    for path in set(dumps[:-KEPT_DUMPS]) - set(firsts):
        path.unlink()
