"""A finished page as a file. It carries its profile and resolution, and no other metadata."""

import io
import struct
import zlib
from dataclasses import replace

import cv2
import numpy as np
import simplejpeg
import tifffile
from PIL import Image

from pageimprover.finishing.tones import in_eight_bits, without_profile
from pageimprover.photographs import Photograph

JPEG, PNG, TIFF, JP2 = "jpeg", "png", "tiff", "jp2"
SUFFIXES = {JPEG: ".jpg", PNG: ".png", TIFF: ".tif", JP2: ".jp2"}
MEDIA_TYPES = {suffix: f"image/{file_type}" for file_type, suffix in SUFFIXES.items()}

_METRES_AN_INCH = 0.0254
_PROFILE_PIECE = 65_000


def encode(page: Photograph, file_type: str, quality: int, ppi: int | None, bitonal: bool) -> bytes:
    if file_type == JPEG:
        return _jpeg(replace(page, pixels=in_eight_bits(page.pixels)), quality, ppi)
    if file_type == PNG:
        return _png(page, ppi, bitonal)
    if file_type == TIFF:
        return _fax(page, ppi) if bitonal else _tiff(page, ppi)
    return _jp2(page, ppi)


def _jpeg(page: Photograph, quality: int, ppi: int | None) -> bytes:
    space, sampling = ("BGR", "420") if page.pixels.ndim == 3 else ("GRAY", "Gray")
    plain = simplejpeg.encode_jpeg(np.atleast_3d(page.pixels), quality, space, sampling, False)
    # The encoder's JFIF segment ends at byte 20, and holds the resolution from byte 13.
    resolution = struct.pack(">BHH", 1, *[min(ppi, 65535)] * 2) if ppi else plain[13:18]
    profile = page.icc_profile or b""
    pieces = [profile[at : at + _PROFILE_PIECE] for at in range(0, len(profile), _PROFILE_PIECE)]
    segments = (
        struct.pack(">HH12sBB", 0xFFE2, len(piece) + 16, b"ICC_PROFILE", place, len(pieces)) + piece
        for place, piece in enumerate(pieces, 1)
    )
    return b"".join([plain[:13], resolution, plain[18:20], *segments, memoryview(plain)[20:]])


def _png(page: Photograph, ppi: int | None, bitonal: bool) -> bytes:
    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    plain = cv2.imencode(".png", page.pixels, [cv2.IMWRITE_PNG_BILEVEL, 1] * bitonal)[1].tobytes()
    extras = [b"iCCPprofile\0\0" + zlib.compress(page.icc_profile)] if page.icc_profile else []
    if ppi:
        extras.append(b"pHYs" + struct.pack(">IIB", *[round(ppi / _METRES_AN_INCH)] * 2, 1))
    # The header chunk ends at byte 33.
    return b"".join([plain[:33], *map(chunk, extras), plain[33:]])


def _tiff(page: Photograph, ppi: int | None) -> bytes:
    file, is_colour = io.BytesIO(), page.pixels.ndim == 3
    tifffile.imwrite(
        file,
        cv2.cvtColor(page.pixels, cv2.COLOR_BGR2RGB) if is_colour else page.pixels,
        photometric="rgb" if is_colour else "minisblack",
        resolution=(ppi, ppi) if ppi else None,
        iccprofile=page.icc_profile,
        software="PageImprover",
        metadata=None,
    )
    return file.getvalue()


def _fax(page: Photograph, ppi: int | None) -> bytes:
    """Group 4 with white as zero, which archives ask for, and in one strip, which PDF needs."""
    file, resolution = io.BytesIO(), {"dpi": (ppi, ppi)} if ppi else {}
    options = {"compression": "group4", "strip_size": page.pixels.size, **resolution}
    # Pillow inverts such a picture pixel by pixel in Python, so the tag is changed afterwards.
    Image.fromarray(page.pixels == 0).save(file, "TIFF", **options)
    file.seek(0)
    with tifffile.TiffFile(file) as written:
        written.pages.first.tags["PhotometricInterpretation"].overwrite(0)
    return file.getvalue()


def _jp2(page: Photograph, ppi: int | None) -> bytes:
    """Lossless."""

    def box(kind: bytes, content: bytes) -> bytes:
        return struct.pack(">I4s", len(content) + 8, kind) + content

    # JP2 allows only a profile of curves and a matrix.
    if page.icc_profile and b"A2B0" in page.icc_profile[:1024]:
        page = without_profile(page)
    lossless = [cv2.IMWRITE_JPEG2000_COMPRESSION_X1000, 1000]
    plain = cv2.imencode(".jp2", page.pixels, lossless)[1].tobytes()
    header, colour, stream = (plain.index(kind) - 4 for kind in (b"jp2h", b"colr", b"jp2c"))
    boxes = [plain[header + 8 : colour], plain[colour:stream]]
    if page.icc_profile:
        boxes[1] = box(b"colr", b"\2\0\0" + page.icc_profile)
    if ppi:
        capture = struct.pack(">HHHHbb", ppi, 254, ppi, 254, 4, 4)
        boxes.append(box(b"res ", box(b"resc", capture)))
    return b"".join([plain[:header], box(b"jp2h", b"".join(boxes)), plain[stream:]])
