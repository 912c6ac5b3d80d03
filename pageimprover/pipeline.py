"""Proposes, calibrates and routes a book with no database, as `pageimprover crop` does."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pageimprover import photographs
from pageimprover.arrays import Outlines
from pageimprover.calibrating.lesson import Lesson
from pageimprover.calibrating.picks import Candidate, suggest
from pageimprover.crops import Rectangle
from pageimprover.cutting import finished_pages
from pageimprover.errors import PageImproverError, UnreadablePhotographError
from pageimprover.folders import page_name, refuse_raw
from pageimprover.labels import check_on_photograph
from pageimprover.limits import MOST_SPREADS
from pageimprover.model import GeometryModel
from pageimprover.ordering import in_reading_order, page_file_name
from pageimprover.parallel import map_in_order
from pageimprover.photographs import Photograph
from pageimprover.predictions import SIDES_OF_KIND, Prediction, kind_of
from pageimprover.routing import reasons_to_review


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
    suggested: bool = False

    @property
    def crops(self) -> dict[str, Rectangle]:
        if self.drawn:
            return {side: Rectangle.fit(corners) for side, corners in self.drawn.items()}
        return self.prediction.crops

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
        reasons = [] if self.drawn else reasons_to_review(self.prediction, name)
        side = self.prediction.sides.get(name)
        return {
            "corners": crop.as_list(),
            "disagreement_px": side.disagreement_px if side else 0.0,
            "routed": bool(reasons),
            "reasons": reasons,
        }


def with_pages_apart(files: Mapping[str, Path]) -> dict[str, Path]:
    """Each page of a TIFF or PDF gets a name and a path, as though the file were a folder."""
    shots: dict[str, Path] = {}
    for name, path in files.items():
        try:
            count = photographs.count_pages(path)
        except (UnreadablePhotographError, OSError):
            count = 1
        if count > MOST_SPREADS:
            raise PageImproverError(f"{path} holds more than {MOST_SPREADS} pages.")
        pages = {page_name(name, frame): path / str(frame) for frame in range(1, count + 1)}
        shots |= pages if count > 1 else {name: path}
    return shots


def crop_book(
    model: GeometryModel, files: Mapping[str, Path], picks: Mapping[Path, Outlines]
) -> list[Result | Failure]:
    """`files` are one book's photographs in order. Each is decoded once."""
    copies = {path: _read_pick(path, picks[path]) for path in files.values() if path in picks}
    taught = [(copy, picks[path]) for path, copy in copies.items() if copy]
    lesson = Lesson.learn(model, taught) if taught else None
    results = list(_crop_each(model, list(files.items()), picks, lesson, copies))
    readable = [result for result in results if isinstance(result, Result)]
    for index in suggest([result.candidate for result in readable]):
        readable[index].suggested = True
    return results


def crop_unrelated(
    model: GeometryModel, files: list[tuple[str, Path]], picks: Mapping[Path, Outlines]
) -> Iterator[Result | Failure]:
    """A pick among unrelated photographs is used as drawn, and teaches the others nothing."""
    copies = {path: _read_pick(path, picks[path]) for _, path in files if path in picks}
    return _crop_each(model, files, picks, None, copies)


def write_pages(results: list[Result], folder: Path, direction: str) -> None:
    def render(result: Result) -> list[bytes]:
        file, frame = _locate(result.path)
        master = photographs.read(file, frame=frame)
        return finished_pages(master, in_reading_order(result.crops, direction))

    folder.mkdir(parents=True, exist_ok=True)
    total = sum(len(result.crops) for result in results)
    pages = (page for pair in map_in_order(render, results) for page in pair)
    for number, page in enumerate(tqdm(pages, "Writing", total, unit="page", disable=None), 1):
        with (folder / page_file_name(number, total)).open("xb") as file:
            file.write(page)


def _locate(path: Path) -> tuple[Path, int]:
    is_page = path.name.isdecimal() and path.parent.is_file()
    return (path.parent, int(path.name)) if is_page else (path, 0)


def _working_copy(path: Path) -> Photograph:
    refuse_raw(path.name)
    return photographs.read_working_copy(*_locate(path))


def _read_pick(path: Path, outlines: Outlines) -> Photograph | None:
    try:
        copy = _working_copy(path)
    except (UnreadablePhotographError, OSError):
        return None
    try:
        check_on_photograph(outlines, copy.size)
    except PageImproverError as error:
        raise PageImproverError(f"{path}: {error}") from error
    return copy


def _crop_each(
    model: GeometryModel,
    files: list[tuple[str, Path]],
    picks: Mapping[Path, Outlines],
    lesson: Lesson | None,
    copies: Mapping[Path, Photograph | None],
) -> Iterator[Result | Failure]:
    def crop(file: tuple[str, Path]) -> Result | Failure:
        name, path = file
        try:
            copy = copies.get(path) or _working_copy(path)
        except UnreadablePhotographError as error:
            return Failure(name, str(error))
        except OSError as error:
            return Failure(name, f"It cannot be opened: {error.strerror}.")
        features = model.features(copy)
        proposal = model.decoder.predict(features)
        prediction = lesson.apply(features, proposal) if lesson else proposal
        return Result(name, path, prediction, Candidate.measure(copy, proposal), picks.get(path))

    yield from tqdm(map_in_order(crop, files), "Cropping", len(files), unit="photo", disable=None)
