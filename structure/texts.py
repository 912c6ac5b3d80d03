"""Each version of a page is read once, and every format uses that reading."""

import gzip
import json
from dataclasses import astuple

from books import storage
from books.models import Book
from geometry.pages import Page
from pageimprover.crops import Rectangle
from pageimprover.cutting import cut
from pageimprover.finishing.tones import in_eight_bits, in_grey
from pageimprover.photographs import Photograph
from pageimprover.text import ocr
from pageimprover.text.languages import tesseract_languages
from structure.models import PageText


def key_of(book: Book, page: Page, turn: int) -> str:
    return page.key(turn, book.language or book.direction)


def read(book: Book, key: str, master: Photograph, crop: Rectangle, turn: int) -> PageText:
    """The row is not saved, since this runs on a thread."""
    try:
        languages = tesseract_languages(book.language, book.direction, ocr.installed_languages())
        page = in_grey(Photograph.from_array(cut(master, crop))).turned(turn)
        words = ocr.read_words(in_eight_bits(page.pixels), languages)
    except ocr.NoOcrError as error:
        return PageText(book=book, key=key, problem=str(error))
    name = f"text/{book.pk}/{key}.json.gz"
    storage.write(
        name, gzip.compress(json.dumps([astuple(word) for word in words]).encode(), mtime=0)
    )
    return PageText(book=book, key=key, words=name)


def save(texts: list[PageText]) -> None:
    PageText.objects.bulk_create(texts, ignore_conflicts=True)


def files_of(book: Book) -> dict[str, str]:
    """By key. A page that could not be read has an empty name."""
    return dict(book.texts.values_list("key", "words"))


def words_in(file: str) -> list[ocr.Word]:
    return (
        [ocr.Word(*word) for word in json.loads(gzip.decompress(storage.read(file)))]
        if file
        else []
    )


def problems_of(book: Book) -> list[str]:
    return list(book.texts.exclude(problem="").values_list("problem", flat=True).distinct()[:3])


def try_again(book: Book) -> None:
    """Tesseract, or the language, may have been installed since."""
    book.texts.exclude(problem="").delete()
