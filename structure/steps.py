"""Reads a finished book in the background. Nothing else waits for this."""

from collections import defaultdict
from dataclasses import asdict

import numpy as np

from books import pictures
from books.changes import GPU
from books.models import FINISHED_STAGES, Book
from geometry.pages import Page, anchor_at, key_of, pages_of
from pageimprover.cutting import cut
from pageimprover.figures import orientation
from pageimprover.figures.finding import Box, find_figures, overlap
from pageimprover.matter import bands
from pageimprover.matter.parts import Bands
from pageimprover.photographs import Photograph
from pageimprover.text import ocr
from structure import figures, outlines, texts
from structure.models import Figure, Outline, PageText, Survey
from work.steps import BACKGROUND, Step

SURVEY_LONGEST = 1400


def queue_due(book: Book) -> None:
    outline = outlines.outline_of(book)
    if not (book.stage in FINISHED_STAGES or (outline.wanted and not book.receiving)):
        return
    pages = pages_of(book)
    surveyed = dict(Survey.objects.filter(spread__book=book).values_list("spread", "key"))
    FindFigures.queue(
        book,
        (pk for pk, some in _by_spread(pages).items() if surveyed.get(pk) != _survey_key(some)),
    )
    if book.reads_text and pages:
        keys, read = _text_keys(book, pages), texts.files_of(book)
        unread = dict.fromkeys(
            page.spread.pk for page, key in zip(pages, keys, strict=True) if key not in read
        )
        ReadText.queue(book, unread)
        if not unread and outline.key != key_of(*(read[key] or "-" for key in keys)):
            LabelMatter.queue(book, [book.pk])


def find_bands(files: list[str]) -> Bands:
    """From the pages' text files. Garbage would mislead the model, so it counts as a blank."""
    pages = [ocr.plain_text(ocr.trusted(texts.words_in(file))) for file in files]
    return bands.find_bands(pages, bands.load())


class ReadText(Step[list[PageText]]):
    kind, priority, batch_size, cost = "text", BACKGROUND, 2, 40

    def __init__(self, book: Book, subjects: list[int]) -> None:
        pages = pages_of(book, book.spreads.filter(pk__in=subjects).select_related("master"))
        self.book, read = book, texts.files_of(book)
        turned = zip(pages, figures.page_turns(book, pages), strict=True)
        self.unread = {
            key: (page, turn)
            for page, turn in turned
            if (key := texts.key_of(book, page, turn)) not in read
        }

    def compute(self, subject: int) -> list[PageText]:
        wanted = {key: each for key, each in self.unread.items() if each[0].spread.pk == subject}
        if not wanted or not self.book.reads_text:
            return []
        master = pictures.read_master(next(iter(wanted.values()))[0].spread)
        return [
            texts.read(self.book, key, master, page.crop, turn)
            for key, (page, turn) in wanted.items()
        ]

    def save(self, subject: int, result: list[PageText]) -> None:
        texts.save(result)


class LabelMatter(Step[Bands]):
    kind, priority = "matter", BACKGROUND

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.book, self.pages, read = book, pages_of(book), texts.files_of(book)
        self.files = [read.get(key, "") for key in _text_keys(book, self.pages)]

    def compute(self, subject: int) -> Bands:
        return find_bands(self.files)

    def save(self, subject: int, result: Bands) -> None:
        found = {name: anchor_at(self.pages, asdict(result)[name]) for name in outlines.BOUNDARIES}
        key = key_of(*(file or "-" for file in self.files))
        learned = {
            "found": found if result.confidence else {},
            "confidence": result.confidence,
            "key": key,
        }
        Outline.objects.update_or_create(book=self.book, defaults=learned)


class FindFigures(Step[list[tuple[Page, Figure]]]):
    kind, priority, batch_size, cost, lane = "figures", BACKGROUND, 6, 8, GPU

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.pages = _by_spread(
            pages_of(book, book.spreads.filter(pk__in=subjects).select_related("master"))
        )
        self.orienter = orientation.load()

    def compute(self, subject: int) -> list[tuple[Page, Figure]]:
        if not (pages := self.pages[subject]):
            return []
        photograph = (
            pictures.read_master(pages[0].spread, SURVEY_LONGEST)
            .reduced(2 * SURVEY_LONGEST)
            .in_srgb()
        )
        return [
            (page, self._figure(photograph, page, box))
            for page in pages
            for box in find_figures(cut(photograph, page.crop))
        ]

    def save(self, subject: int, result: list[tuple[Page, Figure]]) -> None:
        if pages := self.pages[subject]:
            Figure.objects.filter(spread=subject, by=None).delete()
            peoples = list(Figure.objects.filter(spread=subject, picture=pages[0].spread.picture))
            for page, figure in result:
                box, *others = (
                    figures.box_on(page, np.array(f.corners)) for f in (figure, *peoples)
                )
                if all(overlap(box, other) < 0.2 for other in others):
                    figure.save()
            Survey(spread_id=subject, key=_survey_key(pages)).save()

    def _figure(self, photograph: Photograph, page: Page, box: Box) -> Figure:
        corners = page.crop.from_unit(figures.unit_corners(box)).round(2).tolist()
        turn, confidence = self.orienter.orient(cut(photograph, page.cropped.fit(corners)))
        return Figure(
            spread=page.spread,
            picture=page.spread.picture,
            corners=corners,
            turn=turn,
            confidence=confidence,
        )


def _by_spread(pages: list[Page]) -> dict[int, list[Page]]:
    grouped = defaultdict(list)
    for page in pages:
        grouped[page.spread.pk].append(page)
    return grouped


def _survey_key(pages: list[Page]) -> str:
    return key_of(*sorted(page.key() for page in pages))


def _text_keys(book: Book, pages: list[Page]) -> list[str]:
    turns = figures.page_turns(book, pages)
    return [texts.key_of(book, page, turn) for page, turn in zip(pages, turns, strict=True)]
