"""The published recipe, as its model card describes it, for timing only.

Its weights cannot be had, so this is a ResNet-34 of the same shape with random ones.
"""

import warnings
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from pageimprover.network.trunk import residual_stage

TILE, INPUT, OUTPUTS = (1500, 1000), 704, 12


class Regressor(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            *(nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64), nn.ReLU()),
            nn.MaxPool2d(3, 2, 1),
            residual_stage(64, 64, 3, 1),
            residual_stage(64, 128, 4, 2),
            residual_stage(128, 256, 6, 2),
            residual_stage(256, 512, 3, 2),
        )
        self.head = nn.Linear(512, OUTPUTS)

    def forward(self, tiles: Tensor) -> Tensor:
        both_passes = torch.cat([tiles, tiles.flip(2)]).permute(0, 3, 1, 2).float() / 255
        return self.head(self.trunk(both_passes).mean((2, 3))).flatten()


def propose(paths: Iterable[Path], workers: int, cores: int) -> None:
    """`workers` photographs at once, with the cores shared between them."""
    torch.set_num_threads(cores // workers)
    example = torch.zeros(1, INPUT, INPUT, 3, dtype=torch.uint8)
    with warnings.catch_warnings(action="ignore"):
        network = torch.jit.freeze(torch.jit.trace(Regressor().eval(), example))

    def run(path: Path) -> None:
        tile = cv2.resize(np.asarray(cv2.imread(str(path))), TILE, interpolation=cv2.INTER_AREA)
        height = INPUT * TILE[1] // TILE[0]
        top, boxed = (INPUT - height) // 2, np.zeros((1, INPUT, INPUT, 3), np.uint8)
        boxed[0, top : top + height] = cv2.resize(
            tile, (INPUT, height), interpolation=cv2.INTER_AREA
        )
        with torch.inference_mode():
            network(torch.from_numpy(boxed))

    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(run, paths))
