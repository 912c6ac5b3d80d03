from collections import defaultdict

from books import storage
from books.models import Book
from exports.services import unrendered
from pageimprover.crops import Rectangle
from pageimprover.cutting import finished_pages
from work.steps import Step


class RenderPages(Step[dict[str, int]]):
    """Cuts all the wanted pages of a spread from one decoding of its master."""

    kind, priority, batch_size = "export", 10, 12

    @classmethod
    def queue_due(cls, book: Book) -> None:
        cls.queue(book, dict.fromkeys(unrendered(book).values_list("spread", flat=True)))

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.book = book
        self.spreads = book.spreads.select_related("master").in_bulk(subjects)
        self.wanted: dict[int, dict[str, Rectangle]] = defaultdict(dict)
        for page in unrendered(book).filter(spread__in=subjects):
            self.wanted[page.spread_id][page.file] = Rectangle.fit(page.corners)

    def compute(self, subject: int) -> dict[str, int]:
        wanted = self.wanted[subject]
        with storage.open_stored(self.spreads[subject].master.file.name or "") as master:
            pages = dict(zip(wanted, finished_pages(master, list(wanted.values())), strict=True))
        for name, page in pages.items():
            storage.write(name, page)
        return {name: len(page) for name, page in pages.items()}

    def save(self, subject: int, result: dict[str, int]) -> None:
        for name, byte_count in result.items():
            unrendered(self.book).filter(spread=subject, file=name).update(byte_count=byte_count)
