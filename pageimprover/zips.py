"""Reads an uploaded ZIP of photographs, after making sure that it is no bomb."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pageimprover import limits
from pageimprover.errors import PageImproverError

MOST_GROWTH, FREE_GROWTH_BYTES = 50, 2**28
MOST_INDEX_BYTES = 2**25
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


@contextmanager
def opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, list[tuple[str, zipfile.ZipInfo]]]]:
    """The archive, and its files by relative path. A folder that holds them all is dropped."""
    try:
        with _open(path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            _check(entries, path.stat().st_size)
            names = [entry.filename.replace("\\", "/").removeprefix("./") for entry in entries]
            yield archive, list(zip(_without_shared_folder(names), entries, strict=True))
    except DAMAGE as error:
        raise PageImproverError(f"It is not a whole, ordinary ZIP: {error}.") from error


@contextmanager
def reading(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    try:
        with archive.open(entry) as stream:
            yield stream
    except DAMAGE as error:
        raise PageImproverError(f"It is damaged inside the ZIP: {error}.") from error


def _open(path: Path) -> zipfile.ZipFile:
    with path.open("rb") as file:
        # ZipFile reads the whole index into memory, and has no public way to ask its size first.
        ending = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if ending and ending[zipfile._ECD_SIZE] > MOST_INDEX_BYTES:  # type: ignore[attr-defined]
        raise PageImproverError(f"It lists more than {limits.MOST_FILES} files.")
    try:
        # macOS writes UTF-8 names without marking them so.
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def _check(entries: list[zipfile.ZipInfo], byte_count: int) -> None:
    if len(entries) > limits.MOST_FILES:
        raise PageImproverError(f"It lists more than {limits.MOST_FILES} files.")
    if sum(entry.file_size for entry in entries) > max(MOST_GROWTH * byte_count, FREE_GROWTH_BYTES):
        raise PageImproverError(f"It would unpack to over {MOST_GROWTH} times its size.")
    for entry in entries:
        if climbs_out(entry.filename):
            raise PageImproverError(f"It holds a path that leads outside it: {entry.filename}")
        if entry.flag_bits & 1:
            raise PageImproverError("It needs a password.")
        if entry.file_size > limits.most_bytes(entry.filename):
            raise PageImproverError(f"{entry.filename} in it is over the limit of size.")
        # Python unpacks the other methods with no bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise PageImproverError("It uses an unusual compression. Zip it again with Deflate.")


def climbs_out(name: str) -> bool:
    return bool(re.search(r"^([/\\]|[A-Za-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)", name))


def _without_shared_folder(names: list[str]) -> list[str]:
    tops = {name.partition("/")[:2] for name in names if not name.startswith(("__MACOSX/", "."))}
    shared = "".join(*tops) if len(tops) == 1 else ""
    return [name.removeprefix(shared) for name in names] if shared.endswith("/") else names
