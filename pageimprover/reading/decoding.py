"""From an opened picture to 8-bit pixels, decoding no more than is needed."""

import io
import math
import re
from typing import IO

import cv2
import numpy as np
import simplejpeg
from PIL import Image, ImageCms, Jpeg2KImagePlugin

from pageimprover.arrays import Pixels
from pageimprover.reading.depth import grey_levels

SRGB = ImageCms.createProfile("sRGB")
# Pillow would fill the rest of such a JPEG with grey, and say nothing.
_LOST_DATA = re.compile("premature end|bad huffman|bad arithmetic|instead of RST", re.IGNORECASE)


def decode(image: Image.Image, file: IO[bytes], longest: int | None) -> tuple[Pixels, bytes | None]:
    """BGR pixels, and the RGB profile that they are in. Other colour spaces become sRGB."""
    profile = image.info.get("icc_profile")
    if image.format in ("JPEG", "MPO"):
        pixels = _decode_jpeg(image, file, longest)
        if pixels is not None:
            return pixels, profile
    if longest:
        _reduce(image, longest)
    image.load()
    image = _to_eight_bits(image)
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    if image.mode in ("CMYK", "L") and profile:
        image = to_srgb(image, profile)
    is_rgb_profile = (profile or b"")[16:20] == b"RGB "
    rgb = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), profile if is_rgb_profile else None


def to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    try:
        return (
            ImageCms.profileToProfile(image, io.BytesIO(profile), SRGB, outputMode="RGB") or image
        )
    except ImageCms.PyCMSError:
        # Viewers too ignore a profile that is damaged or does not fit the picture.
        return image


def _decode_jpeg(image: Image.Image, file: IO[bytes], longest: int | None) -> Pixels | None:
    """Refuses lost data. Gives nothing for an unusual JPEG, which Pillow then decodes."""
    shrink = next((by for by in (8, 4, 2) if longest and max(image.size) / by >= longest), 1)
    width, height = (math.ceil(side / shrink) for side in image.size)
    file.seek(0)
    try:
        space = "CMYK" if image.mode == "CMYK" else "BGR"
        pixels = simplejpeg.decode_jpeg(file.read(), space, min_width=width, min_height=height)
    except ValueError as error:
        if _LOST_DATA.search(str(error)):
            raise
        return None
    is_plain = image.mode == "RGB" or (image.mode == "L" and not image.info.get("icc_profile"))
    return pixels if is_plain else None


def _reduce(image: Image.Image, longest: int) -> None:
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


def _to_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return Image.fromarray(cv2.convertScaleAbs(grey_levels(image), alpha=1 / 257))
    return image.point(lambda level: level * 255).convert("L") if image.mode == "F" else image
