"""Measures a mark model on books that were left out of training, and puts it to the veto."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import cv2
import numpy as np

from pageimprover import photographs
from pageimprover.arrays import Array, Pixels
from pageimprover.figures.finding import overlap
from pageimprover.paper import density, paper_of
from pageimprover.parallel import map_in_order
from pageimprover.rendering import marks
from pageimprover.rendering.typesetting import find_dots
from pageimprover.retouching.labels import IGNORE, REMOVE
from pageimprover.retouching.patches import layer_of
from pageimprover.retouching.proposing import PAGE_LONGEST, VETO_FILE, WEIGHTS_FILE, MarkModel
from pageimprover.training.mark_sources import PRINTED, label_of, lift_stamps, typeset_page
from pageimprover.training.sources import Picture, is_left_out, pictures_in

ARABIC_SCRIPT = ("arabic", "persian", "urdu")
TYPESET_PAGES, STAMPS_A_PAGE = 8, 4
FRAMED_FROM = 0.3


@dataclass(frozen=True)
class Report:
    sha256: str
    diacritics: int
    diacritics_under_marks: int
    erased: int
    rendered_pages: int
    iou: float
    real_stamps: int
    real_stamps_found: int
    real_stamps_with_a_quarter_of_their_ink_removed: int
    clean_pages: int
    false_proposals: int


def examine(folder: Path, pages: Path, stamps: Path) -> Report:
    """Also writes the record that `proposing.load` asks for, whichever way it goes."""
    model = MarkModel((folder / WEIGHTS_FILE).read_bytes())
    clean, real = ([p for p in pictures_in(f) if is_left_out(p.book)] for f in (pages, stamps))
    lifted = [stamp for picture in real for stamp in lift_stamps(picture)]
    dots = np.sum(
        [(0, 0, 0), *map_in_order(lambda case: _erased(model, *case), _dotted(clean, lifted))],
        axis=0,
    )
    overlaps = np.sum(
        [(0, 0), *map_in_order(lambda p: _overlap(model, *p), enumerate(clean[::2]))], axis=0
    )
    found = [hit for hits in map_in_order(lambda p: _found(model, p), real) for hit in hits]
    false = sum(map_in_order(lambda picture: len(model.propose(_read(picture))), clean))
    iou = round(int(overlaps[0]) / max(int(overlaps[1]), 1), 3)
    diacritics, covered, erased = dots.tolist()
    report = Report(
        model.digest,
        diacritics,
        covered,
        erased,
        len(clean[::2]),
        iou,
        len(found),
        sum(is_framed for is_framed, _ in found),
        sum(share >= 0.25 for _, share in found),
        len(clean),
        false,
    )
    (folder / VETO_FILE).write_text(json.dumps(asdict(report), indent=2) + "\n")
    return report


def _read(picture: Picture) -> Pixels:
    return photographs.read(picture.path).in_srgb().pixels


def _removed(model: MarkModel, page: Pixels) -> Array:
    return layer_of(page.shape[1::-1], model.propose(page)) == REMOVE


def _dotted(clean: list[Picture], lifted: list[Array]) -> Iterator[tuple[Pixels, Array, Array]]:
    """Each page as it is, with rendered marks, and with real stamps laid across its lines."""
    rng = np.random.default_rng(1)
    typed = (
        typeset_page(name, rng) for name in ("naskh", "nastaliq") for _ in range(TYPESET_PAGES)
    )
    scans = (_read(p) for p in clean if any(word in p.path.parent.name for word in ARABIC_SCRIPT))
    inked = ((page, _ink_of(page)) for page in scans)
    for source in (((page, ink > 0.5) for page, ink in typed), inked):
        for page, ink in source:
            dots, unit = find_dots(ink, (len(page) / 130) ** 2), len(page) / PAGE_LONGEST
            yield page, np.zeros(page.shape, np.float32), dots
            yield page, _rendered_marks(page, rng), dots
            if lifted:
                chosen = (lifted[index] for index in rng.integers(len(lifted), size=STAMPS_A_PAGE))
                yield (
                    page,
                    np.sum(
                        [
                            marks.place(s, page.shape, unit * rng.uniform(60, 140), rng)
                            for s in chosen
                        ],
                        axis=0,
                    ),
                    dots,
                )


def _ink_of(page: Pixels) -> Array:
    """Whole pieces of ink, in any colour, that are somewhere as dark as print."""
    strength = density(page, paper_of(page)).max(axis=2)
    _, pieces = cv2.connectedComponents((strength > PRINTED).view(np.uint8))
    return np.isin(pieces, pieces[strength > 2 * PRINTED])


def _erased(model: MarkModel, page: Pixels, laid: Array, dots: Array) -> tuple[int, int, int]:
    """A diacritic counts as erased if half of it is removed."""
    areas = np.bincount(dots.ravel())[1:]
    covered, removed = (
        np.bincount(dots[mask], minlength=len(areas) + 1)[1:]
        for mask in (label_of(laid) == REMOVE, _removed(model, marks.lay_on(page, laid)))
    )
    return (
        int((areas > 0).sum()),
        int((covered > 0).sum()),
        int(((2 * removed >= areas) & (areas > 0)).sum()),
    )


def _rendered_marks(page: Pixels, rng: np.random.Generator) -> Array:
    unit, middle = len(page) / PAGE_LONGEST, page[len(page) // 3 :, page.shape[1] // 3 :]
    stamp = marks.stamp(rng, middle[: round(100 * unit), : round(100 * unit)]).astype(np.float32)
    laid = marks.place(stamp, page.shape, unit * rng.uniform(60, 160), rng)
    if rng.random() < 0.5:
        return laid + marks.place(marks.stain(rng), page.shape, unit * rng.uniform(50, 180), rng)
    return laid + marks.foxing(page.shape, len(page), rng)


def _overlap(model: MarkModel, seed: int, picture: Picture) -> tuple[int, int]:
    """Print, which must stay, and the soft rim of each mark, which is IGNORE, count neither way."""
    page = _read(picture)
    laid = _rendered_marks(page, np.random.default_rng([2, seed]))
    truth = label_of(laid)
    reach = np.ones((2 * round(len(page) / PAGE_LONGEST) + 1,) * 2, np.uint8)
    printed = cv2.dilate(
        (density(page, paper_of(page)).max(axis=2) > PRINTED).view(np.uint8), reach
    )
    counted = (truth != IGNORE) & (printed == 0)
    wanted, removed = (truth == REMOVE)[counted], _removed(model, marks.lay_on(page, laid))[counted]
    return int((wanted & removed).sum()), int((wanted | removed).sum())


def _found(model: MarkModel, picture: Picture) -> list[tuple[bool, float]]:
    """For each outlined stamp: whether a proposal frames it, and the share of its ink that goes."""
    page, found = _read(picture), []
    patches = model.propose(page)
    ink, removed = (
        density(page, paper_of(page)).max(axis=2) > 0.2,
        layer_of(page.shape[1::-1], patches) > 0,
    )
    boxes = [(p.left, p.top, p.left + p.mask.shape[1], p.top + len(p.mask)) for p in patches]
    for outline in (np.array(label["polygon"], np.int32) for label in picture.labels or ()):
        inked = ink & (cv2.fillPoly(np.zeros(ink.shape, np.uint8), [outline], (1,)) > 0)
        is_framed = any(
            overlap(box, (*outline.min(axis=0), *outline.max(axis=0))) >= FRAMED_FROM
            for box in boxes
        )
        found.append((is_framed, float(removed[inked].mean()) if inked.any() else 0.0))
    return found
