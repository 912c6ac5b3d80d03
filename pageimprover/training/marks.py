"""Trains the U-Net that proposes marks."""

from pathlib import Path

import torch
from safetensors.torch import load_file

from pageimprover.hub import download
from pageimprover.network.trunk import load_imagenet
from pageimprover.network.unet import UNet, mark_loss
from pageimprover.training.batches import Steps
from pageimprover.training.loop import train

IMAGENET_REPOSITORY = "timm/resnet18.a1_in1k"


def train_unet(steps: Steps, out: Path, imagenet: Path | None = None, device: str = "cpu") -> UNet:
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(steps.recipe.seed)
    network = UNet()
    load_imagenet(
        network, load_file(imagenet or download(IMAGENET_REPOSITORY, "model.safetensors"))
    )
    pretrained = [network.conv1, network.layer1, network.layer2, network.layer3]
    train(network, pretrained, mark_loss, steps, out / "checkpoint.pt", torch.device(device))
    return network
