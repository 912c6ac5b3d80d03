"""A BagIt 1.0 bag: masters, pages, METS, ALTO, masks and provenance."""

from collections.abc import Iterator

from pageimprover.checksums import sha256_of
from pageimprover.formats.alto import alto_of
from pageimprover.formats.markup import to_json
from pageimprover.formats.mets import mets_of
from pageimprover.formats.plain import crops_of
from pageimprover.formats.volume import Entry, Package, Stored, Volume


def package(volume: Volume) -> Package:
    return {
        f"{volume.stem}.zip": ((f"{volume.stem}/{path}", content) for path, content in _bag(volume))
    }


def _bag(volume: Volume) -> Iterator[Entry]:
    payload: dict[str, Stored] = {}

    def listed(path: str, content: Stored | bytes) -> Entry:
        is_new = isinstance(content, bytes)
        payload[path] = Stored("", len(content), sha256_of(content)) if is_new else content  # type: ignore[arg-type,assignment]
        return f"data/{path}", content

    for folder, files in (("masters", volume.masters), ("masks", volume.masks)):
        yield from (listed(f"{folder}/{name}", file) for name, file in files.items())
    for leaf in volume.leaves:
        yield listed(f"pages/{volume.name_of(leaf)}", leaf.file)
        if volume.settings["text"] != "none":
            yield listed(
                f"alto/{volume.name_of(leaf, '.xml')}",
                alto_of(leaf, f"../pages/{volume.name_of(leaf)}"),
            )
    yield listed("mets.xml", mets_of(volume, dict(payload)))
    yield listed(
        "provenance.json",
        to_json({**volume.provenance, "settings": volume.settings, "pages": crops_of(volume)}),
    )
    info = {
        "Bagging-Date": volume.made_at.date(),
        "Bag-Software-Agent": "PageImprover",
        "External-Description": volume.title,
        "External-Identifier": volume.identifier,
        "Source-Organization": volume.settings["institution"],
        "Payload-Oxum": f"{sum(file.size for file in payload.values())}.{len(payload)}",
    }
    tags = {
        "bagit.txt": "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
        "bag-info.txt": "".join(f"{key}: {value}\n" for key, value in info.items() if value),
        "manifest-sha256.txt": "".join(
            f"{file.sha256}  data/{path}\n" for path, file in payload.items()
        ),
    }
    yield from ((name, text.encode()) for name, text in tags.items())
    yield (
        "tagmanifest-sha256.txt",
        "".join(f"{sha256_of(t.encode())}  {name}\n" for name, t in tags.items()).encode(),
    )
