"""Copies stored files between storages, checking each master on the way."""

import hashlib
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import IO

from django.core.files.storage import Storage
from tqdm import tqdm

from pageimprover.parallel import map_in_order

MISSING, DAMAGED = "is missing", "does not match its checksum"


def fault_in(storage: Storage, name: str) -> str:
    try:
        with storage.open(name) as file:
            return "" if _is_whole(name, file) else DAMAGED
    except FileNotFoundError:
        return MISSING


def copy(names: Collection[str], source: Storage, target: Storage) -> dict[str, str]:
    """Gives the fault of each file that could not be copied."""

    def copy_one(name: str) -> str:
        try:
            file = source.open(name)
        except FileNotFoundError:
            return MISSING
        with file:
            if not _is_whole(name, file):
                return DAMAGED
            file.seek(0)
            target.save(name, file)
        return ""

    faults = tqdm(map_in_order(copy_one, names), "Copying", len(names), unit="file", disable=None)
    return {name: fault for name, fault in zip(names, faults, strict=True) if fault}


def _is_whole(name: str, file: IO[bytes]) -> bool:
    if not name.startswith("masters/"):
        return True
    digest = hashlib.sha256()
    while chunk := file.read(2**20):
        digest.update(chunk)
    return digest.hexdigest() == PurePosixPath(name).stem
