"""A finished book as the formats see it, and what a format makes of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pageimprover.finishing.pages import PageFile
from pageimprover.numbering import Number, label_of, with_blanks
from pageimprover.ordering import page_file_name
from pageimprover.text.ocr import Word

MATTER_NAMES = {"front": "Front matter", "core": "Core text", "back": "Back matter"}


@dataclass(frozen=True)
class Stored:
    """A file that is in the storage already, and is not copied."""

    name: str
    size: int
    sha256: str = ""


@dataclass(frozen=True)
class Leaf:
    place: int
    """From 1, in reading order."""
    side: str
    layout: str
    number: Number
    matter: str
    """Front, core or back, or nothing if that is not known."""
    origin: dict[str, Any]
    """Its photograph and its crop, and who set that."""
    file: Stored
    facts: PageFile
    words: Callable[[], list[Word]]

    @property
    def label(self) -> str:
        return label_of(self.number)

    @property
    def suffix(self) -> str:
        return self.file.name[self.file.name.rindex(".") :]

    def pixel_box(self, word: Word) -> tuple[float, float, float, float]:
        (left, top, width, height), (x, y, across, down) = self.facts.content, word.box
        return left + x * width, top + y * height, across * width, down * height


@dataclass(frozen=True)
class Volume:
    title: str
    author: str
    identifier: str
    languages: list[str]
    direction: str
    stem: str
    """Safe in any file name."""
    made_at: datetime
    leaves: list[Leaf]
    read: Callable[[str], bytes]
    settings: dict[str, Any]
    provenance: dict[str, Any] = field(default_factory=dict)
    masters: dict[str, Stored] = field(default_factory=dict)
    masks: dict[str, Stored] = field(default_factory=dict)

    def name_of(self, leaf: Leaf, suffix: str | None = None) -> str:
        return page_file_name(leaf.place, len(self.leaves), suffix or leaf.suffix)

    @property
    def paired(self) -> list[Leaf | None]:
        order = with_blanks([leaf.side for leaf in self.leaves], self.direction)
        return [None if index is None else self.leaves[index] for index in order]

    @property
    def parts(self) -> dict[str, list[Leaf]]:
        found = {
            part: [leaf for leaf in self.leaves if leaf.matter == part] for part in MATTER_NAMES
        }
        return {part: leaves for part, leaves in found.items() if leaves}


Content = Stored | bytes | Iterator[bytes]
Entry = tuple[str, Content]
Package = dict[str, Iterable[Entry] | Content]
"""From the name of each download to its content, or to its members if the name ends in .zip."""
