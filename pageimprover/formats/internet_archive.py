"""The Internet Archive's _images.zip, and the scandata that says how its pages lie."""

import re
import statistics
from typing import Any

from pageimprover.formats.markup import maker, to_bytes
from pageimprover.formats.volume import Leaf, Package, Volume
from pageimprover.ordering import READING_ORDERS

tag = maker()


def package(volume: Volume) -> Package:
    name = (
        re.sub(r"[^A-Za-z0-9._-]+", "_", volume.identifier or volume.title).strip("_.-")[:80]
        or "book"
    )
    images = [(f"{name}_{volume.name_of(leaf)}", leaf.file) for leaf in volume.leaves]
    return {f"{name}_images.zip": images, f"{name}_scandata.xml": _scandata(volume, name)}


def _scandata(volume: Volume, name: str) -> bytes:
    first, second = READING_ORDERS[volume.direction][:2]
    hands = {
        leaf.place: first if at % 2 else second for at, leaf in enumerate(volume.paired) if leaf
    }
    ppis = [leaf.facts.ppi for leaf in volume.leaves if leaf.facts.ppi]
    book = tag.bookData(
        tag.bookId(name),
        tag.leafCount(str(len(volume.leaves))),
        *([tag.dpi(str(statistics.median_low(ppis)))] if ppis else []),
        tag.globalHandedness(tag("page-progression", "rl" if volume.direction == "rtl" else "lr")),
    )
    pages = (_page(volume, leaf, hands[leaf.place]) for leaf in volume.leaves)
    return to_bytes(tag.book(book, tag.pageData(*pages)))


def _page(volume: Volume, leaf: Leaf, hand: str) -> Any:
    is_cover = leaf.layout == "single" and leaf.place in (1, len(volume.leaves))
    width, height = str(leaf.facts.width), str(leaf.facts.height)
    return tag.page(
        tag.handSide(hand.upper()),
        tag.pageType("Cover" if is_cover else "Foldout" if leaf.layout == "foldout" else "Normal"),
        tag.addToAccessFormats("true"),
        tag.origWidth(width),
        tag.origHeight(height),
        tag.cropBox(tag.x("0"), tag.y("0"), tag.w(width), tag.h(height)),
        *([tag.pageNumber(leaf.label)] if leaf.label else []),
        # The Archive numbers the leaves of an _images.zip from nought.
        leafNum=str(leaf.place - 1),
    )
