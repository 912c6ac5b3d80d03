"""The one reader for photographs. Everything that it returns is upright."""

import errno
import io
import math
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self, TypeAlias

import cv2
import numpy as np
from PIL import (
    ExifTags,
    Image,
    ImageOps,
    ImageSequence,
    Jpeg2KImagePlugin,
    TiffImagePlugin,
    UnidentifiedImageError,
)

from pageimprover.arrays import Outlines, Pixels
from pageimprover.errors import UnreadablePhotographError

Source: TypeAlias = Path | IO[bytes]

FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "JPEG2000")
MOST_PIXELS = 300_000_000
SHORTEST_SIDE, LONGEST_SIDE = 32, 32_000
TOO_LARGE = f"It is over {MOST_PIXELS // 10**6} megapixels, or {LONGEST_SIDE} pixels a side."
# A 24-megapixel JPEG decoded at one eighth falls between these two, and needs no resizing.
WORKING_SHORTEST, WORKING_LONGEST = 640, 768
WORKING_QUALITY = 92

_SUBFILE_TYPE = 254

# Pillow warns above its limit and refuses above twice that; `_check_limits` refuses at the limit.
Image.MAX_IMAGE_PIXELS = MOST_PIXELS


@dataclass(frozen=True)
class Photograph:
    """8-bit BGR pixels, perhaps reduced, with the size of the photograph that they show."""

    pixels: Pixels
    size: tuple[int, int]
    icc_profile: bytes | None = None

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
        return type(self)(pixels, self.size, self.icc_profile)

    def shrink(self, outlines: Outlines) -> Outlines:
        """Bring outlines from the photograph's pixels to these pixels."""
        scale = np.divide(self.pixels.shape[1::-1], self.size)
        return {side: corners * scale for side, corners in outlines.items()}


def read(source: Source, longest: int | None = None) -> Photograph:
    """Decode a photograph, at a fraction of its size if that leaves `longest` pixels or more."""
    with _opened(source) as image:
        size = image.size
        if longest:
            _reduce_decoding(image, longest)
        image.load()
        # The TIFF decoder turns the picture itself, and then reports no orientation.
        if image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
            size = size[::-1]
        ImageOps.exif_transpose(image, in_place=True)
        profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA") else None
        pixels = cv2.cvtColor(np.asarray(_as_rgb(image)), cv2.COLOR_RGB2BGR)
        return Photograph(pixels, size, profile)


def read_working_copy(source: Source) -> Photograph:
    return read(source, WORKING_SHORTEST).reduced(WORKING_LONGEST)


def encode_jpeg(
    pixels: Pixels, quality: int = WORKING_QUALITY, icc_profile: bytes | None = None
) -> bytes:
    image = Image.frombuffer("RGB", pixels.shape[1::-1], pixels.tobytes(), "raw", "BGR", 0, 1)
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=quality, icc_profile=icc_profile)
    return encoded.getvalue()


def decode_jpeg(data: bytes) -> Pixels:
    return read(io.BytesIO(data)).pixels


@contextmanager
def _opened(source: Source) -> Iterator[Image.Image]:
    """Turns whatever is wrong with a file into an error that says so."""
    try:
        with Image.open(source, formats=FORMATS) as image:
            _check_limits(image)
            yield image
    except UnidentifiedImageError as error:
        raise UnreadablePhotographError(
            "It is empty, or is not a JPEG, PNG, TIFF, WebP or JPEG 2000 picture."
        ) from error
    except Image.DecompressionBombError as error:
        raise UnreadablePhotographError(TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error) as error:
        # An errno means that the disk failed us, which says nothing about the picture.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise UnreadablePhotographError(f"It is damaged or cut short: {error}.") from error


def _check_limits(image: Image.Image) -> None:
    if math.prod(image.size) > MOST_PIXELS or max(image.size) > LONGEST_SIDE:
        raise UnreadablePhotographError(TOO_LARGE)
    if min(image.size) < SHORTEST_SIDE:
        raise UnreadablePhotographError(f"It is under {SHORTEST_SIDE} pixels wide or high.")
    if isinstance(image, TiffImagePlugin.TiffImageFile) and image.is_animated:
        # Scanners add thumbnails and masks as further frames, and mark them in this tag.
        kinds = [frame.getexif().get(_SUBFILE_TYPE, 0) for frame in ImageSequence.Iterator(image)]
        pages = [index for index, kind in enumerate(kinds) if not kind & 0b101]
        if len(pages) > 1:
            raise UnreadablePhotographError(
                f"It holds {len(pages)} pages. Save each photograph as a file of its own."
            )
        image.seek(pages[0] if pages else 0)


def _reduce_decoding(image: Image.Image, longest: int) -> None:
    width, height = (math.ceil(side * longest / max(image.size)) for side in image.size)
    image.draft(None, (width, height))
    if isinstance(image, Jpeg2KImagePlugin.Jpeg2KImageFile):
        for halvings in range(1, _wavelet_levels(image) + 1):
            step = 2**halvings
            # Pillow rounds the reduced size and OpenJPEG rounds it up; they must agree.
            sizes_agree = all(-side % step <= step // 2 for side in image.size)
            if sizes_agree and max(image.size) / step >= longest:
                image.reduce = halvings


def _wavelet_levels(image: Jpeg2KImagePlugin.Jpeg2KImageFile) -> int:
    """How often the picture can be halved, from its coding style marker, which Pillow skips."""
    assert image.fp is not None
    image.fp.seek(0)
    header = image.fp.read(2**18)
    style = re.search(rb"(?s)\xff\x4f\xff\x51.+?\xff\x52\x00.{6}(.)", header)
    return min(style[1][0], 5) if style else 0


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey to white.
        image = Image.fromarray(cv2.convertScaleAbs(np.asarray(image, np.uint16), alpha=1 / 257))
    elif image.mode == "F":
        image = image.point(lambda level: level * 255)
    elif image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
