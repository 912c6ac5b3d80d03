"""Trains the matter model: a leaning for each word, and boosted trees on each page's context."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import lightgbm
import numpy as np
from numpy.random import Generator
from safetensors.numpy import save
from scipy import sparse
from scipy.sparse.linalg import lsqr
from tqdm import tqdm

from pageimprover.arrays import Array
from pageimprover.errors import PageImproverError
from pageimprover.matter.bands import LEANINGS, TABLE, TREES_FILE, WORDS_FILE
from pageimprover.matter.context import table_of, terms_of
from pageimprover.matter.features import BUCKETS, Page
from pageimprover.matter.parts import PARTS
from pageimprover.training.trees import Output, write_trees

LEFT_OUT_EVERY = 4
FOLDS, WORD_PENALTY, KEPT_MIDDLE = 8, 1.0, 45
ROUNDS = 300
BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.07,
    "num_leaves": 12,
    "feature_fraction": 0.2,
    "lambda_l2": 5,
    "max_bin": 31,
    "extra_trees": True,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
# Set on folds of the training volumes, so that the confidence is about as high as it should be.
PAGE_WEIGHT, START_WEIGHT, START_BONUS = 0.1, 0.6, 2.0


@dataclass(frozen=True)
class Volume:
    name: str
    source: str
    language: str
    texts: list[str]
    labels: list[int]


def read_volumes(folder: Path) -> list[Volume]:
    volumes = []
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            for volume in map(json.loads, lines):
                texts, labels = zip(
                    *((p["text"], PARTS.index(p["label"])) for p in volume["pages"]), strict=True
                )
                volumes.append(
                    Volume(
                        volume["id"],
                        path.name.split(".")[0],
                        volume["language"],
                        [*texts],
                        [*labels],
                    )
                )
    if not volumes:
        raise PageImproverError(f"{folder} holds no .jsonl.gz files of volumes.")
    return volumes


@dataclass(frozen=True)
class Example:
    pages: list[Page]
    labels: Array

    @property
    def shown(self) -> Array:
        """The middle of a long core teaches little, and would take most of the time."""
        return np.delete(
            np.arange(len(self.pages)), np.flatnonzero(self.labels == 1)[KEPT_MIDDLE:-KEPT_MIDDLE]
        )

    @property
    def answers(self) -> Array:
        """For each page shown: is it front, is it back, and does each boundary lie before it?"""
        starts = [self.shown == np.sum(self.labels < part) for part in (1, 2)]
        return np.column_stack([*(self.labels[self.shown] == part for part in (0, 2)), *starts])

    def varied(self, rng: Generator) -> Example:
        """It may lose a part, shrink to a pamphlet, or be in a language that is not known."""
        kept = np.arange(len(self.labels))
        if rng.random() < 0.3:
            kept = kept[self.labels != rng.choice([0, 2, 2])]
        if rng.random() < 0.2:
            kept = np.setdiff1d(kept, kept[self.labels[kept] == 1][rng.integers(3, 12) : -3])
        pages = [self.pages[index] for index in kept]
        if rng.random() < 0.5:
            other = np.append(0, 1 + rng.permutation(BUCKETS - 1))
            pages = [replace(page, words=other[page.words]) for page in pages]
        return Example(pages, self.labels[kept]) if pages else self


def train_matter(volumes: Sequence[Volume], out: Path) -> None:
    rng = np.random.default_rng(0)
    plain = [Example([*map(Page.read, each.texts)], np.array(each.labels)) for each in volumes]
    leanings = _leanings_without_each_fold(plain)
    # The trees see each volume through words that were weighed without it, as a new book is seen.
    pairs = [
        (example, leanings[index % FOLDS])
        for index, each in enumerate(plain)
        for example in (each, each.varied(rng))
    ]
    table = np.vstack([table_of(each.pages, unseen)[each.shown] for each, unseen in pairs])
    answers = np.vstack([each.answers for each, _ in pairs])
    rows = lightgbm.Dataset(table, params=BOOSTING)
    front, back, *starts = (
        lightgbm.train(BOOSTING, rows.set_label(wanted), ROUNDS)
        for wanted in tqdm(answers.T, "Training", disable=None)
    )
    out.mkdir(parents=True, exist_ok=True)
    outputs = [Output(front, PAGE_WEIGHT), Output(front, 0), Output(back, PAGE_WEIGHT)]
    outputs += [Output(start, START_WEIGHT, START_BONUS) for start in starts]
    write_trees(outputs, TABLE, out / TREES_FILE)
    (out / WORDS_FILE).write_bytes(save({LEANINGS: np.mean(leanings, axis=0).astype(np.float16)}))


def _leanings_without_each_fold(examples: Sequence[Example]) -> list[Array]:
    """Ridge regression, from the terms of a page to its answers."""
    found = [terms_of([each.pages[index] for index in each.shown]) for each in examples]
    terms, weights = map(np.vstack, zip(*found, strict=True))
    places = (np.nonzero(weights)[0], terms[weights > 0])
    bags = sparse.csr_array((weights[weights > 0], places), (len(terms), 2 * BUCKETS))
    answers = np.vstack([each.answers for each in examples]).astype(np.float32)
    folds = np.repeat(np.arange(len(examples)) % FOLDS, [len(each.shown) for each in examples])

    def fit(kept: Array) -> Array:
        some, centred = bags[kept], answers[kept] - answers[kept].mean(axis=0)
        return np.column_stack([lsqr(some, y, WORD_PENALTY, iter_lim=25)[0] for y in centred.T])

    return [fit(folds != fold) for fold in range(FOLDS)]
