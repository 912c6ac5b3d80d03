"""What the camera recorded. Read it after decoding: the TIFF and HEIC decoders turn the picture
themselves, and drop the orientation."""

import struct
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from PIL import ExifTags, Image

_FLIPPED, _CLOCKWISE_TURNS = (2, 4, 5, 7), {3: 2, 4: 2, 5: 3, 6: 1, 7: 1, 8: 3}


@dataclass(frozen=True)
class Exif:
    flipped: bool
    turns: int
    """Quarter turns clockwise, to be given after any flip from left to right."""
    captured_at: str
    """Text that sorts by time. Empty if the camera did not say."""

    @classmethod
    def of(cls, image: Image.Image) -> Self:
        orientation, details = 1, {}
        # Damaged tags are no reason to refuse a whole picture.
        with suppress(SyntaxError, ValueError, TypeError, OSError, struct.error):
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
            details = image.getexif().get_ifd(ExifTags.IFD.Exif)
        moment, fraction = (
            "".join(filter(str.isdecimal, str(details.get(tag, ""))))
            for tag in (ExifTags.Base.DateTimeOriginal, ExifTags.Base.SubsecTimeOriginal)
        )
        captured_at = f"{moment}.{fraction[:6]:0<6}" if len(moment) == 14 and int(moment) else ""
        return cls(orientation in _FLIPPED, _CLOCKWISE_TURNS.get(orientation, 0), captured_at)
