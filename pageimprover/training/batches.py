"""Batches of examples, drawn on every core and shown more than once where a GPU outruns them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from pageimprover.arrays import Array, Pixels
from pageimprover.crops import FACING
from pageimprover.network.tile import Layout

Batch = tuple[Tensor, Tensor]
"""8-bit tiles, and masks from 0 to 255."""

REPLAY_SIZE = 8192


class Source(Protocol):
    def draw(self, rng: np.random.Generator) -> tuple[Pixels, Array]: ...


@dataclass(frozen=True)
class Recipe:
    steps: int
    seed: int = 0
    new_examples: int = 8
    replayed_examples: int = 0
    trunk_rate: float = 6e-4
    decoder_rate: float = 2e-3


@dataclass(frozen=True)
class Steps(Dataset[Batch]):
    """Seeded by the step, so that a resumed run draws what an unbroken one would have."""

    examples: Source
    recipe: Recipe

    def __getitem__(self, step: int) -> Batch:
        seeds = ([self.recipe.seed, step, index] for index in range(self.recipe.new_examples))
        drawn = (self.examples.draw(np.random.default_rng(seed)) for seed in seeds)
        tiles, masks = map(np.stack, zip(*drawn, strict=True))
        return torch.from_numpy(tiles), torch.from_numpy(masks)


def batches(steps: Steps, first: int, device: torch.device) -> Iterator[Batch]:
    on_gpu = device.type == "cuda"
    loader = DataLoader(
        steps,
        batch_size=None,
        sampler=range(first, steps.recipe.steps),
        num_workers=(os.process_cpu_count() or 1) - 1 if on_gpu else 1,
        worker_init_fn=_use_one_thread,
        pin_memory=on_gpu,
    )
    replay = Replay(steps.recipe.replayed_examples)
    for tiles, masks in loader:
        yield replay.extend(
            (tiles.to(device, non_blocking=True), masks.to(device, non_blocking=True))
        )


def _use_one_thread(worker: int) -> None:
    cv2.setNumThreads(0)


class Replay:
    """Adds recent spreads to each batch, flipped and tinted anew."""

    def __init__(self, count: int) -> None:
        self._count, self._seen = count, 0
        self._kept: list[Tensor] = []

    def extend(self, new: Batch) -> Batch:
        if not self._count:
            return new
        size, device = len(new[0]), new[0].device
        room = REPLAY_SIZE // size * size
        self._kept = self._kept or [part.new_empty((room, *part.shape[1:])) for part in new]
        for kept, part in zip(self._kept, new, strict=True):
            kept[self._seen % room :][:size] = part
        self._seen += size
        chosen = torch.randint(min(self._seen, room), (self._count,), device=device)
        tiles, masks = (kept[chosen] for kept in self._kept)
        classes, half, quarter = Layout().classes, self._count // 2, self._count // 4
        facing = [masks[:half, classes.index(FACING.get(name, name))] for name in classes]
        tiles[:half], masks[:half] = tiles[:half].flip(2), torch.stack(facing, 1).flip(3)
        upended = slice(quarter, quarter + half)
        tiles[upended], masks[upended] = tiles[upended].flip(1), masks[upended].flip(2)
        tint = torch.randn(self._count, 1, 1, 4, device=device)
        gain = 1 + 0.08 * tint[..., :1] + 0.03 * tint[..., 1:]
        tiles = (tiles * gain).clamp(0, 255).to(torch.uint8)
        return torch.cat([new[0], tiles]), torch.cat([new[1], masks])
