"""Downloads. Only `train` and `fetch` come here."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests
from huggingface_hub import errors, hf_hub_download, snapshot_download

from pageimprover.errors import PageImproverError

MOST_BYTES, SECONDS_TO_ANSWER = 2**31, 60


def download(repository: str, name: str) -> Path:
    with _from(repository):
        return Path(hf_hub_download(repository, name))


def download_folder(repository: str, revision: str, patterns: list[str]) -> Path:
    with _from(repository):
        return Path(snapshot_download(repository, revision=revision, allow_patterns=patterns))


def copy_from(source: str, path: Path) -> None:
    """`source` is a file or a URL."""
    if not source.startswith(("http://", "https://")):
        shutil.copyfile(source, path)
        return
    with (
        _from(source),
        requests.get(source, stream=True, timeout=SECONDS_TO_ANSWER) as answer,
        path.open("wb") as file,
    ):
        answer.raise_for_status()
        for chunk in answer.iter_content(2**20):
            if file.tell() > MOST_BYTES:
                raise PageImproverError(f"{source} is over {MOST_BYTES >> 30} GB.")
            file.write(chunk)


@contextmanager
def _from(source: str) -> Iterator[None]:
    try:
        yield
    except (OSError, errors.EntryNotFoundError) as error:
        raise PageImproverError(
            f"{source} could not be downloaded. Get it on another machine, "
            f"and name the file or its folder instead. {error}"
        ) from error
