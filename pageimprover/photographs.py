"""The one reader for photographs. Everything that it returns is upright."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Self

import cv2
import numpy as np
import simplejpeg
from PIL import Image

from pageimprover.arrays import Outlines, Pixels
from pageimprover.errors import SeveralPagesError, UnreadablePhotographError
from pageimprover.reading import decoding, depth, opening, pdf
from pageimprover.reading.exif import Exif

type Source = Path | IO[bytes]

# A 24-megapixel JPEG decoded at one eighth falls between these two, and needs no resizing.
WORKING_SHORTEST, WORKING_LONGEST = 640, 768
WORKING_QUALITY = 92

_ROTATIONS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True)
class Photograph:
    """Pixels, perhaps reduced, with the size of the photograph. They are 8-bit BGR by default."""

    pixels: Pixels
    size: tuple[int, int]
    icc_profile: bytes | None = None
    captured_at: str = ""

    @classmethod
    def from_array(cls, pixels: Pixels) -> Self:
        return cls(pixels, (pixels.shape[1], pixels.shape[0]))

    def reduced(self, longest: int) -> Self:
        height, width = self.pixels.shape[:2]
        scale = longest / max(height, width)
        if scale >= 1:
            return self
        size = (max(round(width * scale), 1), max(round(height * scale), 1))
        pixels = cv2.resize(self.pixels, size, interpolation=cv2.INTER_AREA)
        return replace(self, pixels=pixels)

    def turned(self, quarters: int) -> Self:
        """Clockwise."""
        if not quarters % 4:
            return self
        size = self.size[::-1] if quarters % 2 else self.size
        return replace(self, pixels=cv2.rotate(self.pixels, _ROTATIONS[quarters % 4]), size=size)

    def in_srgb(self) -> Self:
        if not self.icc_profile or b"sRGB" in self.icc_profile:
            return replace(self, icc_profile=None)
        converted = decoding.to_srgb(_to_pillow(self.pixels), self.icc_profile)
        colours = cv2.COLOR_RGB2BGR if self.pixels.ndim == 3 else cv2.COLOR_RGB2GRAY
        pixels = cv2.cvtColor(np.asarray(converted.convert("RGB")), colours)
        return replace(self, pixels=pixels, icc_profile=None)

    def shrink(self, outlines: Outlines) -> Outlines:
        """Bring outlines from the photograph's pixels to these pixels."""
        scale = np.divide(self.pixels.shape[1::-1], self.size)
        return {side: corners * scale for side, corners in outlines.items()}


def read(
    source: Source, longest: int | None = None, frame: int = 0, faithful: bool = False
) -> Photograph:
    """Decode a photograph, at a fraction of its size if that leaves `longest` pixels or more.

    `frame` counts the pages of a TIFF or PDF from 1. `faithful` keeps 16 bits, and grey as grey.
    """
    with _as_file(source) as file:
        page_turns = None
        if pdf.is_pdf(file):
            (file, page_turns), frame = pdf.page_as_picture(file, frame), 0
        with opening.opened(file, frame) as image:
            size = image.size
            pixels, profile = (
                depth.decode_faithfully(image, file) if faithful else None,
                image.info.get("icc_profile"),
            )
            if pixels is None:
                pixels, profile = decoding.decode(image, file, longest)
            # A PDF's page says which way is up, and its pictures' own tags do not count.
            exif = Exif.of(image) if page_turns is None else Exif(False, page_turns, "")
    pixels = cv2.flip(pixels, 1) if exif.flipped else pixels
    return Photograph(pixels, size, profile, exif.captured_at).turned(exif.turns)


def read_working_copy(source: Source, frame: int = 0) -> Photograph:
    return read(source, WORKING_SHORTEST, frame).reduced(WORKING_LONGEST).in_srgb()


def count_pages(source: Source) -> int:
    """From the headers alone. It raises for a file that is no picture."""
    try:
        with _as_file(source) as file:
            if pdf.is_pdf(file):
                return pdf.count_pages(file)
            with opening.opened(file):
                return 1
    except SeveralPagesError as error:
        return error.count


def looks_like_photograph(source: Source) -> bool:
    """For a file whose name does not say. A damaged PDF counts, so that it is reported."""
    with _as_file(source) as file:
        is_pdf = pdf.is_pdf(file)
        try:
            return not pdf.is_text_document(file) if is_pdf else count_pages(file) > 0
        except UnreadablePhotographError:
            return is_pdf


def encode_jpeg(
    pixels: Pixels, quality: int = WORKING_QUALITY, icc_profile: bytes | None = None
) -> bytes:
    encoded = io.BytesIO()
    _to_pillow(pixels).save(encoded, "JPEG", quality=quality, icc_profile=icc_profile)
    return encoded.getvalue()


def decode_jpeg(data: bytes) -> Pixels:
    """For the product's own JPEGs, which need no checks."""
    return simplejpeg.decode_jpeg(data, "BGR")


def _to_pillow(pixels: Pixels) -> Image.Image:
    if pixels.ndim == 2:
        return Image.fromarray(pixels)
    return Image.frombuffer("RGB", pixels.shape[1::-1], pixels.tobytes(), "raw", "BGR", 0, 1)


@contextmanager
def _as_file(source: Source) -> Iterator[IO[bytes]]:
    if isinstance(source, Path):
        with source.open("rb") as file:
            yield file
    else:
        yield source
