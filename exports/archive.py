"""An export as a ZIP, streamed from its rendered pages and never stored whole."""

import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from django.utils.translation import gettext as _
from zipstream import ZipStream

from books import storage
from books.errors import ConflictError
from books.models import Book
from exports.models import Export
from pageimprover.errors import PageImproverError
from pageimprover.ordering import page_file_name

MARK = b"PageImprover pages"


def file_name(book: Book) -> str:
    words = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', " ", str(book))
    # File systems allow 255 bytes.
    stem = " ".join(words.encode()[:200].decode(errors="ignore").split()).strip(". ")
    return f"{stem or 'pages'}.zip"


def stream(export: Export) -> ZipStream:
    if not export.ready:
        raise ConflictError(_("This export is still being made."))
    archive = ZipStream(sized=True)
    archive.comment = MARK
    for page in export.pages.all():
        name = page_file_name(page.number, export.page_count)
        archive.add(_read_when_needed(page.file), name, size=page.byte_count)
    return archive


def check_replaceable(path: Path) -> None:
    """A slip of the hand must not cost a photograph: only an earlier export is overwritten."""
    if not path.exists() or not path.stat().st_size:
        return
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as earlier:
            if earlier.comment == MARK:
                return
    raise PageImproverError(
        _("%s exists, and is not an earlier export. Choose another name.") % path
    )


def save_to(export: Export, path: Path) -> None:
    check_replaceable(path)
    if path.exists() and not path.is_file():
        with path.open("wb") as pipe:
            pipe.writelines(stream(export))
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.partial")
    try:
        with draft.open("wb") as file:
            file.writelines(stream(export))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _read_when_needed(name: str) -> Iterator[bytes]:
    yield storage.read(name)
