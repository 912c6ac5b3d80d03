"""Where the marks, orientation and matter models are: in the package, unless `fetch` put others."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_data_path

WEIGHTS = Path(__file__).parent / "weights"


def home() -> Path:
    return (
        Path(os.environ.get("PAGEIMPROVER_HOME") or user_data_path("pageimprover"))
        .expanduser()
        .resolve()
    )


def fetched(kind: str) -> Path | None:
    folder = home() / "models" / kind
    return folder if folder.is_dir() else None


def install(kind: str, files: Iterable[Path]) -> Path:
    folder = home() / "models" / kind
    draft = folder.with_suffix(".partial")
    shutil.rmtree(draft, ignore_errors=True)
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    draft.mkdir(parents=True)
    for file in files:
        shutil.copyfile(file, draft / file.name)
    remove(kind)
    return draft.rename(folder)


def remove(kind: str) -> None:
    if folder := fetched(kind):
        shutil.rmtree(folder)
