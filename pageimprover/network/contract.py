"""What a model folder promises about its input, outputs and bytes, checked on loading."""

import hashlib
import json
from pathlib import Path
from typing import Any

from pageimprover.errors import ModelContractError
from pageimprover.network.tile import CLASSES, MASK_SIZE, TILE_SIZE

CONTRACT_FILE, TRUNK_FILE, DECODER_FILE = "contract.json", "trunk.onnx", "decoder.onnx"
TILES, LOGITS = "tiles", "logits"
STAGES = ["stage1", "stage2", "stage3", "stage4"]

INTERFACE = {
    "format": 1,
    "input": {
        "name": TILES,
        "shape": ["batch", *TILE_SIZE[::-1], 3],
        "type": "uint8",
        "content": "the whole upright photograph, squeezed by area averaging, in BGR order",
    },
    "outputs": {
        "trunk": STAGES,
        "name": LOGITS,
        "shape": ["batch", len(CLASSES), *MASK_SIZE[::-1]],
        "classes": list(CLASSES),
    },
}


def write_contract(folder: Path, provenance: dict[str, Any]) -> None:
    digests = {name: _sha256((folder / name).read_bytes()) for name in (TRUNK_FILE, DECODER_FILE)}
    contract = {**INTERFACE, "sha256": digests, **provenance}
    (folder / CONTRACT_FILE).write_text(json.dumps(contract, indent=2) + "\n")


def read_verified(folder: Path) -> tuple[bytes, bytes, str]:
    """The trunk, the decoder, and one digest that names the pair."""
    try:
        contract = json.loads((folder / CONTRACT_FILE).read_bytes())
        files = {name: (folder / name).read_bytes() for name in (TRUNK_FILE, DECODER_FILE)}
        digests = {name: contract["sha256"][name] for name in files}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelContractError(f"{folder} is not a model folder: {error}") from error
    for part, expected in INTERFACE.items():
        if contract.get(part) != expected:
            raise ModelContractError(
                f"The model in {folder} has {part} {contract.get(part)}, "
                f"but this version of PageImprover needs {expected}."
            )
    for name, data in files.items():
        if _sha256(data) != digests[name]:
            raise ModelContractError(
                f"{folder / name} does not match the digest in its contract. Install it again."
            )
    return files[TRUNK_FILE], files[DECODER_FILE], _sha256("".join(digests.values()).encode())


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
