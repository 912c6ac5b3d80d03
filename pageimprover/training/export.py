"""Writes a trained network as model folders: int8 to use, and float32 to compare it with."""

import shutil
import tempfile
import warnings
from dataclasses import asdict
from pathlib import Path

import torch
from onnxruntime import quantization
from torch import Tensor, nn

from pageimprover.arrays import Array
from pageimprover.network import contract
from pageimprover.network.contract import DECODER_FILE, LOGITS, STAGES, TILES, TRUNK_FILE
from pageimprover.network.tile import Layout
from pageimprover.training.batches import Steps
from pageimprover.training.starts import Network

RANGE_BATCHES = 24


class RangeTiles(quantization.CalibrationDataReader):
    """Training tiles, from which the quantiser learns the range of each activation."""

    def __init__(self, steps: Steps) -> None:
        self._batches = (steps[step][0] for step in range(RANGE_BATCHES))

    def get_next(self) -> dict[str, Array] | None:
        tiles = next(self._batches, None)
        return None if tiles is None else {TILES: tiles.numpy()}


def export(network: Network, steps: Steps, out: Path) -> list[Path]:
    int8, float32 = out / "int8", out / "float32"
    for folder in (int8, float32):
        folder.mkdir(exist_ok=True)
    tiles = steps[0][0][:2]
    with torch.no_grad():
        write_onnx(network.trunk, [tiles], [TILES], STAGES, float32 / TRUNK_FILE)
        write_onnx(network.decoder, network.trunk(tiles), STAGES, [LOGITS], float32 / DECODER_FILE)
    shutil.copyfile(float32 / DECODER_FILE, int8 / DECODER_FILE)
    quantise(float32 / TRUNK_FILE, int8 / TRUNK_FILE, steps)
    for folder in (int8, float32):
        contract.write_contract(
            folder, {"trunk_precision": folder.name, "recipe": asdict(steps.recipe)}, Layout()
        )
    return [int8, float32]


def write_quantised(network: nn.Module, steps: Steps, path: Path) -> None:
    """As one int8 graph that takes pictures of any size."""
    with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
        exact = Path(scratch, path.name)
        write_onnx(network, [steps[0][0][:1]], [TILES], [LOGITS], exact, any_size=True)
        quantise(exact, path, steps, "Resize")


def quantise(source: Path, target: Path, steps: Steps, *more_operations: str) -> None:
    quantization.quantize_static(
        source,
        target,
        RangeTiles(steps),
        quant_format=quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Relu", "Add", "MaxPool", *more_operations],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        # Full-range weights overflow on x86 processors without VNNI, which many archives have.
        reduce_range=True,
        extra_options={"CalibMovingAverage": True},
    )


def write_onnx(
    module: nn.Module,
    example: list[Tensor],
    inputs: list[str],
    outputs: list[str],
    path: Path,
    any_size: bool = False,
) -> None:
    # The tracing exporter folds batch norm, keeps the decoder's parameter names and records no
    # source paths in the file.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            tuple(example),
            path,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes={
                name: [0, 1, 2, 3][: example[0].ndim if any_size else 1]
                for name in inputs + outputs
            },
            opset_version=17,
            dynamo=False,
        )
