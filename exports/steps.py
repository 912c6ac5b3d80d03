from collections import defaultdict

from books import pictures, storage
from books.models import Book, Master, Spread
from exports.models import ExportPage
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
        self.wanted: dict[int, list[ExportPage]] = defaultdict(list)
        for page in unrendered(book).filter(spread__in=subjects).select_related("master"):
            self.wanted[page.spread_id].append(page)

    def compute(self, subject: int) -> dict[str, int]:
        # Each page is cut from the photograph as it was when its export was asked for.
        by_picture: dict[tuple[Master, int, int], dict[str, Rectangle]] = defaultdict(dict)
        for page in self.wanted[subject]:
            by_picture[page.master, page.frame, page.turn][page.file] = Rectangle.fit(page.corners)
        sizes = {}
        for (master, frame, turn), crops in by_picture.items():
            photograph = pictures.read_master(Spread(master=master, frame=frame, turn=turn))
            for name, data in zip(
                crops, finished_pages(photograph, [*crops.values()]), strict=True
            ):
                storage.write(name, data)
                sizes[name] = len(data)
        return sizes

    def save(self, subject: int, result: dict[str, int]) -> None:
        for name, byte_count in result.items():
            unrendered(self.book).filter(spread=subject, file=name).update(byte_count=byte_count)
