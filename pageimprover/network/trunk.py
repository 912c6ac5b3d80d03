"""ResNet-34 with the parameter names of the ImageNet checkpoints, and a stem for fine detail."""

from torch import Tensor, nn
from torch.nn import functional

STAGE_CHANNELS = (64, 128, 256, 512)
PIXEL_MEAN, PIXEL_SPREAD = 115.0, 58.0


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample: nn.Module = nn.Identity()
        if stride != 1:
            self.downsample = nn.Sequential(
                nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)
            )

    def forward(self, x: Tensor) -> Tensor:
        residual = self.bn2(self.conv2(functional.relu(self.bn1(self.conv1(x)))))
        return functional.relu(residual + self.downsample(x))


def residual_stage(inputs: int, outputs: int, blocks: int, stride: int) -> nn.Sequential:
    rest = (Block(outputs, outputs, 1) for _ in range(blocks - 1))
    return nn.Sequential(Block(inputs, outputs, stride), *rest)


class Trunk(nn.Module):
    """Maps a batch of 8-bit BGR tiles to the features of the four stages, at strides 8 to 64.

    The ResNet sees the tile at half its size. A light second stem reads it whole, since only at
    that size do the lines of a stack of leaves differ from a margin.
    """

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.detail = nn.Sequential(
            nn.Conv2d(3, 32, 6, 4, 1, bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(),
            nn.Conv2d(32, 64, 3, 2, 1, bias=False),
            nn.BatchNorm2d(64),
        )
        # It starts faint, so that it does not upset weights that were learned without it.
        nn.init.constant_(self.get_parameter("detail.4.weight"), 0.05)
        self.layer1 = residual_stage(64, 64, 3, 1)
        self.layer2 = residual_stage(64, 128, 4, 2)
        self.layer3 = residual_stage(128, 256, 6, 2)
        self.layer4 = residual_stage(256, 512, 3, 2)

    def forward(self, tiles: Tensor) -> list[Tensor]:
        whole = (tiles.permute(0, 3, 1, 2).float() - PIXEL_MEAN) / PIXEL_SPREAD
        x = functional.relu(self.bn1(self.conv1(functional.avg_pool2d(whole, 2))))
        x = functional.max_pool2d(x, 3, 2, 1) + self.detail(whole)
        features = []
        for stage in (self.layer1, self.layer2, self.layer3, self.layer4):
            x = stage(x)
            features.append(x)
        return features


def load_imagenet(network: nn.Module, weights: dict[str, Tensor]) -> None:
    """Into the layers that the network shares with that ResNet. Ours takes BGR, not RGB."""
    network.load_state_dict(
        {**weights, "conv1.weight": weights["conv1.weight"].flip(1)}, strict=False
    )
