"""Finds each finished page among the photographs. What it has worked out is kept, so it resumes."""

import itertools
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from safetensors import numpy as arrays
from tqdm import tqdm

from pageimprover import model, photographs
from pageimprover.arrays import Array, Pixels
from pageimprover.checksums import sha256_of
from pageimprover.crops import LEFT, PAGE, RIGHT, Rectangle
from pageimprover.drafts import whole_or_not_at_all
from pageimprover.errors import UnreadablePhotographError
from pageimprover.parallel import map_in_order
from pageimprover.photographs import Photograph
from pageimprover.pipeline import locate, look_at
from pageimprover.recovering import keypoints, matching
from pageimprover.recovering.keypoints import Index, Keypoints
from pageimprover.recovering.matching import Match, RejectedError

LEAST_PAGE_POINTS = 30

Pairings = dict[int, Array]
"""For each photograph's index, the keypoints of a page and those of it that they are like."""


@dataclass(frozen=True)
class Outcome:
    page: str
    reason: str = ""
    """Why it was rejected."""
    photograph: str = ""
    side: str = ""
    corners: Any = None
    inliers: int = 0
    agreement: float = 0.0
    residual_px: float = 0.0


class Recovery:
    def __init__(self, shots: Mapping[str, Path], cache: Path) -> None:
        cache.mkdir(parents=True, exist_ok=True)
        self.shots, self.cache, self.unreadable = shots, cache, dict[str, str]()
        self._names, self._all_shots = list(shots), _signature(shots.values(), *shots)
        self._keypoints = list(_each(self._describe, self._names, "Reading photographs"))
        self._index = Index(self._keypoints)

    def find(self, pages: Mapping[str, Path]) -> list[Outcome]:
        def outcome(name: str) -> Outcome:
            path = self.cache / f"{_signature([pages[name]], name, self._all_shots)}.json"
            return Outcome(
                **json.loads(
                    _kept(path, lambda: json.dumps(asdict(self._find(name, pages[name]))).encode())
                )
            )

        found = _one_to_a_side(list(_each(outcome, list(pages), "Finding pages")))
        return list(map_in_order(self._with_side, found))

    def attempts(self, page: Keypoints) -> Iterator[Pairings]:
        """The index's own pairs settle most pages. The rest get a closer look at more shots."""
        candidates = self._index.candidates(page)
        yield dict(itertools.islice(candidates.items(), 1))
        yield self.paired(page, candidates)

    def paired(self, page: Keypoints, shots: Iterable[int]) -> Pairings:
        return {index: page.paired_with(self._keypoints[index]) for index in shots}

    def _describe(self, name: str) -> Keypoints:
        def compute() -> bytes:
            shot = _read(self.shots[name], keypoints.PHOTOGRAPH_LONGEST)
            found = Keypoints.of(
                _grey(shot), shot.size, keypoints.PHOTOGRAPH_LONGEST, keypoints.PHOTOGRAPH_POINTS
            )
            return arrays.save(asdict(found))

        try:
            return Keypoints(
                **arrays.load(_kept(self.cache / _signature([self.shots[name]]), compute))
            )
        except UnreadablePhotographError as error:
            self.unreadable[name] = str(error)
            return Keypoints(np.zeros((0, 2)), np.zeros((0, 128), np.uint8), np.ones(2))

    def _find(self, name: str, path: Path) -> Outcome:
        try:
            page = matching.without_padding(_grey(_read(path, matching.FINE_LONGEST)))
        except UnreadablePhotographError as error:
            return Outcome(name, str(error))
        own = Keypoints.of(page, page.shape[::-1], keypoints.PAGE_LONGEST, keypoints.PAGE_POINTS)
        if len(own.places) < LEAST_PAGE_POINTS:
            return Outcome(name, "It is blank, or nearly so.")
        for pairings in self.attempts(own):
            try:
                shot, match = self._best_match(page, own, pairings)
            except RejectedError as error:
                reason = str(error)
                continue
            facts = {**asdict(match), "corners": Rectangle.fit(match.corners).as_list()}
            return Outcome(name, photograph=shot, **facts)
        return Outcome(name, reason)

    def _best_match(self, page: Pixels, own: Keypoints, pairings: Pairings) -> tuple[str, Match]:
        reasons, rough = [], {}
        for index, pairs in pairings.items():
            try:
                rough[self._names[index]] = matching.match_roughly(
                    own, self._keypoints[index], pairs
                )
            except RejectedError as error:
                reasons.append(str(error))
        if not rough:
            raise RejectedError(reasons[0] if reasons else matching.UNLIKE_ANY)
        shot = max(rough, key=lambda name: rough[name].inliers)
        photograph = _read(self.shots[shot], 2 * matching.FINE_LONGEST)
        return shot, matching.match_closely(page, photograph, rough[shot])

    def _with_side(self, found: Outcome) -> Outcome:
        """Only a page with no partner in its photograph needs the model to say which it is."""
        if found.side or found.reason:
            return found
        leaves = look_at(model.load(), self.shots[found.photograph]).leaves.crops
        return replace(found, side=_side_of(Rectangle.fit(found.corners), leaves))


def labels_of(outcomes: Iterable[Outcome]) -> dict[str, dict[str, Any]]:
    labels: dict[str, dict[str, Any]] = defaultdict(dict)
    for each in outcomes:
        if not each.reason:
            labels[each.photograph][each.side] = each.corners
    return dict(sorted(labels.items()))


def _side_of(crop: Rectangle, leaves: Mapping[str, Rectangle]) -> str:
    if LEFT in leaves and crop.width > 0.75 * (leaves[LEFT].width + leaves[RIGHT].width):
        return PAGE
    return min(leaves, key=lambda side: abs(leaves[side].centre_x - crop.centre_x))


def _one_to_a_side(outcomes: list[Outcome]) -> list[Outcome]:
    """Two pages side by side are left and right. Of two in one place, the better match stays."""
    kept: dict[str, list[Outcome]] = defaultdict(list)
    settled = {}
    for each in sorted((o for o in outcomes if not o.reason), key=lambda o: -o.inliers):
        crop, others = Rectangle.fit(each.corners), kept[each.photograph]
        rivals = [
            o
            for o in others
            if len(others) > 1
            or abs(Rectangle.fit(o.corners).centre_x - crop.centre_x) < crop.width / 2
        ]
        if rivals:
            settled[each.page] = Outcome(
                each.page, f"{rivals[0].page} was cut from the same place in {each.photograph}."
            )
        else:
            others.append(each)
    for pair in (some for some in kept.values() if len(some) == 2):
        for each, side in zip(
            sorted(pair, key=lambda o: o.corners[0][0]), (LEFT, RIGHT), strict=True
        ):
            settled[each.page] = replace(each, side=side)
    return [settled.get(each.page, each) for each in outcomes]


def _each(function: Callable[[str], Any], names: list[str], label: str) -> Iterable[Any]:
    return tqdm(map_in_order(function, names), label, len(names), disable=None)


def _read(path: Path, longest: int) -> Photograph:
    file, frame = locate(path)
    return photographs.read(file, longest, frame)


def _grey(picture: Photograph) -> Pixels:
    return cv2.cvtColor(picture.pixels, cv2.COLOR_BGR2GRAY)


def _signature(paths: Iterable[Path], *more: str) -> str:
    facts = [(str(path), (s := locate(path)[0].stat()).st_size, s.st_mtime_ns) for path in paths]
    return sha256_of(repr([facts, more]))


def _kept(path: Path, compute: Callable[[], bytes]) -> bytes:
    if not path.exists():
        with whole_or_not_at_all(path) as draft:
            draft.write_bytes(compute())
    return path.read_bytes()
