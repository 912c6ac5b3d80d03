"""From folders of pictures to model folders that `model.load` accepts."""

from pathlib import Path

import torch
from torch import Tensor

from pageimprover.hub import download
from pageimprover.network.decoder import edge_weights, mask_loss
from pageimprover.training.batches import Recipe, Source, Steps
from pageimprover.training.export import export
from pageimprover.training.loop import train
from pageimprover.training.starts import starting_network

IMAGENET_REPOSITORY = "timm/resnet34.a1_in1k"
STARTING_BATCHES = 3


def train_model(
    examples: Source, out: Path, recipe: Recipe, start: Path | None = None, device: str = "cpu"
) -> list[Path]:
    """`start` is a model folder or ImageNet's weights, which are downloaded if it is left out."""
    out.mkdir(parents=True, exist_ok=True)
    steps = Steps(examples, recipe)
    torch.manual_seed(recipe.seed)
    tiles = torch.cat([steps[step][0] for step in range(STARTING_BATCHES)])
    network = starting_network(start or download(IMAGENET_REPOSITORY, "model.safetensors"), tiles)
    train(network, [network.trunk], _loss, steps, out / "checkpoint.pt", torch.device(device))
    return export(network, steps, out)


def _loss(logits: Tensor, levels: Tensor) -> Tensor:
    masks = levels / levels.sum(1, keepdim=True)
    return mask_loss(logits, masks, edge_weights(masks))
