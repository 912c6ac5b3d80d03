"""F1 of front, core and back matter, over all the pages of some volumes."""

from collections.abc import Sequence

import numpy as np

from pageimprover.matter.bands import Scorer, find_bands
from pageimprover.matter.parts import PARTS
from pageimprover.training.matter import Volume


def examine(volumes: Sequence[Volume], scorer: Scorer) -> dict[str, float]:
    confusion = np.zeros((3, 3))
    for volume in volumes:
        bands = find_bands(volume.texts, scorer)
        for index, label in enumerate(volume.labels):
            confusion[label, PARTS.index(bands.part_of(index))] += 1
    totals = confusion.sum(axis=0) + confusion.sum(axis=1)
    scores = {
        part: 2 * confusion[i, i] / totals[i] for i, part in enumerate(PARTS) if confusion[i].any()
    }
    return {
        "volumes": len(volumes),
        "pages": int(confusion.sum()),
        "macro F1": float(np.mean([*scores.values()])),
        **scores,
    }
