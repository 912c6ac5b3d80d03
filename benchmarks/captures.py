"""Many distinct full-size files, made from a few real captures."""

import os
from pathlib import Path

import numpy as np
from PIL import Image, JpegImagePlugin

from pageimprover.parallel import map_in_order


def make_captures(originals: Path, folder: Path, count: int) -> list[Path]:
    """Each is an original shifted its own way, saved with the camera's own JPEG tables."""
    sources = sorted(originals.glob("*.jpg"))

    def make(index: int) -> Path:
        path = folder / f"{index:04}.jpg"
        if not path.exists():
            source = Image.open(sources[index % len(sources)])
            assert isinstance(source, JpegImagePlugin.JpegImageFile)
            # Whole blocks, so that saving again keeps the noise that decoding has to pay for.
            shift = 16 * (np.array(divmod(index // len(sources), 13)) - 6)
            shifted = Image.fromarray(np.roll(np.asarray(source), shift, (0, 1)))
            sampling = JpegImagePlugin.get_sampling(source)
            shifted.save(
                path, qtables=source.quantization, subsampling=sampling, exif=source.getexif()
            )
        return path

    folder.mkdir(parents=True, exist_ok=True)
    return list(map_in_order(make, range(count)))


def evict(paths: list[Path]) -> None:
    """Drop the files from the system's cache, so that each run reads them from the disk."""
    for path in paths:
        with path.open("rb") as file:
            os.fsync(file)
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
