"""The one step from a master to a finished page, for every format."""

import hashlib
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pageimprover.arrays import Pixels
from pageimprover.checksums import sha256_of
from pageimprover.crops import UNIT_SQUARE, Rectangle
from pageimprover.cutting import cut
from pageimprover.finishing import tones
from pageimprover.finishing.encoding import JPEG, encode
from pageimprover.photographs import Photograph

COLOUR, GREY, BITONAL = "colour", "grey", "bw"


@dataclass(frozen=True)
class Finish:
    """How one page is made. The defaults give a JPEG at the master's own resolution."""

    file_type: str = JPEG
    quality: int = 95
    colour: str = COLOUR
    even_light: bool = False
    turn: int = 0
    scale: float = 1.0
    canvas: tuple[int, int] | None = None
    """The page lies in the middle of this, with paper around it."""
    ppi: int | None = None
    plain_colours: bool = False
    """8-bit sRGB, for a destination that takes nothing else."""


@dataclass(frozen=True)
class PageFile:
    """What formats need to know about a finished page, without opening it."""

    width: int
    height: int
    ppi: int | None
    content: tuple[int, int, int, int]
    """The left, top, width and height of the page within its margins."""
    size: int
    sha256: str
    md5: str


def finish_page(master: Photograph, crop: Rectangle, finish: Finish) -> tuple[bytes, PageFile]:
    page = Photograph.from_array(_scaled_cut(master, crop, finish.scale))
    page = replace(page, icc_profile=master.icc_profile).turned(finish.turn)
    if finish.even_light:
        page = replace(page, pixels=tones.evenly_lit(page.pixels))
    if finish.colour != COLOUR:
        page = (tones.in_grey if finish.colour == GREY else tones.in_black_and_white)(page)
    if finish.plain_colours:
        page = replace(page, pixels=tones.in_eight_bits(page.pixels)).in_srgb()
    size = np.maximum(finish.canvas or 0, page.size)
    left, top = ((size - page.size) // 2).tolist()
    content = (left, top, *page.size)
    if finish.canvas:
        right, bottom = (size - page.size - (left, top)).tolist()
        paper = np.atleast_1d(
            np.percentile(page.pixels[::16, ::16], 75, axis=(0, 1), method="higher")
        )
        padded = cv2.copyMakeBorder(
            page.pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=paper.tolist()
        )
        page = replace(page, pixels=padded)
    data = encode(page, finish.file_type, finish.quality, finish.ppi, finish.colour == BITONAL)
    digests = sha256_of(data), hashlib.md5(data, usedforsecurity=False).hexdigest()
    return data, PageFile(int(size[0]), int(size[1]), finish.ppi, content, len(data), *digests)


def _scaled_cut(master: Photograph, crop: Rectangle, scale: float) -> Pixels:
    if scale == 1:
        return cut(master, crop)
    width, height = (max(round(length * scale), 1) for length in (crop.width, crop.height))
    if scale < 0.8:
        # Detail finer than the new pixels would alias, so it is smoothed away first.
        reach = crop.from_unit((UNIT_SQUARE - 0.5) * 1.04 + 0.5)
        (left, top), (right, bottom) = np.clip([reach.min(0), reach.max(0) + 1], 0, None).astype(
            int
        )
        left, top = min(left, master.size[0] - 1), min(top, master.size[1] - 1)
        part = cv2.GaussianBlur(
            master.pixels[top:bottom, left:right], (0, 0), 0.4 * (scale**-2 - 1) ** 0.5
        )
        master = Photograph.from_array(part)
        crop = replace(crop, centre_x=crop.centre_x - left, centre_y=crop.centre_y - top)
    return cut(master, crop, (width, height))
