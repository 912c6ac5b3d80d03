"""HathiTrust's submission package: one flat ZIP, named after the volume's identifier."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import yaml

from pageimprover.formats.volume import Entry, Leaf, Package, Volume
from pageimprover.text.ocr import plain_text

LEAST_PPI = {"colour": 300, "grey": 300, "bw": 600}


def broken_rules(
    identifier: str, ppis: Sequence[int | None], settings: dict[str, Any]
) -> list[str]:
    broken, least = [], LEAST_PPI[settings["colour"]]
    if not identifier:
        broken.append("Give the book its barcode or ARK as its identifier.")
    if not settings["institution"]:
        broken.append("Name the institution that scanned it, in a preset or the export's settings.")
    if None in ppis:
        broken.append("Give the book's page size or its ppi.")
    elif (lowest := min(ppi or 0 for ppi in ppis)) < least:
        broken.append(f"Such pages need {least} ppi, and these have as little as {lowest}.")
    return broken


def package(volume: Volume) -> Package:
    name = volume.identifier.lower().translate(str.maketrans(":/", "+=", '\\*?"<>| '))
    return {f"{name}.zip": _members(volume)}


def _members(volume: Volume) -> Iterator[Entry]:
    sums = {}

    def summed(name: str, text: str) -> Entry:
        sums[name] = hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
        return name, text.encode()

    for leaf in volume.leaves:
        sums[_name(leaf)] = leaf.facts.md5
        yield _name(leaf), leaf.file
        yield summed(f"{leaf.place:08}.txt", plain_text(leaf.words()))
    yield summed("meta.yml", yaml.safe_dump(_meta(volume), allow_unicode=True, sort_keys=False))
    yield "checksum.md5", "".join(f"{digest}  {name}\n" for name, digest in sums.items()).encode()


def _name(leaf: Leaf) -> str:
    return f"{leaf.place:08}{leaf.suffix}"


def _meta(volume: Volume) -> dict[str, Any]:
    order = "right-to-left" if volume.direction == "rtl" else "left-to-right"
    captured = volume.made_at
    with suppress(ValueError):
        earliest = min(filter(None, (leaf.origin["captured_at"] for leaf in volume.leaves)))
        captured = datetime.strptime(earliest[:14], "%Y%m%d%H%M%S")
    pages = {_name(leaf): _page_data(volume, leaf) for leaf in volume.leaves}
    return {
        "capture_date": captured.astimezone().isoformat(timespec="seconds"),
        "scanner_user": volume.settings["institution"],
        "scanning_order": order,
        "reading_order": order,
        **(
            {"pagedata": {name: data for name, data in pages.items() if data}}
            if any(pages.values())
            else {}
        ),
    }


def _page_data(volume: Volume, leaf: Leaf) -> dict[str, str]:
    is_bound = any(other.layout == "spread" for other in volume.leaves[:3] + volume.leaves[-3:])
    starts_core = leaf.matter == "core" and (
        leaf.place == 1 or volume.leaves[leaf.place - 2].matter != "core"
    )
    tags = {
        "FRONT_COVER": is_bound and leaf.layout == "single" and leaf.place == 1,
        "BACK_COVER": is_bound and leaf.layout == "single" and leaf.place == len(volume.leaves),
        "FOLDOUT": leaf.layout == "foldout",
        "FIRST_CONTENT_CHAPTER_START": starts_core,
    }
    data = {
        "orderlabel": leaf.label,
        "label": ", ".join(tag for tag, holds in tags.items() if holds),
    }
    return {key: value for key, value in data.items() if value}
