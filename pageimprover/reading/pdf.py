"""The photograph on each page of a PDF."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import pypdfium2 as pdfium
from pypdfium2 import raw

from pageimprover import limits
from pageimprover.errors import SeveralPagesError, UnreadablePhotographError

LEAST_COVER = 0.4
TEXT_PAGE_SCALE = 300 / 72
PAGES_TO_SNIFF = 5

# PDFium is not safe between threads.
_pdfium = threading.Lock()


def is_pdf(file: IO[bytes]) -> bool:
    file.seek(0)
    return file.read(64).lstrip().startswith(b"%PDF-")


def count_pages(file: IO[bytes]) -> int:
    with _document(file) as document:
        return len(document)


def is_text_document(file: IO[bytes]) -> bool:
    """Notes or a catalogue record that lie beside the photographs."""
    with _document(file) as document:
        first_pages = (document[index] for index in range(min(len(document), PAGES_TO_SNIFF)))
        return not any(sum(_cover(i) for i in _images(page)) > 0.1 for page in first_pages)


def page_as_picture(file: IO[bytes], frame: int) -> tuple[IO[bytes], int]:
    """A picture file, and the quarter turns clockwise that make it upright.

    A page that is one JPEG gives that JPEG's own bytes. Any other is drawn at the resolution of
    its finest picture.
    """
    with _document(file) as document:
        if not frame and len(document) > 1:
            raise SeveralPagesError(len(document))
        page = document[max(frame - 1, 0)]
        images = _images(page)
        for image in images:
            if math.prod(image.get_px_size()) > limits.MOST_PIXELS:
                raise UnreadablePhotographError(limits.TOO_LARGE)
        if len(images) == 1 and (turns := _turns_if_plain(page, images[0])) is not None:
            return io.BytesIO(images[0].get_data(decode_simple=True)), turns
        return _draw(page, images), 0


@contextmanager
def _document(file: IO[bytes]) -> Iterator[pdfium.PdfDocument]:
    try:
        with _pdfium, pdfium.PdfDocument(file) as document:
            yield document
    except pdfium.PdfiumError as error:
        locked = error.err_code == raw.FPDF_ERR_PASSWORD
        cause = "It needs a password." if locked else "It is a PDF that is damaged or cut short."
        raise UnreadablePhotographError(cause) from error


def _images(page: pdfium.PdfPage) -> list[pdfium.PdfImage]:
    return list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))


def _placing(image: pdfium.PdfImage) -> pdfium.PdfMatrix:
    """From the picture's unit square to the page, through any forms that hold it."""
    matrix, holder = image.get_matrix(), image.container
    while holder:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    return matrix


def _area(image: pdfium.PdfImage) -> float:
    a, b, c, d, _, _ = _placing(image).get()
    return abs(a * d - b * c)


def _cover(image: pdfium.PdfImage) -> float:
    return _area(image) / max(math.prod(image.page.get_size()), 1)


def _turns_if_plain(page: pdfium.PdfPage, image: pdfium.PdfImage) -> int | None:
    """Nothing if the stored bytes alone would not look like the page."""
    a, b, c, d, _, _ = _placing(image).get()
    turns = math.atan2(-b, a) / (math.pi / 2)
    is_plain = (
        image.get_filters(skip_simple=True) in (["DCTDecode"], ["JPXDecode"])
        and image.get_metadata().bits_per_pixel != 32
        and image.get_metadata().colorspace != raw.FPDF_COLORSPACE_DEVICECMYK
        and LEAST_COVER <= _cover(image) <= 1.02
        and a * d - b * c > 0
        and abs(turns - round(turns)) < 0.001
    )
    return round(turns) + page.get_rotation() // 90 if is_plain else None


def _draw(page: pdfium.PdfPage, images: list[pdfium.PdfImage]) -> IO[bytes]:
    large = [image for image in images if _cover(image) > 0.02]
    scales = (math.sqrt(math.prod(image.get_px_size()) / _area(image)) for image in large)
    # A hair under, since the size in pixels is rounded up.
    scale = max(scales, default=TEXT_PAGE_SCALE) * (1 - 1e-6)
    width, height = (math.ceil(length * scale) for length in page.get_size())
    limits.check_size((width, height))
    drawn, bitmap = io.BytesIO(), page.render(scale, draw_annots=False)
    bitmap.to_pil().save(drawn, "BMP")
    bitmap.close()
    return drawn
