"""What each format needs, and what builds it."""

from dataclasses import dataclass, field
from typing import Any

from exports.models import Format, Size
from pageimprover.finishing.encoding import JP2, JPEG, PNG, TIFF


@dataclass(frozen=True)
class Needs:
    builder: str
    """Named, so that the web process need not import it."""
    file_types: tuple[str, ...] = (JPEG, PNG, TIFF, JP2)
    """The first stands in for any that the format cannot take. With none, no page is rendered."""
    bitonal_types: tuple[str, ...] = (PNG, TIFF)
    text: bool = False
    is_folder: bool = False
    plain_colours: bool = False
    fixed: dict[str, Any] = field(default_factory=dict)
    """Settings that go over those asked for."""


_IN = "pageimprover.formats"
_AS_CUT = {"size": Size.NATIVE, "margin": 0}
_UNTOUCHED = {**_AS_CUT, "retouched": False, "colour": "colour", "even_light": False}
NEEDS: dict[str, Needs] = {
    Format.IMAGES: Needs(f"{_IN}.plain.images"),
    Format.PDF: Needs(f"{_IN}.pdf.package", (JPEG,), (TIFF,), text=True),
    Format.IIIF: Needs(f"{_IN}.iiif.package", (JPEG, PNG), (PNG,), is_folder=True),
    Format.BAGIT: Needs(f"{_IN}.bag.package", text=True, is_folder=True),
    Format.HATHITRUST: Needs(
        f"{_IN}.hathitrust.package", (JP2, TIFF), (TIFF,), text=True, plain_colours=True
    ),
    Format.INTERNET_ARCHIVE: Needs(f"{_IN}.internet_archive.package", bitonal_types=(TIFF,)),
    Format.CROPS: Needs(f"{_IN}.plain.crops", (), ()),
    Format.TEXT: Needs(f"{_IN}.plain.core_text", (), (), text=True),
    Format.FIGURES: Needs(f"{_IN}.plain.figures", is_folder=True, fixed=_AS_CUT),
    Format.MASKS: Needs(
        f"{_IN}.labels.package",
        (PNG,),
        (PNG,),
        is_folder=True,
        plain_colours=True,
        fixed=_UNTOUCHED,
    ),
}
