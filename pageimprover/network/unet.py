"""The U-Net that proposes marks: most of a ResNet-18, and a light way back up."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pageimprover.network.trunk import PIXEL_MEAN, PIXEL_SPREAD, Block, residual_stage

OUTPUTS = ("mark", "print", "text zone")


class Up(nn.Module):
    def __init__(self, coarse: int, skip: int, width: int) -> None:
        super().__init__()
        self.coarse, self.skip = nn.Conv2d(coarse, width, 1), nn.Conv2d(skip, width, 1)
        self.mix = Block(width, width, 1)

    def forward(self, coarse: Tensor, skip: Tensor) -> Tensor:
        enlarged = functional.interpolate(self.coarse(coarse), scale_factor=2.0)
        return self.mix(enlarged + self.skip(skip))


class UNet(nn.Module):
    """From 8-bit BGR pages, in multiples of 32 pixels, to logits at the same size."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = residual_stage(64, 64, 2, 1)
        self.layer2 = residual_stage(64, 128, 2, 2)
        self.layer3 = residual_stage(128, 256, 2, 2)
        self.bottom = residual_stage(256, 192, 2, 2)
        self.ups = nn.ModuleList(
            [Up(192, 256, 96), Up(96, 128, 64), Up(64, 64, 32), Up(32, 64, 16)]
        )
        self.head = nn.Conv2d(16, 4 * len(OUTPUTS), 1)

    def forward(self, pages: Tensor) -> Tensor:
        x = (pages.permute(0, 3, 1, 2).float() - PIXEL_MEAN) / PIXEL_SPREAD
        skips = [functional.relu(self.bn1(self.conv1(x)))]
        x = functional.max_pool2d(skips[0], 3, 2, 1)
        for stage in (self.layer1, self.layer2, self.layer3):
            skips.append(x := stage(x))
        x = self.bottom(x)
        for up, skip in zip(self.ups, reversed(skips), strict=True):
            x = up(x, skip)
        return functional.pixel_shuffle(self.head(x), 2)


def mark_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """`labels` are 255 where each output holds, 0 where it does not, and between where ignored."""
    logits, targets = logits.float(), (labels == 255).float()
    counted = ((labels == 255) | (labels == 0)).float()
    # Missing print is the worst error, and marks are rare.
    favour = torch.tensor([2.0, 3.0, 3.0], device=logits.device).view(-1, 1, 1)
    losses = functional.binary_cross_entropy_with_logits(
        logits, targets, counted, pos_weight=favour
    )
    found = logits[:, 0].sigmoid() * counted[:, 0]
    overlap = (found * targets[:, 0]).sum()
    return 3 * losses + 1 - (2 * overlap + 1) / (found.sum() + targets[:, 0].sum() + 1)
