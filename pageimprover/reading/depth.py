"""The pixels that 8-bit colour would not keep: 16 bits, and grey with its own profile."""

from typing import IO

import cv2
import numpy as np
from PIL import ExifTags, Image

from pageimprover.arrays import Pixels


def grey_levels(image: Image.Image) -> Pixels:
    """Pillow's own conversion clips deep grey to white, and ignores "white is zero"."""
    tags = getattr(image, "tag_v2", {})
    white = 2 ** min(tags.get(ExifTags.Base.BitsPerSample, (16,))[0], 16) - 1
    levels = cv2.multiply(np.asarray(image, np.uint16), 65535 / white)
    return 65535 - levels if tags.get(ExifTags.Base.PhotometricInterpretation) == 0 else levels


def decode_faithfully(image: Image.Image, file: IO[bytes]) -> Pixels | None:
    """Nothing for a picture that 8-bit colour holds whole."""
    if image.mode.startswith("I"):
        return grey_levels(image)
    if image.mode == "L" and image.format != "JPEG" and not image.has_transparency_data:
        return np.asarray(image)
    if image.mode not in ("RGB", "RGBA") or (bits := _bits_of(image, file)) <= 8:
        return None
    file.seek(0)
    content, frame = np.frombuffer(file.read(), np.uint8), image.tell()
    _, pages = cv2.imdecodemulti(content, cv2.IMREAD_UNCHANGED, range=(frame, frame + 1))
    if not pages:
        raise ValueError("its 16-bit pixels cannot be decoded")
    # Loading leaves the orientation tag as it is after any other decoding.
    image.load()
    colours = cv2.multiply(pages[0][..., :3], (65535 / (2**bits - 1),) * 3)
    if pages[0].shape[2] == 4:
        colours = (65535 - (65535 - colours) * (pages[0][..., 3:] / (2**bits - 1))).astype(
            np.uint16
        )
    return colours


def _bits_of(image: Image.Image, file: IO[bytes]) -> int:
    if image.format == "TIFF":
        return getattr(image, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, (8,))[0]
    file.seek(0)
    start = file.read(256)
    if image.format == "JPEG2000" and b"ihdr" in start:
        return start[start.index(b"ihdr") + 14] % 128 + 1
    return start[24] if image.format == "PNG" else 8
