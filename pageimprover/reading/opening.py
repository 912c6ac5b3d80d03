"""Opens a picture by its content, whatever it is called, and says what is wrong with a bad one."""

import errno
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import pi_heif
from PIL import ExifTags, Image, ImageSequence, TiffImagePlugin, UnidentifiedImageError

from pageimprover import limits
from pageimprover.errors import SeveralPagesError, UnreadablePhotographError

FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "JPEG2000", "HEIF", "AVIF", "BMP")
FORMAT_NAMES = "JPEG, PNG, TIFF, WebP, JPEG 2000, HEIC or PDF"
CAMERA_RAW = "It is a camera RAW file. Develop it to JPEG or TIFF, and add that."
# Canon's CR2 and CR3, and Olympus, Panasonic, Fujifilm and Phase One, by offset and mark.
_RAW_MARKS = [(8, b"CR\x02"), (4, b"ftypcrx"), (0, b"IIR"), (0, b"MMOR"), (0, b"IIU\0")]
_RAW_MARKS += [(0, b"FUJIFILM"), (8, b"IIII")]
_THUMBNAIL_OR_MASK = 0b101

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow warns above its limit and refuses above twice that; `check_size` refuses at the limit.
Image.MAX_IMAGE_PIXELS = limits.MOST_PIXELS


@contextmanager
def opened(file: IO[bytes], frame: int = 0) -> Iterator[Image.Image]:
    """`frame` counts a TIFF's pages from 1. Nought expects a file with only one."""
    file.seek(0)
    start = file.read(16)
    if not start:
        raise UnreadablePhotographError("It is empty.")
    if any(start[offset:].startswith(mark) for offset, mark in _RAW_MARKS):
        raise UnreadablePhotographError(CAMERA_RAW)
    try:
        image = Image.open(file, formats=FORMATS)
        if isinstance(image, TiffImagePlugin.TiffImageFile):
            _turn_to_page(image, frame)
        limits.check_size(image.size)
        yield image
    except UnidentifiedImageError as error:
        raise UnreadablePhotographError(
            f"It is not a {FORMAT_NAMES} picture, or its header is damaged."
        ) from error
    except Image.DecompressionBombError as error:
        raise UnreadablePhotographError(limits.TOO_LARGE) from error
    except (
        *(OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, RuntimeError),
        struct.error,
    ) as error:
        # An errno means that the disk failed us, which says nothing about the picture.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        cause = str(error).strip().rstrip(".")
        raise UnreadablePhotographError(f"It is damaged or cut short: {cause}.") from error


def _turn_to_page(image: TiffImagePlugin.TiffImageFile, frame: int) -> None:
    # Most RAW files are TIFFs whose only readable picture is a preview.
    if ExifTags.Base.DNGVersion in image.tag_v2:
        raise UnreadablePhotographError(CAMERA_RAW)
    has_hidden_picture = ExifTags.Base.SubIFDs in image.tag_v2
    pages = []
    for index, _ in enumerate(ImageSequence.Iterator(image)):
        if not image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & _THUMBNAIL_OR_MASK:
            pages.append(index)
        if frame and len(pages) == frame:
            return
        if index > 2 * limits.MOST_SPREADS:
            break
    if len(pages) > 1:
        raise SeveralPagesError(len(pages))
    if not pages and has_hidden_picture:
        raise UnreadablePhotographError(CAMERA_RAW)
    image.seek(pages[0] if pages else 0)
