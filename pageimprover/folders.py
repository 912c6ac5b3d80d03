"""Which files in a folder are a book's photographs."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pageimprover.errors import PageImproverError
from pageimprover.ordering import natural_key

READABLE = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp"}
    | {".jp2", ".j2k", ".jpf", ".jpx"}
)
OTHER_PICTURES = frozenset(
    {".heic", ".heif", ".avif", ".jxl", ".bmp", ".gif"}
    | {".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2", ".iiq"}
)
SYSTEM_NAMES = frozenset({"__macosx", "@eadir", "thumbs.db", "desktop.ini"})


@dataclass(frozen=True)
class Listing:
    """Relative paths in natural order."""

    photographs: list[str]
    passed_over: list[str]


def sort_out(names: Iterable[str]) -> Listing:
    """A picture that cannot be read still counts, so that its pages are not missed in silence.

    It is passed over only beside a readable twin, as when a camera writes RAW and JPEG.
    """
    paths = {name: PurePosixPath(name.casefold()) for name in sorted(names, key=natural_key)}
    twins = {path.parent / path.stem for path in paths.values() if path.suffix in READABLE}
    listing = Listing([], [])
    for name, path in paths.items():
        if any(map(_is_hidden, path.parts)):
            continue
        alone = path.suffix in OTHER_PICTURES and path.parent / path.stem not in twins
        wanted = alone or path.suffix in READABLE
        (listing.photographs if wanted else listing.passed_over).append(name)
    return listing


def list_folder(folder: Path) -> Listing:
    names: list[str] = []
    for parent, children, files in os.walk(folder, onerror=_refuse, followlinks=True):
        children[:] = [
            child
            for child in children
            if not _is_hidden(child.casefold()) and not _links_upwards(Path(parent, child))
        ]
        names += (Path(parent, file).relative_to(folder).as_posix() for file in files)
    listing = sort_out(names)
    if not listing.photographs:
        raise PageImproverError(f"{folder} holds no JPEG, PNG, TIFF, WebP or JPEG 2000 files.")
    return listing


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in SYSTEM_NAMES


def _links_upwards(folder: Path) -> bool:
    target = folder.resolve()
    return any(parent.resolve().is_relative_to(target) for parent in folder.parents)


def _refuse(error: OSError) -> None:
    raise error
