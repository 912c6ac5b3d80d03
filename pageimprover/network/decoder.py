"""The small top-down decoder that turns trunk features into page masks, and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pageimprover.network.tile import Layout
from pageimprover.network.trunk import STAGE_CHANNELS

WIDTHS = (24, 40, 64, 64)
EDGE_WEIGHT = 5.0


class Level(nn.Module):
    """Merges one trunk stage with what the coarser levels found."""

    def __init__(self, stage_channels: int, width: int, finer_width: int) -> None:
        super().__init__()
        self.lateral = nn.Conv2d(stage_channels, width, 1)
        self.mix = nn.Conv2d(width, width, 3, padding=1)
        self.widen = nn.Conv2d(width, width, 3, padding=1)
        self.hand_down = nn.Conv2d(width, finer_width, 1)
        # The default start shrinks the signal at each level, and the coarse ones learn late.
        nn.init.kaiming_normal_(self.hand_down.weight, nonlinearity="linear")

    def forward(self, stage: Tensor, context: Tensor) -> Tensor:
        x = functional.relu(self.lateral(stage) + context)
        x = functional.relu(x + self.widen(functional.relu(self.mix(x))))
        return self.hand_down(x)


class Decoder(nn.Module):
    """Gives class logits at twice the resolution of the first stage."""

    grid: Tensor

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        finer_widths = (4 * len(layout.classes), *WIDTHS[:-1])
        self.levels = nn.ModuleList(map(Level, STAGE_CHANNELS, WIDTHS, finer_widths, strict=True))
        self.position = nn.Conv2d(2, WIDTHS[-1], 1)
        self.overview = nn.Conv2d(STAGE_CHANNELS[-1], WIDTHS[-1], 1)
        axes = (torch.linspace(-1, 1, length // 16) for length in layout.mask_size)
        grid = torch.stack(torch.meshgrid(*axes, indexing="xy"))[None]
        self.register_buffer("grid", grid, persistent=False)

    def forward(self, *stages: Tensor) -> Tensor:
        x = self.position(self.grid) + self.overview(stages[-1].mean((2, 3), keepdim=True))
        for index in (3, 2, 1):
            x = self.levels[index](stages[index], x)
            x = functional.interpolate(x, scale_factor=2.0, mode="bilinear")
        return functional.pixel_shuffle(self.levels[0](stages[0], x), 2)


def edge_weights(masks: Tensor) -> Tensor:
    """Crops are read from the edges, so cells near one count for more."""
    inside = functional.avg_pool2d(masks, 5, 1, 2, count_include_pad=False).amax(dim=1)
    return torch.where(inside < 0.99, EDGE_WEIGHT, 1.0)


def mask_loss(logits: Tensor, masks: Tensor, weights: Tensor) -> Tensor:
    losses = functional.cross_entropy(logits.float(), masks, reduction="none")
    return (losses * weights).sum() / weights.sum()
