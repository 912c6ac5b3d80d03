"""Reads the weights of a model's ONNX graphs back into PyTorch."""

from dataclasses import dataclass
from typing import Self

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor


def initial_values(graph: onnx.ModelProto) -> dict[str, Tensor]:
    return {
        stored.name: torch.tensor(numpy_helper.to_array(stored))
        for stored in graph.graph.initializer
    }


@dataclass(frozen=True)
class Convolution:
    """One convolution of a trunk in float32, with its batch norm folded in."""

    weight: Tensor
    bias: Tensor

    @classmethod
    def of(cls, node: onnx.NodeProto, values: dict[str, Tensor]) -> Self:
        if node.op_type == "Conv":
            return cls(values[node.input[1]], values[node.input[2]])
        input_scale, weight, scale, bias = (values[node.input[index]] for index in (1, 3, 4, 8))
        return cls(weight * scale.view(-1, 1, 1, 1), bias * scale * input_scale)


def convolutions(trunk: bytes) -> dict[str, Convolution]:
    """By the name of the module that each was exported from."""
    graph = onnx.load_from_string(trunk)
    values = initial_values(graph)
    return {
        _module_name(node.name): Convolution.of(node, values)
        for node in graph.graph.node
        if node.op_type in ("Conv", "QLinearConv")
    }


def _module_name(node_name: str) -> str:
    """`/layer2/layer2.0/downsample/downsample.0/Conv` was `layer2.0.downsample.0`."""
    scopes = node_name.split("/")[1:-1]
    inner = [*scopes[1:], ""]
    return ".".join(
        s for s, after in zip(scopes, inner, strict=True) if not after.startswith(f"{s}.")
    )
