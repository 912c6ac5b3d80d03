"""Measures the finding and orienting of illustrations, on books that were left out of training."""

from pathlib import Path

import numpy as np

from pageimprover import photographs
from pageimprover.arrays import Array
from pageimprover.errors import PageImproverError
from pageimprover.figures import orientation, tokens
from pageimprover.figures.finding import find_figures, overlap
from pageimprover.parallel import map_in_order
from pageimprover.training.sources import Picture, is_left_out, pictures_in


def examine(figures: Path, folder: Path | None = None) -> dict[str, float]:
    left_out = [picture for picture in pictures_in(figures) if is_left_out(picture.book)]
    cut_outs, orienter = [p for p in left_out if not p.labels], orientation.load(folder)
    if not cut_outs:
        raise PageImproverError(f"{figures} holds no figures of books that training leaves out.")

    has_finder = folder and (folder / tokens.HEADS_FILE).exists()

    def in_four_turns(picture: Picture) -> Array:
        pixels = photographs.read_working_copy(picture.path).pixels
        return np.array(
            [orienter.chances(np.ascontiguousarray(np.rot90(pixels, k))) for k in range(4)]
        )

    def boxes_found(picture: Picture) -> tuple[int, int, int]:
        page = photographs.read(picture.path)
        found = find_figures(page.pixels, tokens.load(folder) if has_finder else None)
        truths = [tuple(np.divide(label["box"], page.size * 2)) for label in picture.labels or ()]
        return (
            len(truths),
            sum(any(overlap(t, box) >= 0.5 for box in found) for t in truths),
            len(found),
        )

    chances = np.array(list(map_in_order(in_four_turns, cut_outs)))
    is_right, is_sure = (
        chances.argmax(axis=2) == range(4),
        chances.max(axis=2) >= orienter.threshold,
    )
    boxed, hit, proposed = np.sum(
        [(0, 0, 0), *map_in_order(boxes_found, filter(lambda p: p.labels, left_out))], axis=0
    ).tolist()
    trial = tokens.load(folder).heads["trial"].tolist() if has_finder else []
    in_folds = ("figures in folds", "accuracy in folds", "corrected in folds")
    return {
        **dict(zip(in_folds, trial, strict=False)),
        "figures": len(cut_outs),
        "four-way accuracy": float(is_right.mean()),
        "threshold": orienter.threshold,
        "turned and corrected": float((is_right & is_sure)[:, 1:].mean()),
        "upright and turned": float((~is_right & is_sure)[:, 0].mean()),
        "boxed figures": boxed,
        "boxes found": hit,
        "boxes proposed": proposed,
    }
