"""Writes an export where the command line was told to."""

import os
import shutil
import zipfile
from pathlib import Path

from django.utils.translation import gettext as _

from exports import archive
from exports.archive import Download
from exports.formats import NEEDS
from exports.models import Export, Format
from pageimprover.drafts import whole_or_not_at_all
from pageimprover.errors import PageImproverError

_PDF_MARK = b">PageImprover</xmp:CreatorTool>"
_PDF_TAIL_BYTES = 2**21


def save_to(
    export: Export, out: Path, replace: bool = False, among_others: bool = False
) -> list[Path]:
    """`out` is a file, or a folder to put the files in. A bag or a manifest is unpacked into it."""
    if NEEDS[export.format].is_folder and out.suffix.lower() != ".zip":
        is_shared = among_others or (out.is_dir() and any(out.iterdir()))
        return [_unpack(export, out / Path(export.files[0]).stem if is_shared else out)]
    downloads = [archive.download(export, part) for part in range(len(export.files))]
    named = next((each for each in downloads if Path(each.name).suffix == out.suffix.lower()), None)
    if out.is_dir() or among_others or (len(downloads) > 1 and not named):
        paths = [out / each.name for each in downloads]
    else:
        paths = [out if each is (named or each) else _beside(out, each) for each in downloads]
    for path in paths:
        check_replaceable(path, replace)
    for path, each in zip(paths, downloads, strict=True):
        _write(each, path)
    return paths


def check_replaceable(path: Path, replace: bool = False) -> None:
    """A slip of the hand must not cost a photograph: only an earlier export is overwritten."""
    if replace or not path.is_file() or not path.stat().st_size:
        return
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as earlier:
            if earlier.comment == archive.MARK:
                return
    with path.open("rb") as file:
        if file.read(5) == b"%PDF-":
            file.seek(max(path.stat().st_size - _PDF_TAIL_BYTES, 0))
            if _PDF_MARK in file.read():
                return
    raise PageImproverError(
        _("%s exists, and is not an earlier export. Choose another name, or pass --replace.") % path
    )


def _beside(out: Path, download: Download) -> Path:
    if download.name.endswith("_scandata.xml"):
        return out.with_name(f"{out.stem.removesuffix('_images')}_scandata.xml")
    return out.with_suffix(Path(download.name).suffix)


def _write(download: Download, path: Path) -> None:
    if path.exists() and not path.is_file():
        with path.open("wb") as pipe:
            pipe.writelines(download.chunks)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_or_not_at_all(path) as draft, draft.open("wb") as file:
        file.writelines(download.chunks)


def _unpack(export: Export, folder: Path) -> Path:
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        raise PageImproverError(_("%s is not an empty folder. Choose another.") % folder)
    draft = folder.resolve().with_name(f".{os.getpid()}.partial")
    try:
        for member in archive.members(export):
            # In its ZIP, a bag lies in a folder of its own.
            _write(member, draft.joinpath(*member.name.split("/")[export.format == Format.BAGIT :]))
        folder.mkdir(exist_ok=True)
        for entry in draft.iterdir():
            shutil.move(entry, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder
