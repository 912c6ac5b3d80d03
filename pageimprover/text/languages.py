"""From a language as a cataloguer writes it to the names that Tesseract and formats use."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from pageimprover.text.ocr import NoOcrError

if TYPE_CHECKING:
    from langcodes import Language

UNSTATED = {"ltr": ["eng"], "rtl": ["urd", "ara", "fas", "heb"]}
_MODELS = {"zho": "chi_sim", "ota": "ara", "nob": "nor"}


def tags_of(written: str) -> list[str]:
    """BCP 47, for those that are known."""
    return [language.to_tag() for name in _names(written) if (language := _find(name))]


def tesseract_languages(written: str, direction: str, installed: Collection[str]) -> str:
    if not (names := _names(written)):
        if usual := [name for name in UNSTATED[direction] if name in installed]:
            return "+".join(usual[:2])
        raise NoOcrError("Give the book's language in its details, so that its text can be read.")
    return "+".join(dict.fromkeys(_model_for(name, installed) for name in names))


def _model_for(name: str, installed: Collection[str]) -> str:
    if name.lower() in installed:
        return name.lower()
    if not (language := _find(name)):
        raise NoOcrError(f'"{name}" is not known as a language. Write its name or its ISO code.')
    code = _MODELS.get(language.to_alpha3(), language.to_alpha3())
    if code not in installed:
        raise NoOcrError(
            f"Install Tesseract's {language.language_name()} data where the worker runs "
            f"(on Debian, apt install tesseract-ocr-{code.replace('_', '-')})."
        )
    return code


def _names(written: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;+/&،]| and ", written) if name.strip()]


def _find(name: str) -> Language | None:
    # Its tables take a tenth of a second to load.
    import langcodes

    if len(name.split("-")[0]) <= 3 and langcodes.tag_is_valid(name):
        return langcodes.get(name)
    with suppress(LookupError):
        return langcodes.find(name)
    return None
