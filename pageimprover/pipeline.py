"""Proposes, calibrates and routes a book with no database, as `pageimprover crop` does."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pageimprover import photographs
from pageimprover.arrays import Outlines
from pageimprover.calibrating.learning import learn
from pageimprover.calibrating.lesson import Lesson
from pageimprover.calibrating.picks import Candidate, suggest, where_it_changes
from pageimprover.crops import Rectangle, fit_crop
from pageimprover.errors import PageImproverError, UnreadablePhotographError
from pageimprover.finishing.pages import Finish, finish_page
from pageimprover.folders import page_name, refuse_raw
from pageimprover.labels import check_on_photograph
from pageimprover.limits import MOST_SPREADS
from pageimprover.model import GeometryModel, Look
from pageimprover.ordering import in_reading_order, page_file_name
from pageimprover.parallel import map_in_order
from pageimprover.predictions import SIDES_OF_KIND, Prediction, kind_of
from pageimprover.routing import Doubt, doubts_about


@dataclass(frozen=True)
class Failure:
    name: str
    error: str

    def to_json(self) -> dict[str, Any]:
        return {"file": self.name, "error": self.error}


@dataclass
class Result:
    name: str
    path: Path
    prediction: Prediction
    candidate: Candidate
    drawn: Outlines | None
    perspective: bool = False
    suggested: bool = False
    doubts: dict[str, Doubt] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)
    """On the sides of a pick that go against the other picks."""

    @property
    def crops(self) -> dict[str, Rectangle]:
        if self.drawn:
            return {
                side: fit_crop(corners, self.perspective) for side, corners in self.drawn.items()
            }
        return {name: side.shaped(self.perspective) for name, side in self.prediction.sides.items()}

    def to_json(self) -> dict[str, Any]:
        crops = self.crops
        kind = kind_of(crops)
        line = {
            "file": self.name,
            "kind": kind,
            "suggested": self.suggested,
            "pick": bool(self.drawn),
        }
        return line | {side: self._side_to_json(side, crops[side]) for side in SIDES_OF_KIND[kind]}

    def _side_to_json(self, name: str, crop: Rectangle) -> dict[str, Any]:
        side = self.prediction.sides.get(name)
        routed = not self.drawn and self.doubts[name].is_routed()
        remarks = [self.remarks[name]] if name in self.remarks else []
        return {
            "corners": crop.as_list(),
            "disagreement_px": side.disagreement_px if side else 0.0,
            "routed": routed,
            "reasons": self.doubts[name].reasons if routed else remarks,
        }


@dataclass(frozen=True)
class CroppedBook:
    results: list[Result | Failure]
    lesson: Lesson | None
    further_pick: str | None
    """Where the book changes in a way that no pick shows."""


def with_pages_apart(files: Mapping[str, Path]) -> dict[str, Path]:
    """Each page of a TIFF or PDF gets a name and a path, as though the file were a folder."""
    shots: dict[str, Path] = {}
    for name, path in files.items():
        try:
            count = photographs.count_pages(path)
        except UnreadablePhotographError, OSError:
            count = 1
        if count > MOST_SPREADS:
            raise PageImproverError(f"{path} holds more than {MOST_SPREADS} pages.")
        pages = {page_name(name, frame): path / str(frame) for frame in range(1, count + 1)}
        shots |= pages if count > 1 else {name: path}
    return shots


def crop_book(
    model: GeometryModel,
    files: Mapping[str, Path],
    picks: Mapping[Path, Outlines],
    earlier: Lesson | None = None,
) -> CroppedBook:
    """`files` are one book's photographs in order. `earlier` is a lesson from the same rig."""
    looks = _look_at_picks(model, files.values(), picks)
    taught = [(look, picks[path]) for path, look in looks.items()]
    learned = learn(model, taught, earlier) if taught else None
    lesson = learned.lesson if learned else earlier
    results = list(_crop_each(model, list(files.items()), picks, lesson, looks))
    readable = [result for result in results if isinstance(result, Result)]
    for result, doubts in zip(
        readable, doubts_about([r.prediction for r in readable]), strict=True
    ):
        result.doubts = doubts
    candidates = [result.candidate for result in readable]
    for index in suggest(candidates):
        readable[index].suggested = True
    drawn = [index for index, result in enumerate(readable) if result.drawn]
    for index, remarks in learned.contradictions.items() if learned else ():
        readable[drawn[index]].remarks = remarks
    further = where_it_changes(candidates, drawn)
    return CroppedBook(results, lesson, None if further is None else readable[further].name)


def crop_unrelated(
    model: GeometryModel, files: list[tuple[str, Path]], picks: Mapping[Path, Outlines]
) -> Iterator[Result | Failure]:
    """A pick among unrelated photographs is used as drawn, and teaches the others nothing."""
    looks = _look_at_picks(model, (path for _, path in files), picks)
    for result in _crop_each(model, files, picks, None, looks):
        if isinstance(result, Result):
            (result.doubts,) = doubts_about([result.prediction])
        yield result


def write_pages(results: list[Result], folder: Path, direction: str) -> None:
    def render(result: Result) -> list[bytes]:
        file, frame = locate(result.path)
        master = photographs.read(file, frame=frame)
        return [
            finish_page(master, crop, Finish())[0]
            for crop in in_reading_order(result.crops, direction)
        ]

    folder.mkdir(parents=True, exist_ok=True)
    total = sum(len(result.crops) for result in results)
    pages = (page for pair in map_in_order(render, results) for page in pair)
    for number, page in enumerate(tqdm(pages, "Writing", total, unit="page", disable=None), 1):
        with (folder / page_file_name(number, total)).open("xb") as file:
            file.write(page)


def locate(path: Path) -> tuple[Path, int]:
    is_page = path.name.isdecimal() and path.parent.is_file()
    return (path.parent, int(path.name)) if is_page else (path, 0)


def look_at(model: GeometryModel, path: Path) -> Look:
    refuse_raw(path.name)
    file, frame = locate(path)
    copy = photographs.read_working_copy(file, frame)
    return model.look(copy, lambda longest: photographs.read(file, longest, frame))


def _look_at_picks(
    model: GeometryModel, paths: Iterable[Path], picks: Mapping[Path, Outlines]
) -> dict[Path, Look]:
    def checked(path: Path) -> Look | None:
        try:
            look = look_at(model, path)
        except UnreadablePhotographError, OSError:
            return None
        try:
            check_on_photograph(picks[path], look.view.size)
        except PageImproverError as error:
            raise PageImproverError(f"{path}: {error}") from error
        return look

    picked = [path for path in paths if path in picks]
    looks = zip(picked, map_in_order(checked, picked), strict=True)
    return {path: look for path, look in looks if look}


def _crop_each(
    model: GeometryModel,
    files: list[tuple[str, Path]],
    picks: Mapping[Path, Outlines],
    lesson: Lesson | None,
    looks: Mapping[Path, Look],
) -> Iterator[Result | Failure]:
    def crop(file: tuple[str, Path]) -> Result | Failure:
        name, path = file
        try:
            look = looks.get(path) or look_at(model, path)
        except UnreadablePhotographError as error:
            return Failure(name, str(error))
        except OSError as error:
            return Failure(name, f"It cannot be opened: {error.strerror}.")
        prediction = lesson.apply(look) if lesson else look.proposal
        candidate = Candidate.measure(look.view, look.leaves)
        return Result(name, path, prediction, candidate, picks.get(path))

    yield from tqdm(map_in_order(crop, files), "Cropping", len(files), unit="photo", disable=None)
