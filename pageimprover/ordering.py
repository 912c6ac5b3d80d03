"""Which files are photographs, the order of their names, and the order in which pages are read."""

import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

from natsort import natsort_keygen, ns

from pageimprover.crops import LEFT, PAGE, RIGHT

SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".png", ".tif", ".tiff", ".webp", ".jp2", ".j2k", ".jpf", ".jpx"}
)
READING_ORDERS = {"ltr": (LEFT, RIGHT, PAGE), "rtl": (RIGHT, LEFT, PAGE)}

_natural = natsort_keygen(alg=ns.IGNORECASE)


def is_photograph_name(name: str) -> bool:
    path = PurePosixPath(name)
    hidden = any(part.startswith(".") or part == "__MACOSX" for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not hidden


def natural_key(name: str) -> tuple[Any, ...]:
    """Sorts 2 before 10 in any script's digits, and 2.jpg before 2a.jpg and 2-1.jpg."""
    path = PurePosixPath(unicodedata.normalize("NFC", name))
    return [_natural(part) for part in (*path.parent.parts, path.stem)], name


def in_reading_order(sides: Iterable[str], direction: str) -> list[str]:
    return sorted(sides, key=READING_ORDERS[direction].index)


def page_file_name(number: int) -> str:
    return f"{number:04}.jpg"
