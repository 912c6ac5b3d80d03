import io

from books import intake, services
from books.models import Book, Direction
from pageimprover.photographs import encode_jpeg
from pageimprover.rendering.sample import TITLE, sample_book


def add_sample() -> Book:
    book = Book.objects.filter(title=TITLE).first()
    book = book or services.create_book(None, TITLE, Direction.LTR)
    if book.receiving:
        for number, (pixels, _) in enumerate(sample_book(), 1):
            intake.add_photograph(book, f"{number:03}.jpg", io.BytesIO(encode_jpeg(pixels)))
        intake.finish(book)
    return book
