"""What a model folder promises about its input, outputs and bytes, checked on loading."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pageimprover.checksums import sha256_of
from pageimprover.crops import SIDES
from pageimprover.errors import ModelContractError
from pageimprover.network.tile import SURROUND, Layout

CONTRACT_FILE, TRUNK_FILE, DECODER_FILE = "contract.json", "trunk.onnx", "decoder.onnx"
SCRIPT_FILE = "model.pt"
TILES, LOGITS = "tiles", "logits"
STAGES = ["stage1", "stage2", "stage3", "stage4"]
NEEDED_CLASSES = (SURROUND, *SIDES)


@dataclass(frozen=True)
class ModelFiles:
    trunk: bytes
    decoder: bytes
    layout: Layout
    digest: str
    """Names the pair."""


def write_contract(folder: Path, provenance: dict[str, Any], layout: Layout) -> None:
    digests = {name: sha256_of((folder / name).read_bytes()) for name in (TRUNK_FILE, DECODER_FILE)}
    contract = {**_interface(layout), "sha256": digests, **provenance}
    (folder / CONTRACT_FILE).write_text(json.dumps(contract, indent=2) + "\n")


def read_verified(folder: Path) -> ModelFiles:
    try:
        contract = json.loads((folder / CONTRACT_FILE).read_bytes())
        files = {name: (folder / name).read_bytes() for name in (TRUNK_FILE, DECODER_FILE)}
        digests = {name: contract["sha256"][name] for name in files}
        _, tile_height, tile_width, _ = contract["input"]["shape"]
        _, _, mask_height, mask_width = contract["outputs"]["shape"]
        classes = (*NEEDED_CLASSES, *contract["outputs"]["classes"][len(NEEDED_CLASSES) :])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelContractError(f"{folder} is not a model folder: {error}") from error
    layout = Layout((tile_width, tile_height), (mask_width, mask_height), classes)
    for part, expected in _interface(layout).items():
        if contract.get(part) != expected:
            raise ModelContractError(
                f"The model in {folder} has {part} {contract.get(part)}, "
                f"but this version of PageImprover needs {expected}."
            )
    for name, data in files.items():
        if sha256_of(data) != digests[name]:
            raise ModelContractError(
                f"{folder / name} does not match the digest in its contract. Install it again."
            )
    digest = sha256_of("".join(digests.values()).encode())
    return ModelFiles(files[TRUNK_FILE], files[DECODER_FILE], layout, digest)


def _interface(layout: Layout) -> dict[str, Any]:
    return {
        "format": 1,
        "input": {
            "name": TILES,
            "shape": ["batch", *layout.tile_size[::-1], 3],
            "type": "uint8",
            "content": "the whole upright photograph, squeezed by area averaging, in BGR order",
        },
        "outputs": {
            "trunk": STAGES,
            "name": LOGITS,
            "shape": ["batch", len(layout.classes), *layout.mask_size[::-1]],
            "classes": list(layout.classes),
        },
    }
