"""Trains what finds and orients illustrations: two heads on a frozen DINOv2, and the lettering."""

import gzip
import itertools
import tempfile
import warnings
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from onnxruntime import quantization
from safetensors.torch import load_file, save
from torch import Tensor, nn
from tqdm import tqdm

from pageimprover.arrays import Array, Pixels
from pageimprover.figures.finding import PATCHES_A_PAGE
from pageimprover.figures.lettering import Lettering
from pageimprover.figures.orientation import PATCHES_A_FIGURE, agreed, summary_of
from pageimprover.figures.tokens import (
    BACKBONE_FILE,
    DEPTHS,
    HEADS_FILE,
    PATCHES,
    Backbone,
    in_patches,
)
from pageimprover.hub import download
from pageimprover.network.vision import Vision
from pageimprover.parallel import map_in_order
from pageimprover.training.drawings import drawings_in
from pageimprover.training.figure_examples import FigureExamples, shares_of
from pageimprover.training.lettering import train_lettering
from pageimprover.training.lettering_examples import LetteringExamples

REPOSITORY = "facebook/dinov2-small"
PAGES, FOLDS, TYPICAL_FIGURES = 600, 4, 32
STEPS, TOKENS_A_PAGE, PENALTY = 1500, 400, 0.05
MOST_UPRIGHT_TURNED = 0.002


def train_figures(
    examples: FigureExamples, drawings: Path, fonts: Path, out: Path, checkpoint: Path | None = None
) -> None:
    pictures = examples.figures + drawings_in(drawings)
    out.mkdir(parents=True, exist_ok=True)
    train_lettering(LetteringExamples.of(examples, fonts), out)
    weights = load_file(checkpoint or download(REPOSITORY, "model.safetensors"))
    _write_backbone(Vision(weights, DEPTHS), examples.figures, out / BACKBONE_FILE)
    backbone, lettering = Backbone(out), Lettering(out)

    def in_four_turns(index: int) -> list[Array]:
        return [summary_of(backbone, pictures[index], k) for k in range(4)]

    def tokens_of_page(index: int) -> Array:
        page, inside = examples.page(index)
        found = backbone.tokens(page, PATCHES_A_PAGE)
        shares = cv2.resize(inside / 255, found.shape[1::-1], interpolation=cv2.INTER_AREA)
        rows = np.dstack([found, shares]).reshape(shares.size, -1)
        return np.random.default_rng(index).permutation(rows)[:TOKENS_A_PAGE].astype(np.float16)

    summaries = np.array(_each(in_four_turns, len(pictures)))
    evidence = np.array([*map_in_order(lettering.evidence, examples.figures)])
    heads = turning_head(summaries, evidence, examples.books)
    finder = finding_head(np.vstack(_each(tokens_of_page, PAGES)))
    (out / HEADS_FILE).write_bytes(save(heads | finder.state_dict(prefix="figure.")))


def _write_backbone(network: Vision, figures: list[Pixels], path: Path) -> None:
    some = figures[:: 1 + len(figures) // TYPICAL_FIGURES]
    typical = [torch.from_numpy(in_patches(figure, PATCHES_A_FIGURE)) for figure in some]
    network.even_out(typical)
    with (
        tempfile.NamedTemporaryFile(suffix=".onnx") as exact,
        warnings.catch_warnings(action="ignore"),
    ):
        torch.onnx.export(
            network,
            (typical[0],),
            exact.name,
            input_names=[PATCHES],
            dynamic_axes={PATCHES: [0, 1]},
            opset_version=20,
            dynamo=False,
        )
        quantization.quantize_dynamic(
            exact.name, exact.name, ["MatMul"], per_channel=True, reduce_range=True
        )
        path.write_bytes(gzip.compress(Path(exact.name).read_bytes(), mtime=0))


def _each(make: Callable[[int], Any], count: int) -> list[Any]:
    return list(tqdm(map_in_order(make, range(count)), "Looking", count, disable=None))


def turning_head(summaries: Array, lettering: Array, books: Sequence[str]) -> dict[str, Tensor]:
    """Each figure is first tried without its book, to set how sure the head may be.

    The summaries beyond those of `books` are of drawings, which together count as much.
    """
    figures, drawings = np.split(summaries, [len(books)])
    folds = np.array([zlib.adler32(book.encode()) % FOLDS for book in books])

    def turner(kept: Array) -> Array:
        shares = shares_of(np.array(books)[kept].tolist()), np.ones(len(drawings)) / len(drawings)
        return _turner(np.vstack([figures[kept], drawings]), np.hstack(shares))

    unseen = np.zeros((len(books), 4, 4))
    for fold in range(FOLDS):
        unseen[folds == fold] = figures[folds == fold] @ turner(folds != fold).T

    def chances(sharpness: float, trust: float) -> Array:
        both = zip(lettering * trust, unseen * sharpness, strict=True)
        return np.array([agreed(evidence, votes.__getitem__) for evidence, votes in both])

    sharpness, trust = max(
        itertools.product(np.linspace(0.4, 3, 14), np.linspace(0, 4, 9)),
        key=lambda pair: np.log(chances(*pair)[:, 0] + 1e-9).sum(),
    )
    found = chances(sharpness, trust)
    threshold = np.quantile(found[:, 1:].max(axis=1), 1 - MOST_UPRIGHT_TURNED).clip(0.8, 0.99)
    values: dict[str, Any] = {
        "turn": turner(folds >= 0) * sharpness,
        "lettering": [trust],
        "threshold": [threshold],
        "trial": [
            len(found),
            np.mean(found.argmax(axis=1) == 0),
            np.mean(found[:, 0] >= threshold),
        ],
    }
    return {name: torch.tensor(value, dtype=torch.float32) for name, value in values.items()}


def _turner(summaries: Array, shares: Array) -> Array:
    """Logistic regression on how a picture's turns differ, which leaves out what it shows."""
    spread = (summaries - summaries.mean(axis=1, keepdims=True)).std(axis=(0, 1))
    pictures, turns = torch.from_numpy(summaries / spread).float(), torch.arange(4)
    weights = torch.zeros(4, len(spread), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def loss_of_weights() -> Tensor:
        optimiser.zero_grad()
        votes = (pictures @ weights.T)[:, turns[:, None], (turns[:, None] + turns) % 4]
        pairs = votes[:, :2] + votes[:, 2:]
        ballots = torch.cat([pairs / 2, votes.mean(1, keepdim=True)], 1)
        right = ballots.log_softmax(2)[..., 0].mean(1) * torch.from_numpy(shares / shares.sum())
        loss = PENALTY * weights.square().sum() - right.sum()
        loss.backward()
        return loss

    optimiser.step(loss_of_weights)
    return weights.detach().numpy() / spread


def finding_head(tokens: Array) -> nn.Module:
    """Each row ends with the share of its patch that is figure."""
    torch.manual_seed(0)
    rows, width = torch.from_numpy(tokens), tokens.shape[1] - 1
    head = nn.Sequential(nn.Linear(width, 96), nn.ReLU(), nn.Dropout(0.2), nn.Linear(96, 1))
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, STEPS)
    # Pages of text hold ornaments that nobody has boxed, so a figure's own label counts for more.
    loss_of = nn.BCEWithLogitsLoss(pos_weight=torch.tensor(2.0))
    for _ in range(STEPS):
        some = rows[torch.randint(len(rows), (1024,))].float()
        optimiser.zero_grad()
        loss_of(head(some[:, :-1]), some[:, -1:]).backward()
        optimiser.step()
        schedule.step()
    return head
