"""The order of photographs by name, and the order in which their pages are read."""

import unicodedata
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from natsort import natsort_keygen, ns

from pageimprover.crops import LEFT, PAGE, RIGHT

READING_ORDERS = {"ltr": (LEFT, RIGHT, PAGE), "rtl": (RIGHT, LEFT, PAGE)}

_natural = natsort_keygen(alg=ns.IGNORECASE)


def natural_key(name: str) -> tuple[Any, ...]:
    """Sorts 2 before 10 in any script's digits, and 2.jpg before 2a.jpg and 2-1.jpg."""
    path = PurePosixPath(unicodedata.normalize("NFC", name))
    return [_natural(part) for part in (*path.parent.parts, path.stem)], name


def in_reading_order[Page](sides: Mapping[str, Page], direction: str) -> list[Page]:
    return [sides[side] for side in READING_ORDERS[direction] if side in sides]


def page_file_name(number: int, total: int, suffix: str = ".jpg") -> str:
    return f"{number:0{max(4, len(str(total)))}}{suffix}"
