"""Bytes on their way in: written to the disk once, and hashed as they go."""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.utils.translation import gettext as _

from pageimprover import limits
from pageimprover.errors import PageImproverError

CHUNK_BYTES = 2**18


class Received(UploadedFile):
    """It holds no open file once whole, so a request can bring thousands. Closing deletes it."""

    def __init__(self, name: str) -> None:
        handle, path = tempfile.mkstemp(dir=settings.FILE_UPLOAD_TEMP_DIR)
        super().__init__(os.fdopen(handle, "wb"), "upload", size=0)
        self.label, self.path, self.byte_count = name, Path(path), 0
        self._digest = hashlib.sha256()

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()

    def append(self, chunk: bytes) -> None:
        self.byte_count += len(chunk)
        check_byte_count(".zip", self.byte_count)
        self._digest.update(chunk)
        self.write(chunk)

    def seal(self) -> Received:
        self.size = self.byte_count
        super().close()
        return self

    def close(self) -> None:
        self.path.unlink(missing_ok=True)
        super().close()


class ReceivingHandler(FileUploadHandler):
    chunk_size = CHUNK_BYTES

    def new_file(self, field_name: str, file_name: str, *others: Any, **options: Any) -> None:
        super().new_file(field_name, file_name, *others, **options)
        self.file = Received(file_name)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.append(raw_data)

    def file_complete(self, file_size: int) -> Received:
        return self.file.seal()

    def upload_interrupted(self) -> None:
        if hasattr(self, "file"):
            self.file.close()


def receive(name: str, stream: IO[bytes]) -> Received:
    received = Received(name)
    try:
        while chunk := stream.read(CHUNK_BYTES):
            received.append(chunk)
            check_byte_count(name, received.byte_count)
        return received.seal()
    except BaseException:
        received.close()
        raise


def named(files: Iterable[Received], names: list[str]) -> list[Received]:
    """Multipart file names lose their folders, so relative paths come in fields of their own."""
    files = list(files)
    if names and len(names) != len(files):
        raise PageImproverError(_("Give one name for each file, or none."))
    for file, name in zip(files, names, strict=False):
        file.label = name
    return files


def check_byte_count(name: str, byte_count: int) -> None:
    if byte_count > limits.most_bytes(name):
        raise PageImproverError(
            _("It is over the limit of %d GB.") % (limits.most_bytes(name) >> 30)
        )
