"""An export's downloads. A ZIP is streamed from its rendered pages, and never stored whole."""

import functools
import mimetypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from django.utils.translation import gettext as _
from zipstream import ZipStream

from books import storage
from books.errors import ConflictError
from exports.models import Export
from pageimprover.errors import PageImproverError

MARK = b"PageImprover pages"
CHUNK_BYTES = 2**20


@dataclass(frozen=True)
class Download:
    name: str
    size: int
    chunks: Iterable[bytes]

    @property
    def media_type(self) -> str:
        return mimetypes.guess_type(self.name)[0] or "application/octet-stream"


def download(export: Export, part: int = 0) -> Download:
    name, reader = _name(export, part), _Reader(export)
    content = export.contents[name]
    if "members" not in content:
        return Download(name, content["size"], reader.closing(reader.chunks(content)))
    archive = ZipStream(sized=True)
    archive.comment = MARK
    for path, member in content["members"]:
        archive.add(reader.chunks(member), path, size=member["size"])
    return Download(name, len(archive), reader.closing(archive))


def members(export: Export) -> Iterator[Download]:
    """What is in the first download, which is a ZIP."""
    reader, listed = _Reader(export), export.contents[_name(export, 0)]["members"]
    return reader.closing(
        Download(path, each["size"], reader.chunks(each)) for path, each in listed
    )


def _name(export: Export, part: int) -> str:
    if not export.ready:
        raise ConflictError(_("This export is still being made."))
    if part >= len(export.files):
        raise PageImproverError(_("This export has no such part."))
    return export.files[part]


class _Reader:
    def __init__(self, export: Export) -> None:
        self._own_name = export.own_file
        self._own: IO[bytes] | None = None

    def chunks(self, content: dict[str, Any]) -> Iterator[bytes]:
        if "file" in content:
            with storage.open_stored(content["file"]) as file:
                yield from iter(functools.partial(file.read, CHUNK_BYTES), b"")
        elif content["size"]:
            self._own = self._own or storage.open_stored(self._own_name)
            self._own.seek(content["start"])
            for done in range(0, content["size"], CHUNK_BYTES):
                yield self._own.read(min(CHUNK_BYTES, content["size"] - done))

    def closing(self, items: Iterable[Any]) -> Iterator[Any]:
        try:
            yield from items
        finally:
            if self._own:
                self._own.close()
