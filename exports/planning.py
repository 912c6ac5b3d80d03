"""A book as it stands now, and the pages that an export of it would have."""

import re
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from books.models import Book
from calibration.models import Calibration
from exports.finishes import finishes_for
from exports.formats import NEEDS
from exports.models import ExportPage, Format, Text
from geometry.models import Edit
from geometry.pages import Page, key_of, pages_of
from pageimprover.finishing.encoding import SUFFIXES
from pageimprover.finishing.pages import Finish
from pageimprover.formats.markup import one_line
from retouch import masks
from structure import figures, outlines, texts


def safe_name(text: str) -> str:
    words = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|%]', " ", text)
    # File systems allow 255 bytes.
    return " ".join(words.encode()[:200].decode(errors="ignore").split()).strip(". ") or "pages"


class Plan:
    def __init__(self, book: Book) -> None:
        self.book, self.pages = book, pages_of(book)
        self.turns, self.masks = figures.page_turns(book, self.pages), masks.in_force(book)
        self.outline = outlines.outline_of(book)

    def fingerprint(self, form: str) -> str:
        """It changes when an export in this format would."""
        book, outline = self.book, self.outline
        versions = [
            self._file(p, Finish(turn=turn), self._mask(p))
            for p, turn in zip(self.pages, self.turns, strict=True)
        ]
        more: list[object] = [book.ppi, book.page_width_mm, book.page_height_mm]
        if form != Format.IMAGES:
            more += [self._details, book.reads_text, outline.numbering, outline.chosen]
            more += [page.cropped.layout for page in self.pages]
        if form == Format.FIGURES:
            more += [(each.figure.corners, each.figure.turn) for each in self.figures]
        return key_of(*versions, *more)

    def export_pages(self, form: str, settings: dict[str, Any]) -> list[ExportPage]:
        if form == Format.FIGURES:
            return self._figure_pages(settings)
        if not self.pages:
            return []
        needs, numbers = NEEDS[form], outlines.numbers_of(self.outline, self.pages)
        has_text = needs.text and self.book.reads_text and settings["text"] != Text.NONE
        finishes = finishes_for(self.book, self.pages, self.turns, form, settings)
        made = []
        for page, finish, number in zip(self.pages, finishes, numbers, strict=True):
            if form == Format.MASKS and page.spread.pk not in self.masks:
                continue
            finish = replace(finish, turn=0) if form == Format.MASKS else finish
            row = self._row(page, page.corners, finish, settings["retouched"])
            row.details |= {"number": number}
            row.file = row.file if needs.file_types else ""
            row.text_key = texts.key_of(self.book, page, finish.turn) if has_text else ""
            made.append(row)
        return made

    def snapshot(self, form: str) -> dict[str, Any]:
        book, calibration = self.book, Calibration.objects.filter(book=self.book)
        uploads = book.uploads.select_related("master") if form == Format.BAGIT else ()
        bands = outlines.bands_of(self.outline, self.pages)
        return {
            "details": self._details,
            "chosen": outlines.boundaries(book, self.pages, self.outline.chosen),
            "bands": asdict(bands) if bands and self.outline.found else None,
            "masters": {
                f"{number:04}_{safe_name(PurePosixPath(each.name).name)}": (
                    each.master.file.name,
                    each.master.byte_count,
                    each.master_id,
                )
                for number, each in enumerate(uploads, 1)
            },
            "masks": {
                PurePosixPath(name).name: (name, each.mask_bytes, PurePosixPath(name).stem)
                for each in self.masks.values()
                if (name := each.mask.name)
            },
            "provenance": {
                "perspective": book.perspective,
                "models": sorted({page.cropped.proposal.model_digest for page in self.pages}),
                "calibration": calibration.values(
                    "key", "model_digest", "rounds", "lesson"
                ).first(),
                "picks": list(
                    book.spreads.filter(items__queue__kind="calibration").values_list(
                        "name", flat=True
                    )
                ),
            },
        }

    @cached_property
    def figures(self) -> list[figures.Placed]:
        return figures.figures_of(self.book, self.pages)

    @property
    def _details(self) -> dict[str, str]:
        book = self.book
        named = {
            name: getattr(book, name) for name in ("author", "identifier", "language", "direction")
        }
        return {name: one_line(text) for name, text in {"title": str(book), **named}.items()}

    @cached_property
    def _setters(self) -> dict[tuple[int, str], Edit]:
        """The edit in which each side got the crop that it has, or was last looked at."""
        setters = {}
        before: dict[tuple[int, str], Any] = {}
        for edit in (
            Edit.objects.filter(spread__book=self.book)
            .select_related("author")
            .order_by("revision")
        ):
            for side, corners in edit.crops.items():
                if before.get((edit.spread_id, side)) != corners:
                    setters[edit.spread_id, side], before[edit.spread_id, side] = edit, corners
        return setters

    def _figure_pages(self, settings: dict[str, Any]) -> list[ExportPage]:
        rows = []
        if self.figures:
            finishes = finishes_for(self.book, self.pages, self.turns, Format.FIGURES, settings)
        for each in self.figures:
            finish = replace(finishes[each.number - 1], turn=each.figure.turn, even_light=False)
            rows.append(self._row(each.page, each.figure.corners, finish, settings["retouched"]))
            edges = dict(zip(("left", "top", "right", "bottom"), each.box, strict=True))
            place = {"page": each.number, **edges, "degrees_clockwise": 90 * each.figure.turn}
            rows[-1].details["origin"] = {
                **place,
                "file": each.page.spread.name,
                "corners": each.figure.corners,
            }
        return rows

    def _row(self, page: Page, corners: Any, finish: Finish, retouched: bool) -> ExportPage:
        spread, cropped = page.spread, page.cropped
        mask, decided = self._mask(page) if retouched else "", self.masks.get(spread.pk)
        edit = self._setters.get((spread.pk, page.side)) if page.side in cropped.drawn else None
        origin = {
            "file": spread.name,
            "sha256": spread.master_id,
            "frame": spread.frame,
            "turn": spread.turn,
            "captured_at": spread.captured_at,
            "page_turn": finish.turn,
            "source": cropped.source(page.side),
            "set_by": str(edit.author) if edit else "",
            "set_at": edit.created_at.isoformat(timespec="seconds") if edit else "",
            "mask": PurePosixPath(self._mask(page)).name,
            "mask_applied": bool(mask),
            "mask_by": str(decided.author) if decided else "",
            "corners": corners,
        }
        return ExportPage(
            spread=spread, master_id=spread.master_id, frame=spread.frame, turn=spread.turn,
            corners=corners, finish=asdict(finish), mask=mask,
            details={"side": page.side, "layout": cropped.layout, "origin": origin,
                     "perspective": self.book.perspective},
            file=self._file(page, finish, mask, corners != page.corners and corners),
        )  # fmt: skip

    def _mask(self, page: Page) -> str:
        decided = self.masks.get(page.spread.pk)
        return (decided and decided.mask.name) or ""

    def _file(self, page: Page, finish: Finish, *more: object) -> str:
        key = page.key(finish != Finish() and finish, *more)
        return f"pages/{self.book.pk}/{key}{SUFFIXES[finish.file_type]}"
