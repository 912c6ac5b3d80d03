"""Crops labelled books as the product would, with the labels standing in for an operator."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from pageimprover import labels, pipeline
from pageimprover.arrays import Outlines
from pageimprover.calibrating.lesson import Lesson
from pageimprover.calibrating.offset import Offset, offsets_from
from pageimprover.calibrating.picks import PICK_COUNT, suggest
from pageimprover.crops import (
    FRAME_HEIGHT,
    FRAME_WIDTH,
    LEFT,
    PAGE,
    RIGHT,
    UNIT_SQUARE,
    Rectangle,
    mirror,
)
from pageimprover.errors import PageImproverError
from pageimprover.evaluating.scores import ScoredSide, score
from pageimprover.folders import list_folder
from pageimprover.model import GeometryModel
from pageimprover.pipeline import Failure, Result
from pageimprover.routing import doubts_about

ALONE, OFFSET_ONLY, CALIBRATED = "alone", "offset only", "calibrated"
LABELS_FILE = "labels.json"


@dataclass(frozen=True)
class LabelledBook:
    name: str
    files: dict[str, Path]
    labels: dict[Path, Outlines]

    @classmethod
    def read(cls, folder: Path) -> Self:
        files = {name: folder / name for name in list_folder(folder).photographs}
        files = pipeline.with_pages_apart(files)
        drawn = labels.read_labels(folder / LABELS_FILE, partial=True)
        return cls(folder.name, files, labels.match_files(drawn, files.values()))

    @classmethod
    def all_under(cls, folder: Path) -> list[Self]:
        if found := sorted(folder.resolve().rglob(LABELS_FILE)):
            return [cls.read(path.parent) for path in found]
        raise PageImproverError(f"There is no {LABELS_FILE} in {folder}, or in a folder under it.")


@dataclass(frozen=True)
class Operator:
    picks: int = PICK_COUNT
    inset: float = 0.0
    """Each book's four margins are cut by between a sixth of this share and all of it."""
    click_px: float = 0.0
    """The standard deviation of each corner of a pick, in the finishing frame."""

    def wants(self, book: LabelledBook) -> dict[Path, Outlines]:
        left, top, right, bottom = _random(book).uniform(self.inset / 6, self.inset, 4)
        kept = UNIT_SQUARE * (1 - left - right, 1 - top - bottom) + (left, top)
        return {
            path: {
                side: Rectangle.fit(corners).from_unit(mirror(kept, 1) if side == LEFT else kept)
                for side, corners in outlines.items()
            }
            for path, outlines in book.labels.items()
        }

    def draws(self, wanted: Outlines, rng: np.random.Generator) -> Outlines:
        slip = self.click_px / np.array([FRAME_WIDTH, FRAME_HEIGHT])
        return {
            side: Rectangle.fit(corners).from_unit(rng.normal(UNIT_SQUARE, slip))
            for side, corners in wanted.items()
        }


@dataclass(frozen=True)
class Trial:
    states: dict[str, list[ScoredSide]]
    lesson: Lesson | None = None


def try_unrelated(model: GeometryModel, book: LabelledBook) -> Trial:
    files = [(name, path) for name, path in book.files.items() if path in book.labels]
    return Trial({ALONE: score(_readable(pipeline.crop_unrelated(model, files, {})), book.labels)})


def try_book(
    model: GeometryModel, book: LabelledBook, operator: Operator, earlier: Lesson | None = None
) -> Trial:
    alone = _readable(iter(pipeline.crop_book(model, book.files, {}).results))
    wanted, rng = operator.wants(book), _random(book)
    labelled = [
        result
        for result in alone
        if wanted.get(result.path, {}).keys() >= {LEFT, RIGHT}
        or PAGE in wanted.get(result.path, {})
    ]
    chosen = suggest([result.candidate for result in labelled], operator.picks)
    picks = {labelled[i].path: operator.draws(wanted[labelled[i].path], rng) for i in chosen}
    calibrated = pipeline.crop_book(model, book.files, picks, earlier)
    states = {
        ALONE: score(alone, book.labels),
        OFFSET_ONLY: score(_with_offset_only(alone, picks), wanted),
        CALIBRATED: score(calibrated.results, wanted),
    }
    return Trial(states, calibrated.lesson)


def _with_offset_only(alone: list[Result], picks: dict[Path, Outlines]) -> list[Result]:
    """The published way to calibrate, on our model's proposals."""
    offset = Offset.pooled(
        [
            each
            for r in alone
            if r.path in picks
            for each in offsets_from(r.prediction, picks[r.path])
        ]
    )
    shifted = [offset.shift(result.prediction) for result in alone]
    return [
        replace(result, prediction=prediction, doubts=doubts, drawn=picks.get(result.path))
        for result, prediction, doubts in zip(alone, shifted, doubts_about(shifted), strict=True)
    ]


def _readable(results: Iterator[Result | Failure]) -> list[Result]:
    readable = []
    for result in results:
        if isinstance(result, Failure):
            raise PageImproverError(f"{result.name}: {result.error}")
        readable.append(result)
    return readable


def _random(book: LabelledBook) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(book.name.encode()))
