"""Hands an export's snapshot to its format, and stores what that makes."""

import functools
import tempfile
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from books import storage
from exports.formats import NEEDS
from exports.models import Export, ExportPage, Format, Text
from exports.planning import safe_name
from pageimprover.finishing.pages import PageFile
from pageimprover.formats.volume import Content, Leaf, Stored, Volume
from pageimprover.matter.parts import Bands
from pageimprover.numbering import UNNUMBERED
from pageimprover.text import ocr
from pageimprover.text.languages import tags_of
from structure import outlines, texts
from structure.steps import find_bands

NO_FILE = PageFile(0, 0, None, (0, 0, 0, 0), 0, "", "")


def assemble(
    export: Export, pages: list[ExportPage], text_files: dict[str, str], problems: list[str]
) -> dict[str, Any]:
    files = [text_files.get(page.text_key, "") for page in pages]
    package = import_string(NEEDS[export.format].builder)(_volume(export, pages, files))
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as own:
        keep = functools.partial(_keep, own)
        contents = {
            name: {"members": [(path, keep(each)) for path, each in content]}
            if name.endswith(".zip")
            else keep(content)
            for name, content in package.items()
        }
        if own.tell():
            default_storage.save(export.own_file, File(own))
    notes = problems if any(page.text_key for page in pages) else []
    return {
        "files": list(contents),
        "contents": contents,
        "notes": [*notes, *_notes(export, pages, files)],
    }


def _keep(own: IO[bytes], content: Content) -> dict[str, Any]:
    if isinstance(content, Stored):
        return {"file": content.name, "size": content.size}
    start = own.tell()
    own.writelines([content] if isinstance(content, bytes) else content)
    return {"start": start, "size": own.tell() - start}


def _volume(export: Export, pages: list[ExportPage], files: list[str]) -> Volume:
    snapshot, details = export.snapshot, export.snapshot["details"]
    found = find_bands(files) if any(files) else snapshot["bands"] and Bands(**snapshot["bands"])
    bands = outlines.settled(
        found if found and found.confidence else None, snapshot["chosen"], len(pages)
    )
    keep = ocr.trusted if export.settings["text"] == Text.TRUSTED else list
    leaves = [
        Leaf(
            place=page.number,
            side=page.details["side"],
            layout=page.details["layout"],
            number=tuple(page.details.get("number", (UNNUMBERED, 0))),
            matter=bands.part_of(page.number - 1) if bands else "",
            origin=page.details["origin"],
            file=Stored(page.file, page.byte_count or 0, page.facts.get("sha256", "")),
            facts=PageFile(**page.facts) if page.facts else NO_FILE,
            words=lambda file=file: keep(texts.words_in(file)),  # type: ignore[misc]
        )
        for page, file in zip(pages, files, strict=True)
    ]
    stored = {
        key: {name: Stored(*each) for name, each in snapshot[key].items()}
        for key in ("masters", "masks")
    }
    return Volume(
        title=details["title"],
        author=details["author"],
        identifier=details["identifier"],
        languages=tags_of(details["language"]),
        direction=details["direction"],
        stem=safe_name(details["title"]),
        made_at=export.created_at,
        leaves=leaves,
        read=storage.read,
        settings=export.settings,
        provenance={
            **snapshot["provenance"],
            "unreviewed": export.unreviewed,
            "left_out": export.left_out,
        },
        **stored,
    )


def _notes(export: Export, pages: list[ExportPage], files: list[str]) -> list[str]:
    notes = []
    doubtful = sum(bool(words) and not ocr.trusted(words) for words in map(texts.words_in, files))
    if doubtful and export.settings["text"] == Text.TRUSTED:
        notes.append(_("Pages whose text was read too poorly to include: %d.") % doubtful)
    if export.format == Format.PDF and not pages[0].finish["ppi"]:
        notes.append(_("The book has no page size or ppi, so the PDF assumes 300 ppi."))
    if export.format == Format.IIIF and not export.settings["base_url"]:
        notes.append(
            _("Replace https://example.org/iiif in the manifest, or set the address in a preset.")
        )
    return notes
