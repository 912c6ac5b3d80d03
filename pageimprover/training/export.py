"""Writes a trained network as model folders: int8 to use, and float32 to compare it with."""

import shutil
import warnings
from dataclasses import asdict
from pathlib import Path

import torch
from onnxruntime import quantization
from torch import Tensor, nn

from pageimprover.arrays import Array
from pageimprover.network import contract
from pageimprover.network.contract import DECODER_FILE, LOGITS, STAGES, TILES, TRUNK_FILE
from pageimprover.training.examples import Examples
from pageimprover.training.loop import Network, Recipe, draw_batch

RANGE_BATCHES = 24


class RangeTiles(quantization.CalibrationDataReader):
    """Training tiles, from which the quantiser learns the range of each activation."""

    def __init__(self, examples: Examples, recipe: Recipe) -> None:
        self._batches = (draw_batch(examples, recipe, step)[0] for step in range(RANGE_BATCHES))

    def get_next(self) -> dict[str, Array] | None:
        tiles = next(self._batches, None)
        return None if tiles is None else {TILES: tiles.numpy()}


def export(network: Network, examples: Examples, recipe: Recipe, out: Path) -> list[Path]:
    int8, float32 = out / "int8", out / "float32"
    for folder in (int8, float32):
        folder.mkdir(exist_ok=True)
    tiles = draw_batch(examples, recipe, 0)[0][:2]
    with torch.no_grad():
        _write_onnx(network.trunk, [tiles], [TILES], STAGES, float32 / TRUNK_FILE)
        _write_onnx(network.decoder, network.trunk(tiles), STAGES, [LOGITS], float32 / DECODER_FILE)
    shutil.copyfile(float32 / DECODER_FILE, int8 / DECODER_FILE)
    quantization.quantize_static(
        float32 / TRUNK_FILE,
        int8 / TRUNK_FILE,
        RangeTiles(examples, recipe),
        quant_format=quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Relu", "Add", "MaxPool"],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        # Full-range weights overflow on x86 processors without VNNI, which many archives have.
        reduce_range=True,
        extra_options={"CalibMovingAverage": True},
    )
    for folder in (int8, float32):
        contract.write_contract(folder, {"trunk_precision": folder.name, "recipe": asdict(recipe)})
    return [int8, float32]


def _write_onnx(
    module: nn.Module, example: list[Tensor], inputs: list[str], outputs: list[str], path: Path
) -> None:
    # The tracing exporter folds batch norm, keeps the decoder's parameter names and records no
    # source paths in the file.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            module,
            tuple(example),
            path,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes={name: {0: "batch"} for name in inputs + outputs},
            opset_version=17,
            dynamo=False,
        )
