"""The formats that follow no outside specification."""

from typing import Any

from pageimprover.formats.markup import to_json
from pageimprover.formats.volume import Leaf, Package, Volume
from pageimprover.spreadsheets import to_csv
from pageimprover.text.ocr import plain_text

_CORNERS = [f"{corner}_{axis}" for corner in ("tl", "tr", "br", "bl") for axis in "xy"]


def images(volume: Volume) -> Package:
    return {f"{volume.stem}.zip": [(volume.name_of(leaf), leaf.file) for leaf in volume.leaves]}


def crops(volume: Volume) -> Package:
    rows = crops_of(volume)
    return {f"{volume.stem}.json": to_json(rows), f"{volume.stem}.csv": _table(rows)}


def core_text(volume: Volume) -> Package:
    """A form feed ends each page."""
    core = volume.parts.get("core", []) if volume.parts else volume.leaves
    return {f"{volume.stem}.txt": (f"{plain_text(leaf.words())}\f".encode() for leaf in core)}


def figures(volume: Volume) -> Package:
    rows = [{"image": volume.name_of(leaf), **leaf.origin} for leaf in volume.leaves]
    pictures = [(volume.name_of(leaf), leaf.file) for leaf in volume.leaves]
    return {
        f"{volume.stem}.zip": [
            *pictures,
            ("figures.json", to_json(rows)),
            ("figures.csv", _table(rows)),
        ]
    }


def crops_of(volume: Volume) -> list[dict[str, Any]]:
    def describe(leaf: Leaf) -> dict[str, Any]:
        place = {"page": leaf.place, "label": leaf.label, "side": leaf.side, "layout": leaf.layout}
        return {**place, "matter": leaf.matter, **leaf.origin}

    return list(map(describe, volume.leaves))


def _table(rows: list[dict[str, Any]]) -> bytes:
    names = [name for name in rows[0] if name != "corners"]
    cells = (
        [*(row[name] for name in names), *(v for point in row["corners"] for v in point)]
        for row in rows
    )
    return to_csv([[*names, *_CORNERS], *cells])
