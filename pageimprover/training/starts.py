"""Where a training run starts from: ImageNet's weights, or a model that exists."""

from pathlib import Path

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from pageimprover.network import contract, stored
from pageimprover.network.decoder import Decoder
from pageimprover.network.tile import Layout
from pageimprover.network.trunk import Trunk, load_imagenet


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk()
        self.decoder = Decoder(Layout())

    def forward(self, tiles: Tensor) -> Tensor:
        return self.decoder(*self.trunk(tiles))


def starting_network(start: Path, tiles: Tensor) -> Network:
    """`start` is a model folder, or a ResNet-34 as safetensors. `tiles` are typical inputs."""
    network = Network()
    if start.is_file():
        load_imagenet(network.trunk, load_file(start))
        return network
    files = contract.read_verified(start)
    _unfold(network.trunk, stored.convolutions(files.trunk), tiles)
    own = network.decoder.state_dict()
    for name, value in stored.initial_values(onnx.load_from_string(files.decoder)).items():
        # The last layer of a model that knows fewer classes fills only the first rows.
        own[name][: len(value)] = value
    return network


def _unfold(trunk: Trunk, folded: dict[str, stored.Convolution], tiles: Tensor) -> None:
    """Give each convolution its batch norm back, set so that the pair computes what it did."""
    modules = [
        pair for pair in trunk.named_modules() if isinstance(pair[1], nn.Conv2d | nn.BatchNorm2d)
    ]
    biases: dict[nn.Module, Tensor] = {}
    for (name, convolution), (_, norm) in zip(modules[::2], modules[1::2], strict=True):
        if name in folded:
            convolution.load_state_dict({"weight": folded[name].weight})
            biases[norm] = folded[name].bias

    def settle(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        state = norm.state_dict()
        state["weight"][:], state["bias"][:] = (variance + 1e-5).sqrt(), mean + biases[norm]
        state["running_mean"][:], state["running_var"][:] = mean, variance

    hooks = [norm.register_forward_pre_hook(settle) for norm in biases]
    with torch.no_grad():
        trunk(tiles)
    for hook in hooks:
        hook.remove()
