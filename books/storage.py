"""Files are named after their content, so storing one twice is harmless."""

import functools
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from pageimprover.drafts import whole_or_not_at_all

_fetching = threading.Lock()


class Movable(File):
    """A temporary file, which a storage on the same disk may take in place of a copy."""


class Disposable(ContentFile):
    """Its reader checks it and can make it again, so it need not wait for the disk."""


class DurableFolder(FileSystemStorage):
    """A file appears whole or not at all, and is on the disk when `save` returns."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        flush = (lambda path: None) if isinstance(content, Disposable) else _flush
        new_folders = [folder for folder in path.parents if not folder.exists()]
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_or_not_at_all(path) as draft:
            if isinstance(content, Movable):
                shutil.move(content.name or "", draft)
            else:
                draft.touch(0o600)
                with draft.open("wb") as file:
                    file.writelines(content.chunks(2**20))
            flush(draft)
        for entry in (path, *new_folders):
            flush(entry.parent)
        return name


def write(name: str, data: bytes, disposable: bool = False) -> None:
    default_storage.save(name, Disposable(data) if disposable else ContentFile(data))


def open_stored(name: str) -> IO[bytes]:
    return default_storage.open(name)


def open_again_and_again(name: str) -> IO[bytes]:
    """For a file of many pages, which must not be fetched from a bucket once for each."""
    if isinstance(default_storage, FileSystemStorage):
        return open_stored(name)
    with _fetching:
        return Path(_fetched(name).name).open("rb")


@functools.lru_cache(maxsize=3)
def _fetched(name: str) -> IO[bytes]:
    copy = tempfile.NamedTemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
    with open_stored(name) as stored:
        shutil.copyfileobj(stored, copy)
    copy.flush()
    return copy


def names_in(folder: str) -> Iterator[str]:
    """At any depth."""
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (f"{folder}/{name}" for name in files)
        for inner in folders:
            yield from names_in(f"{folder}/{inner}")


def read(name: str) -> bytes:
    with open_stored(name) as file:
        return file.read()


def _flush(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
