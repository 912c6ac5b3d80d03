"""Trains the two heads that find and orient illustrations, on a frozen DINOv2."""

import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from onnxruntime import quantization
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from pageimprover import photographs
from pageimprover.arrays import Array, Pixels
from pageimprover.figures.finding import grid_for
from pageimprover.figures.orientation import turned_tokens
from pageimprover.figures.tokens import BACKBONE_FILE, DEPTHS, HEADS_FILE, PATCH, PATCHES, Backbone
from pageimprover.hub import download
from pageimprover.network.vision import Vision
from pageimprover.paper import density, paper_of
from pageimprover.parallel import map_in_order
from pageimprover.rendering.marks import lay_on
from pageimprover.training.sources import Picture, is_left_out, pictures_in

REPOSITORY = "facebook/dinov2-small"
STEPS, FOLDS, MADE_UP_PAGES = 700, 4, 400
MOST_UPRIGHT_TURNED = 0.002


def train_figures(figures: Path, pages: Path, out: Path, checkpoint: Path | None = None) -> None:
    out.mkdir(parents=True, exist_ok=True)
    _write_backbone(checkpoint or download(REPOSITORY, "model.safetensors"), out / BACKBONE_FILE)
    backbone = Backbone(out)
    kept, texts = ([p for p in pictures_in(f) if not is_left_out(p.book)] for f in (figures, pages))
    cut_outs = [picture for picture in kept if not picture.labels]
    heads = nn.ModuleDict(
        {"figure": _finder(backbone, cut_outs, [p for p in kept if p.labels], texts)}
    )
    # Maps, music and diagrams are told by their lettering, which pages of text teach.
    examples = cut_outs + texts[::2]
    views = torch.from_numpy(_gathered(lambda i: _views(backbone, examples[i], i), len(examples)))
    books = np.unique([picture.book for picture in examples], return_inverse=True)[1] % FOLDS
    trials = [
        (
            _turner(views, np.flatnonzero(books != fold)),
            np.flatnonzero(books[: len(cut_outs)] == fold),
        )
        for fold in range(FOLDS)
    ]
    with torch.no_grad():
        unseen = torch.cat([_agreed(_votes(head, views[left_out, 0])) for head, left_out in trials])
    heads["turn"] = _turner(views, np.arange(len(examples)))
    save_file({**heads.state_dict(), **_calibration(unseen)}, out / HEADS_FILE)


def _write_backbone(checkpoint: Path, path: Path) -> None:
    network, example = (
        Vision(load_file(checkpoint), DEPTHS).eval(),
        torch.zeros(4, 6, 3 * PATCH**2, dtype=torch.uint8),
    )
    with (
        tempfile.NamedTemporaryFile(suffix=".onnx") as exact,
        warnings.catch_warnings(action="ignore"),
    ):
        torch.onnx.export(
            network,
            (example,),
            exact.name,
            input_names=[PATCHES],
            dynamic_axes={PATCHES: [0, 1]},
            opset_version=20,
            dynamo=False,
        )
        quantization.quantize_dynamic(
            exact.name, path, ["MatMul"], per_channel=True, reduce_range=True
        )


def _gathered(make: Callable[[int], Array], count: int) -> Array:
    gathered = np.empty((count, *make(0).shape), np.float16)
    for index, each in enumerate(
        tqdm(map_in_order(make, range(count)), "Looking", count, disable=None)
    ):
        gathered[index] = each
    return gathered


def _read(picture: Picture) -> Pixels:
    return photographs.read_working_copy(picture.path).pixels


def _views(backbone: Backbone, picture: Picture, seed: int) -> Array:
    """The whole, and a part or its mirror image, each in four turns."""
    rng, whole = np.random.default_rng(seed), _read(picture)
    extent = rng.uniform(0.5, 1, 2) * whole.shape[:2]
    (top, left), (height, width) = (
        rng.uniform(0, whole.shape[:2] - extent).astype(int),
        extent.astype(int),
    )
    part = whole[top : top + height, left : left + width][:, :: rng.choice([1, -1, -1])]
    return np.array(
        [[turned_tokens(backbone, view, k) for k in range(4)] for view in (whole, part)]
    )


def _fit(inputs: int, outputs: int, loss_of: Callable[[nn.Module], Tensor]) -> nn.Module:
    torch.manual_seed(0)
    head = nn.Sequential(nn.Linear(inputs, 96), nn.ReLU(), nn.Dropout(0.2), nn.Linear(96, outputs))
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, STEPS)
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss_of(head).backward()
        optimiser.step()
        schedule.step()
    return head.eval()


def _votes(head: nn.Module, tokens: Tensor) -> Tensor:
    outputs = head(tokens.float())
    return (outputs[..., :4] * outputs[..., 4:].softmax(-2)).sum(-2)


def _agreed(votes: Tensor) -> Tensor:
    return torch.stack([votes[:, k].roll(-k, -1) for k in range(4)]).mean(0)


def _turner(views: Tensor, among: Array) -> nn.Module:
    turns = torch.arange(4).repeat(16)

    def loss_of(head: nn.Module) -> Tensor:
        chosen = torch.from_numpy(among)[torch.randint(len(among), (16, 1, 1))]
        tokens = views[
            chosen,
            torch.randint(2, (16, 1, 1)),
            torch.arange(4)[:, None],
            torch.randint(views.shape[3], (16, 1, 48)),
        ]
        tokens = tokens.flatten(0, 1).float()
        singly = functional.cross_entropy(
            head(tokens[:, :16])[..., :4].flatten(0, 1), turns.repeat_interleave(16)
        )
        return functional.cross_entropy(_votes(head, tokens), turns) + singly

    return _fit(views.shape[-1], 5, loss_of)


def _calibration(unseen: Tensor) -> dict[str, Tensor]:
    """From the votes on upright figures of books that the voting head had not seen."""
    upright = torch.zeros(len(unseen), dtype=torch.long)
    sharpness = min(
        torch.linspace(0.3, 3, 28),
        key=lambda s: functional.cross_entropy(unseen * s, upright).item(),
    )
    wrong = (unseen * sharpness).softmax(1)[:, 1:].amax(1)
    threshold = wrong.quantile(1 - MOST_UPRIGHT_TURNED).clamp(0.8, 0.99)
    return {"sharpness": sharpness.reshape(1).clone(), "threshold": threshold.reshape(1)}


def _finder(
    backbone: Backbone, cut_outs: list[Picture], boxed: list[Picture], texts: list[Picture]
) -> nn.Module:
    def example(index: int) -> Array:
        rng = np.random.default_rng(index)
        if index < 4 * len(boxed):
            page, inside = _boxed_page(boxed[index // 4], rng)
        else:
            chosen = [cut_outs[i] for i in rng.integers(len(cut_outs), size=rng.integers(3))]
            page, inside = _made_up_page(texts[index % len(texts)], chosen, rng)
        grid = grid_for(page)
        shares = cv2.resize(inside, grid, interpolation=cv2.INTER_AREA)
        rows = np.dstack([backbone.tokens(page, *grid), shares]).reshape(shares.size, -1)
        return rows[rng.permutation(len(rows))[:400]]

    rows = torch.from_numpy(_gathered(example, 4 * len(boxed) + MADE_UP_PAGES)).flatten(0, 1)

    def loss_of(head: nn.Module) -> Tensor:
        some = rows[torch.randint(len(rows), (1024,))].float()
        return functional.binary_cross_entropy_with_logits(head(some[:, :-1]), some[:, -1:])

    return _fit(rows.shape[1] - 1, 1, loss_of)


def _boxed_page(picture: Picture, rng: np.random.Generator) -> tuple[Pixels, Array]:
    page = photographs.read(picture.path).pixels
    inside = np.zeros(page.shape[:2], np.float32)
    for left, top, right, bottom in (label["box"] for label in picture.labels or ()):
        inside[max(top, 0) : bottom, max(left, 0) : right] = 1
    top, left = (rng.uniform(0, 0.12, 2) * inside.shape).astype(int)
    part = (
        np.s_[top:, left:] if rng.random() < 0.5 else np.s_[: len(page) - top, : left or None : -1]
    )
    return page[part], inside[part]


def _made_up_page(
    text: Picture, figures: list[Picture], rng: np.random.Generator
) -> tuple[Pixels, Array]:
    page = _read(text).copy()
    paper, inside = paper_of(page), np.zeros(page.shape[:2], np.float32)
    for picture in figures:
        figure = np.ascontiguousarray(np.rot90(_read(picture), rng.choice([0, 0, 0, 1, 3])))
        scale = min(np.divide(page.shape[:2], figure.shape[:2])) * rng.uniform(0.25, 0.85)
        figure = cv2.resize(figure, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        (height, width), gap = figure.shape[:2], rng.integers(2, 25)
        top, left = (
            rng.uniform(0.2, 0.8, 2) * np.subtract(page.shape[:2], (height, width))
        ).astype(int)
        around = np.s_[
            max(top - gap, 0) : top + height + gap, max(left - gap, 0) : left + width + gap
        ]
        page[around], inside[around] = paper[around], 0
        place = np.s_[top : top + height, left : left + width]
        own_paper = np.percentile(figure, 97, axis=(0, 1)).astype(np.float32) + 1
        page[place], inside[place] = lay_on(paper[place], density(figure, own_paper) * 0.85), 1
    return page, inside
