"""Trains the matter model: a few small convolutional networks along the book, averaged."""

import gzip
import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from pageimprover.errors import PageImproverError
from pageimprover.matter.bands import WEIGHTS_FILE
from pageimprover.matter.features import BUCKETS, MEASURES, OPENING_WORDS, POSITIONAL, features_of
from pageimprover.matter.parts import PARTS

MEMBERS, EPOCHS, WIDTH, EMBEDDING = 4, 30, 48, 16
LEFT_OUT_EVERY = 4
KEPT_MIDDLE = 45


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


class Member(nn.Module):
    def __init__(self, reads_text: bool) -> None:
        super().__init__()
        self.reads_text, self.words = reads_text, nn.Embedding(BUCKETS, EMBEDDING, sparse=True)
        nn.init.zeros_(self.words.weight)
        self.page = nn.Linear(2 * EMBEDDING + POSITIONAL + MEASURES, WIDTH)
        self.along = nn.ModuleList(
            nn.Conv1d(WIDTH, WIDTH, 3, padding=d, dilation=d) for d in (1, 2, 4, 1)
        )
        self.scores, self.dropout = nn.Linear(WIDTH, 5), nn.Dropout(0.2)

    def forward(self, words: Tensor, measures: Tensor) -> Tensor:
        present = (words > 0).float()[..., None]
        meanings = self.words(words) * (self.dropout(present) if self.training else present)
        bags = [meanings.sum(1) / (present.sum(1) + 4).sqrt(), meanings[:, :OPENING_WORDS].sum(1)]
        text = torch.cat([*bags, measures[:, POSITIONAL:]], 1) * float(self.reads_text)
        x = functional.relu(self.page(torch.cat([measures[:, :POSITIONAL], text], 1))).T[None]
        for layer in self.along:
            x = x + functional.relu(layer(self.dropout(x)))
        return self.scores(self.dropout(x[0].T))


class Committee(nn.ModuleList):
    def forward(self, words: Tensor, measures: Tensor) -> Tensor:
        return torch.stack([member(words, measures) for member in self]).mean(0)


def train_matter(volumes: Sequence[Volume], out: Path, reads_text: bool = True) -> None:
    """Without `reads_text`, it is the baseline that knows only each page's place."""
    torch.manual_seed(0)
    # Its steps are so small that a second thread only waits.
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    examples = [_example(volume, rng, plain) for volume in volumes for plain in (True, False)]
    committee = Committee(Member(reads_text) for _ in range(MEMBERS))
    for member in tqdm(committee, "Training", disable=None):
        dense = [weight for name, weight in member.named_parameters() if name != "words.weight"]
        order = np.concatenate([rng.permutation(len(examples)) for _ in range(EPOCHS // 2)])
        optimisers = (
            torch.optim.AdamW(dense, weight_decay=0.1, fused=True),
            torch.optim.SGD(member.words.parameters(), 0.15),
        )
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimisers[0], 2e-3, len(order))
        for index in order:
            words, measures, labels = examples[index]
            member.zero_grad()
            _loss(member(words, measures), labels).backward()
            nn.utils.clip_grad_norm_(dense, 1.0)
            for stepper in (*optimisers, schedule):
                stepper.step()
    out.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        names = ["words", "measures"]
        torch.onnx.export(
            committee.eval(),
            examples[0][:2],
            out / WEIGHTS_FILE,
            input_names=names,
            dynamic_axes={name: [0] for name in names},
            dynamo=False,
        )


def _example(
    volume: Volume, rng: np.random.Generator, plain: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """Otherwise it may lose a part, or its words, as a book in an unknown language does."""
    labels = np.array(volume.labels)
    kept = np.arange(len(labels))
    if not plain and rng.random() < 0.3:
        kept = kept[labels != rng.choice([0, 2, 2])]
    if not plain and rng.random() < 0.15:
        core = kept[labels[kept] == 1]
        kept = np.setdiff1d(kept, core[rng.integers(3, 12) : -3])
    words, measures = features_of([volume.texts[index] for index in kept])
    # The middle of a long core teaches little, and takes most of the time.
    shown = np.setdiff1d(
        np.arange(len(kept)), np.flatnonzero(labels[kept] == 1)[KEPT_MIDDLE:-KEPT_MIDDLE]
    )
    arrays = (words * (plain or rng.random() < 0.6), measures, labels[kept])
    return (
        torch.from_numpy(arrays[0][shown]),
        torch.from_numpy(arrays[1][shown]),
        torch.from_numpy(arrays[2][shown]),
    )


def _loss(scores: Tensor, labels: Tensor) -> Tensor:
    """How unlikely the true boundaries are, as in `bands.decode`, and each page's error."""
    sums = functional.pad(scores[:, :3].cumsum(0), (0, 0, 1, 0))
    core, back = (sums[:, :2] - sums[:, 1:] + functional.pad(scores[:, 3:], (0, 0, 0, 1))).T
    every = (back + core.logcumsumexp(0)).logsumexp(0)
    surprise = every - core[(labels == 0).sum()] - back[(labels < 2).sum()]
    return torch.log1p(surprise.clamp(min=0)) + 3 * functional.cross_entropy(scores[:, :3], labels)
