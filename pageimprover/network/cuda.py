"""Runs a trunk's ONNX graph in PyTorch, for a GPU.

The int8 arithmetic is repeated in floats, rounding included, so the crops are the CPU's.
"""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional

from pageimprover.arrays import Array
from pageimprover.errors import PageImproverError
from pageimprover.network.contract import STAGES, TILES
from pageimprover.network.stored import initial_values

MOST_REQUESTS = 16


def _quantise(x: Tensor, scale: Tensor, zero: Tensor) -> Tensor:
    return ((x / scale).round() + zero).clamp(0, 255)


def _dequantise(x: Tensor, scale: Tensor, zero: Tensor) -> Tensor:
    return (x - zero) * scale


def _convolve(*inputs: Tensor, strides: list[int], pads: list[int], **rest: Any) -> Tensor:
    return functional.conv2d(inputs[0], inputs[1], inputs[2], strides, pads[:2])


def _convolve_integers(*inputs: Tensor, **attributes: Any) -> Tensor:
    x, x_scale, x_zero, weight, weight_scale, _, scale, zero, bias = inputs
    sums = _convolve(x - x_zero, weight, bias, **attributes).round()
    return ((sums * (x_scale * weight_scale / scale).view(-1, 1, 1)).round() + zero).clamp(0, 255)


def _add_integers(*inputs: Tensor) -> Tensor:
    a, a_scale, a_zero, b, b_scale, b_zero, scale, zero = inputs
    a_ratio, b_ratio = a_scale / scale, b_scale / scale
    fixed = zero - (a_ratio * a_zero + b_ratio * b_zero)
    # Each multiply and add is rounded once, as the processor's fused instruction does it.
    partial = (b.double() * b_ratio + fixed).float()
    return (a.double() * a_ratio + partial).float().round().clamp(0, 255)


def _pool(pool: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return lambda x, kernel_shape, strides, pads, **rest: pool(x, kernel_shape, strides, pads[:2])


OPERATIONS: dict[str, Callable[..., Tensor]] = {
    "Add": torch.add,
    "AveragePool": _pool(functional.avg_pool2d),
    "Cast": lambda x, to: x.float(),
    "Constant": lambda value: torch.tensor(onnx.numpy_helper.to_array(value)),
    "Conv": _convolve,
    "DequantizeLinear": _dequantise,
    "Div": torch.div,
    "MaxPool": _pool(functional.max_pool2d),
    "QLinearAdd": _add_integers,
    "QLinearConv": _convolve_integers,
    "QuantizeLinear": _quantise,
    "Relu": torch.relu,
    "Sub": torch.sub,
    "Transpose": lambda x, perm: x.permute(perm),
}


class TorchTrunk:
    def __init__(self, graph: bytes, device: str) -> None:
        if device.startswith("cuda") and not torch.cuda.is_available():
            raise PageImproverError("This needs an NVIDIA GPU and a CUDA build of PyTorch.")
        model, self._device = onnx.load_from_string(graph), device
        self._stored = {k: v.to(device, torch.float32) for k, v in initial_values(model).items()}
        self._nodes = [
            (node, {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute})
            for node in model.graph.node
        ]

    @torch.inference_mode()
    def __call__(self, tiles: Array) -> list[Array]:
        values = self._stored | {TILES: torch.from_numpy(tiles).to(self._device)}
        for node, attributes in self._nodes:
            inputs = (values[name] for name in node.input)
            values[node.output[0]] = OPERATIONS[node.op_type](*inputs, **attributes)
        return [values[name].contiguous().cpu().numpy() for name in STAGES]


class SharedTrunk:
    """Gathers the tiles of all the threads that are waiting into one batch."""

    def __init__(self, graph: bytes, device: str) -> None:
        self._trunk = TorchTrunk(graph, device)
        self._waiting: queue.SimpleQueue[tuple[Array, Future[list[Array]]]] = queue.SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def __call__(self, tiles: Array) -> list[Array]:
        answer: Future[list[Array]] = Future()
        self._waiting.put((tiles, answer))
        return answer.result()

    def _serve(self) -> None:
        while True:
            batch = [self._waiting.get()]
            while len(batch) < MOST_REQUESTS and not self._waiting.empty():
                batch.append(self._waiting.get())
            try:
                stages = self._trunk(np.concatenate([tiles for tiles, _ in batch]))
            except Exception as error:
                for _, answer in batch:
                    answer.set_exception(error)
                continue
            start = 0
            for tiles, answer in batch:
                answer.set_result([stage[start : start + len(tiles)] for stage in stages])
                start += len(tiles)
