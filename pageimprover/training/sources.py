"""Folders of training pictures, split by the book that each came from."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pageimprover import photographs
from pageimprover.arrays import Pixels
from pageimprover.errors import PageImproverError
from pageimprover.folders import list_folder

LEFT_OUT_EVERY = 3


def is_left_out(book: str, every: int = LEFT_OUT_EVERY) -> bool:
    """By the name alone, so that a book stays on its side from run to run and folder to folder."""
    return zlib.crc32(book.encode()) % every == 0


@dataclass(frozen=True)
class Picture:
    path: Path
    book: str
    labels: list[dict[str, Any]] | None

    def read(self, longest: int) -> Pixels:
        return photographs.read(self.path, longest).reduced(longest).in_srgb().pixels


def pictures_in(folder: Path) -> list[Picture]:
    """Each subfolder is a source, and one book unless its source.json names the books."""
    found = []
    for source in [path for path in sorted(folder.iterdir()) if path.is_dir()] or [folder]:
        info, labels = _read(source / "source.json").get("info", {}), _read(source / "labels.json")
        found += [
            Picture(source / name, info.get(name, {}).get("book", source.name), labels.get(name))
            for name in list_folder(source).photographs
        ]
    return found


def _read(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise PageImproverError(f"{path} cannot be read as JSON: {error}") from error
