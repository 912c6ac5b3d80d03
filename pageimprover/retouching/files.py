"""Retouches pages from file to file."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from tqdm import tqdm

from pageimprover import photographs
from pageimprover.arrays import Array
from pageimprover.errors import PageImproverError, UnreadablePhotographError
from pageimprover.finishing import encoding
from pageimprover.finishing.tones import in_eight_bits
from pageimprover.parallel import map_in_order
from pageimprover.photographs import Photograph
from pageimprover.retouching import proposing
from pageimprover.retouching.filling import rebuild
from pageimprover.retouching.patches import layer_of

_FILE_TYPES = {suffix: name for name, suffix in encoding.SUFFIXES.items()} | {
    ".jpeg": encoding.JPEG,
    ".tiff": encoding.TIFF,
}


def retouch_file(
    source: Path, out: Path, mask: Path | None, mask_out: Path | None, model: Path | None
) -> None:
    for path in filter(None, (out, mask_out)):
        if path.suffix.lower() not in _FILE_TYPES:
            raise PageImproverError(f"End {path} with one of {', '.join(_FILE_TYPES)}.")
    page = photographs.read(source, faithful=True)
    removed = _read_mask(mask, page) if mask else _proposed(page, model)
    _write(replace(page, pixels=rebuild(page.pixels, removed)), out, _ppi_of(source))
    if mask_out:
        _write(Photograph.from_array(removed * np.uint8(255)), mask_out, None)


def retouch_files(pages: Mapping[str, Path], out: Path, model: Path | None) -> list[str]:
    """Each gets `.png` after its name, so that no other pixel changes. Gives what went wrong."""
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise PageImproverError(f"{out} is not an empty folder. Choose another.")

    def retouch(name: str) -> str:
        try:
            retouch_file(pages[name], out / f"{name}.png", None, None, model)
        except UnreadablePhotographError as error:
            return f"{name}: {error}"
        return ""

    done = tqdm(map_in_order(retouch, pages), "Retouching", len(pages), disable=None)
    return list(filter(None, done))


def _read_mask(path: Path, page: Photograph) -> Array:
    mask = photographs.read(path)
    if mask.size != page.size:
        raise PageImproverError(
            f"The mask is {mask.size[0]} x {mask.size[1]} pixels, "
            f"and the page {page.size[0]} x {page.size[1]}."
        )
    return mask.pixels.min(axis=2) > 191


def _proposed(page: Photograph, model: Path | None) -> Array:
    pixels = replace(page, pixels=in_eight_bits(page.pixels)).in_srgb().pixels
    colours = cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR) if pixels.ndim == 2 else pixels
    return layer_of(page.size, proposing.load(model).propose(colours)) > 0


def _ppi_of(path: Path) -> int | None:
    with suppress(OSError), Image.open(path) as image:
        ppi = float(image.info.get("dpi", (0,))[0])
        return round(ppi) if 1 < ppi < 65535 else None
    return None


def _write(page: Photograph, path: Path, ppi: int | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        encoding.encode(page, _FILE_TYPES[path.suffix.lower()], 95, ppi, bitonal=False)
    )
