"""A IIIF Presentation 3 manifest with its images, to put on any web server."""

from typing import Any

from pageimprover.finishing.encoding import MEDIA_TYPES
from pageimprover.formats.markup import to_json
from pageimprover.formats.volume import MATTER_NAMES, Leaf, Package, Volume
from pageimprover.numbering import with_blanks

PLACEHOLDER = "https://example.org/iiif"


def package(volume: Volume) -> Package:
    images = [(f"images/{volume.name_of(leaf)}", leaf.file) for leaf in volume.leaves]
    return {f"{volume.stem}.zip": [("manifest.json", to_json(_manifest(volume))), *images]}


def _manifest(volume: Volume) -> dict[str, Any]:
    base = (volume.settings["base_url"] or PLACEHOLDER).rstrip("/")
    # A fold-out is shown by itself, and takes no place in an opening.
    paged = [leaf for leaf in volume.leaves if leaf.layout != "foldout"]
    order = with_blanks([leaf.side for leaf in paged], volume.direction)
    after_blanks = {
        paged[order[at + 1] or 0].place for at, index in enumerate(order) if index is None
    }
    canvases: list[dict[str, Any]] = []
    for leaf in volume.leaves:
        if leaf.place in after_blanks:
            canvases.append(
                _canvas(f"{base}/canvas/before-{leaf.place}", leaf, "Blank") | {"items": []}
            )
        canvases.append(_painted(base, volume, leaf))
    facts = {
        "Author": volume.author,
        "Identifier": volume.identifier,
        "Language": ", ".join(volume.languages),
    }
    ranges = [
        {
            "id": f"{base}/range/{part}",
            "type": "Range",
            "label": {"en": [MATTER_NAMES[part]]},
            "items": [{"id": f"{base}/canvas/{leaf.place}", "type": "Canvas"} for leaf in leaves],
        }
        for part, leaves in volume.parts.items()
    ]
    # A viewer reads a value that begins with < and ends with > as HTML.
    metadata = [
        {"label": {"en": [label]}, "value": {"none": [f" {value}" if value[0] == "<" else value]}}
        for label, value in facts.items()
        if value
    ]
    return {
        "@context": "http://iiif.io/api/presentation/3/context.json",
        "id": f"{base}/manifest.json",
        "type": "Manifest",
        "label": {"none": [volume.title]},
        **({"metadata": metadata} if metadata else {}),
        "viewingDirection": "right-to-left" if volume.direction == "rtl" else "left-to-right",
        "behavior": ["paged"],
        "items": canvases,
        **({"structures": ranges} if ranges else {}),
    }


def _canvas(address: str, leaf: Leaf, label: str) -> dict[str, Any]:
    size = {"width": leaf.facts.width, "height": leaf.facts.height}
    return {"id": address, "type": "Canvas", "label": {"none": [label]}, **size}


def _painted(base: str, volume: Volume, leaf: Leaf) -> dict[str, Any]:
    address = f"{base}/canvas/{leaf.place}"
    image = {
        "id": f"{base}/images/{volume.name_of(leaf)}",
        "type": "Image",
        "format": MEDIA_TYPES[leaf.suffix],
        "width": leaf.facts.width,
        "height": leaf.facts.height,
    }
    painting = {
        "id": f"{address}/image",
        "type": "Annotation",
        "motivation": "painting",
        "body": image,
        "target": address,
    }
    return _canvas(address, leaf, leaf.label or f"[{leaf.place}]") | {
        **({"behavior": ["non-paged"]} if leaf.layout == "foldout" else {}),
        "items": [{"id": f"{address}/page", "type": "AnnotationPage", "items": [painting]}],
    }
