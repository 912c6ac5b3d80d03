"""Trains the small network that sees which way up lettering stands."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from pageimprover.figures.lettering import LETTERING_FILE
from pageimprover.network.trunk import PIXEL_MEAN, PIXEL_SPREAD, residual_stage
from pageimprover.training.batches import Recipe, Source, Steps
from pageimprover.training.export import write_quantised
from pageimprover.training.loop import train

STEPS = 7000


class Reader(nn.Sequential):
    """From 8-bit grey pictures to each cell's logits: no lettering, then its four turns."""

    def __init__(self) -> None:
        super().__init__(
            nn.Conv2d(1, 32, 8, 4, 2, bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(),
            residual_stage(32, 32, 1, 1),
            residual_stage(32, 64, 2, 2),
            nn.Conv2d(64, 5, 1),
        )

    def forward(self, pictures: Tensor) -> Tensor:
        """Reading both ways up cancels any leaning towards one of them."""
        grey = (pictures[:, None].float() - PIXEL_MEAN) / PIXEL_SPREAD
        plain, upended = super().forward(torch.cat([grey, grey.flip(2, 3)])).chunk(2)
        return plain + upended.flip(2, 3)[:, [0, 3, 4, 1, 2]]


def train_lettering(examples: Source, out: Path, count: int = STEPS) -> None:
    torch.manual_seed(0)
    network, steps = Reader(), Steps(examples, Recipe(count, new_examples=16, decoder_rate=6e-3))
    train(network, [], _loss, steps, out / "checkpoint.pt", torch.device("cpu"))
    write_quantised(network, steps, out / LETTERING_FILE)


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    # Most cells hold no lettering.
    return functional.cross_entropy(logits.float(), labels, torch.tensor([0.3, 1, 1, 1, 1]))
