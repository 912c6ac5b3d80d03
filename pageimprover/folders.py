"""Which files in a folder are a book's photographs."""

import os
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pageimprover.errors import PageImproverError, UnreadablePhotographError
from pageimprover.ordering import natural_key
from pageimprover.photographs import looks_like_photograph
from pageimprover.reading import opening


def _suffixes(words: str) -> frozenset[str]:
    return frozenset(f".{word}" for word in words.split())


READABLE = _suffixes("jpg jpeg jpe jfif mpo png tif tiff webp jp2 j2k jpf jpx heic heif avif bmp")
CAMERA_RAW = _suffixes("3fr arw cr2 cr3 crw dng erf iiq mef mos nef nrw orf pef raf rw2 srw x3f")
OTHER_PICTURES = CAMERA_RAW | _suffixes("djvu gif jxl psd")
# Some of these hold pictures, which are only thumbnails or leftovers.
SIDECARS = _suffixes(
    "aae bak cos csv db doc docx dop htm html ini json log lrv md md5 mov mp4 odt part pp3 rtf "
    "sha1 sha256 thm tmp tsv txt xls xlsx xml xmp yaml yml zip"
)
_KIND_FOLDERS = READABLE | CAMERA_RAW | {".raw"}
SYSTEM_NAMES = frozenset({"__macosx", "@eadir", "thumbs.db", "desktop.ini", "captureone"})


@dataclass(frozen=True)
class Listing:
    """Relative paths in natural order."""

    photographs: list[str]
    passed_over: list[str]


def sort_out(names: Iterable[str], sniff: Callable[[str], bool] = lambda name: True) -> Listing:
    """A picture that cannot be read still counts, so that its pages are not missed in silence.

    It is passed over only beside a readable twin, as when a camera writes RAW and JPEG. `sniff`
    decides for the files whose names say nothing.
    """
    paths = {name: PurePosixPath(name.casefold()) for name in sorted(names, key=natural_key)}
    twins = {_shot(path) for path in paths.values() if path.suffix in READABLE}
    listing = Listing([], [])
    for name, path in paths.items():
        if any(map(_is_hidden, path.parts)):
            continue
        if path.suffix in OTHER_PICTURES:
            wanted = _shot(path) not in twins
        else:
            wanted = path.suffix in READABLE or (path.suffix not in SIDECARS and sniff(name))
        (listing.photographs if wanted else listing.passed_over).append(name)
    return listing


def refuse_raw(name: str) -> None:
    if PurePosixPath(name.casefold()).suffix in CAMERA_RAW:
        raise UnreadablePhotographError(opening.CAMERA_RAW)


def page_name(name: str, frame: int) -> str:
    """What one page of a TIFF or PDF is called."""
    return f"{name}/{frame}"


def _shot(path: PurePosixPath) -> PurePosixPath:
    """Cameras put RAW beside the JPEG, and people often move each to a folder of its kind."""
    folders = (part for part in path.parent.parts if f".{part}" not in _KIND_FOLDERS)
    return PurePosixPath(*folders, path.stem)


def list_folder(folder: Path) -> Listing:
    names: list[str] = []
    for parent, children, files in os.walk(folder, onerror=_refuse, followlinks=True):
        children[:] = [
            child
            for child in children
            if not _is_hidden(child.casefold()) and not _links_upwards(Path(parent, child))
        ]
        names += (Path(parent, file).relative_to(folder).as_posix() for file in files)
    listing = sort_out(
        names, lambda name: (folder / name).is_file() and looks_like_photograph(folder / name)
    )
    if not listing.photographs:
        raise PageImproverError(f"{folder} holds no {opening.FORMAT_NAMES} pictures.")
    return listing


def book_folders(folder: Path) -> tuple[list[Path], list[str]]:
    """The subfolders in natural order, and the names of the files that lie beside them."""
    shown = (path for path in folder.iterdir() if not _is_hidden(path.name.casefold()))
    paths = sorted(shown, key=lambda path: natural_key(path.name))
    if not any(path.is_dir() for path in paths):
        raise PageImproverError(f"{folder} has no subfolders.")
    return [path for path in paths if path.is_dir()], [p.name for p in paths if not p.is_dir()]


def printable(name: str) -> str:
    # Names in an old code page arrive from the file system as lone surrogates.
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name in SYSTEM_NAMES


def _links_upwards(folder: Path) -> bool:
    target = folder.resolve()
    return any(parent.resolve().is_relative_to(target) for parent in folder.parents)


def _refuse(error: OSError) -> None:
    raise error
