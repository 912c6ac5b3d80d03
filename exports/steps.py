import functools
from collections import defaultdict
from dataclasses import asdict
from typing import Any

from books import pictures, storage
from books.models import Book, Master, Spread
from exports import assembly
from exports.models import Export, ExportPage
from exports.services import clear_away, undone
from pageimprover.crops import fit_crop
from pageimprover.finishing.pages import Finish, finish_page
from pageimprover.photographs import Photograph
from retouch import masks
from structure import texts
from structure.models import PageText
from work.steps import Step


def queue_due(book: Book) -> None:
    RenderPages.queue(book, dict.fromkeys(undone(book).values_list("spread", flat=True)))
    whole = book.exports.filter(ready=False).exclude(pages__in=undone(book))
    Package.queue(book, whole.values_list("pk", flat=True))


class RenderPages(Step[tuple[list[ExportPage], list[PageText]]]):
    """Does all that is wanted of a spread from one decoding of its master."""

    kind, batch_size, cost, spare_threads = "export", 24, 6, 1

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.book, self.read = book, set(book.texts.values_list("key", flat=True))
        self.wanted: dict[int, list[ExportPage]] = defaultdict(list)
        for page in undone(book).filter(spread__in=subjects).select_related("master"):
            self.wanted[page.spread_id].append(page)

    def compute(self, subject: int) -> tuple[list[ExportPage], list[PageText]]:
        made: dict[str, ExportPage] = {}
        read: dict[str, PageText] = {}

        untouched = functools.lru_cache(maxsize=1)(_read_master)

        @functools.lru_cache(maxsize=1)
        def retouched(master: Master, frame: int, turn: int, mask: str) -> Photograph:
            return masks.apply(untouched(master, frame, turn), masks.read_layer(mask, turn))

        for page in self.wanted[subject]:
            source, finish = (page.master, page.frame, page.turn), Finish(**page.finish)
            crop, key = (
                fit_crop(page.corners, page.details.get("perspective", False)),
                page.text_key,
            )
            if key and key not in self.read and key not in read:
                read[key] = texts.read(self.book, key, untouched(*source), crop, finish.turn)
            if page.file in made:
                page.facts = made[page.file].facts
            elif page.file and not page.facts:
                photograph = retouched(*source, page.mask) if page.mask else untouched(*source)
                data, facts = finish_page(photograph, crop, finish)
                storage.write(page.file, data)
                page.facts, made[page.file] = asdict(facts), page
            page.byte_count = page.facts.get("size", 0)
        return self.wanted[subject], list(read.values())

    def save(self, subject: int, result: tuple[list[ExportPage], list[PageText]]) -> None:
        ExportPage.objects.bulk_update(result[0], ["facts", "byte_count"])
        texts.save(result[1])


class Package(Step[dict[str, Any]]):
    """Makes the rest of an export once its pages are there. Only then does it appear."""

    kind, priority = "package", 5

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.book, self.export = book, book.exports.get(pk=subjects[0])
        self.pages, self.texts = list(self.export.pages.all()), texts.files_of(book)
        self.problems = texts.problems_of(book)

    def compute(self, subject: int) -> dict[str, Any]:
        return assembly.assemble(self.export, self.pages, self.texts, self.problems)

    def save(self, subject: int, result: dict[str, Any]) -> None:
        Export.objects.filter(pk=subject).update(ready=True, **result)
        clear_away(self.book, self.export.format)


def _read_master(master: Master, frame: int, turn: int) -> Photograph:
    """As it was when the export was asked for."""
    return pictures.read_master(Spread(master=master, frame=frame, turn=turn), faithful=True)
