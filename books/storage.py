"""Files are named after their content, so storing one twice is harmless."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import IO

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage


class DurableFolder(FileSystemStorage):
    """A file appears whole or not at all, and is on the disk when `save` returns."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        new_folders = [folder for folder in path.parents if not folder.exists()]
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".partial")
        try:
            with os.fdopen(handle, "wb") as file:
                content.seek(0)
                shutil.copyfileobj(content, file, 2**20)
                file.flush()
                os.fsync(file)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        for entry in (path, *new_folders):
            _flush_folder(entry.parent)
        return name


def write(name: str, data: bytes) -> None:
    default_storage.save(name, ContentFile(data))


def open_stored(name: str) -> IO[bytes]:
    return default_storage.open(name)


def read(name: str) -> bytes:
    with open_stored(name) as file:
        return file.read()


def _flush_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
