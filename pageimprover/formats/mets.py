"""The METS file of a bag: its files, its pages in order, and its parts."""

import mimetypes
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from pageimprover.formats.markup import maker, to_bytes
from pageimprover.formats.volume import MATTER_NAMES, Leaf, Stored, Volume

XLINK = "http://www.w3.org/1999/xlink"
mets = maker("http://www.loc.gov/METS/", "mets", xlink=XLINK)
dc = maker("http://purl.org/dc/elements/1.1/", "dc")


def mets_of(volume: Volume, files: Mapping[str, Stored]) -> bytes:
    """`files` are by their paths from the METS file. The first folder says what each is."""
    ids = {path: f"file{number}" for number, path in enumerate(files, 1)}
    by_digest = {file.sha256: path for path, file in files.items() if path.startswith("masters/")}

    def file(path: str) -> Any:
        return mets.file(
            mets.FLocat({f"{{{XLINK}}}href": quote(path)}, LOCTYPE="URL"),
            ID=ids[path],
            MIMETYPE=mimetypes.guess_type(path)[0] or "application/octet-stream",
            SIZE=str(files[path].size),
            CHECKSUM=files[path].sha256,
            CHECKSUMTYPE="SHA-256",
        )

    def page(leaf: Leaf) -> Any:
        paths = (
            f"pages/{volume.name_of(leaf)}",
            f"alto/{volume.name_of(leaf, '.xml')}",
            by_digest.get(leaf.origin["sha256"], ""),
        )
        return mets.div(
            {"ORDERLABEL": leaf.label} if leaf.label else {},
            *(mets.fptr(FILEID=ids[path]) for path in paths if path in ids),
            ID=f"page{leaf.place}",
            TYPE="foldout" if leaf.layout == "foldout" else "page",
            ORDER=str(leaf.place),
        )

    facts = [("title", volume.title), ("creator", volume.author), ("identifier", volume.identifier)]
    facts += [("language", tag) for tag in volume.languages]
    described = mets.xmlData(*(getattr(dc, name)(value) for name, value in facts if value))
    agent = mets.agent(
        mets.name("PageImprover"), ROLE="CREATOR", TYPE="OTHER", OTHERTYPE="SOFTWARE"
    )
    groups = dict.fromkeys(path.split("/")[0] for path in files)
    parts = [mets.div(ID=part, TYPE=part, LABEL=MATTER_NAMES[part]) for part in volume.parts]
    links = (
        mets.smLink(
            {f"{{{XLINK}}}from": leaf.matter or "book", f"{{{XLINK}}}to": f"page{leaf.place}"}
        )
        for leaf in volume.leaves
    )
    root = mets.mets(
        mets.metsHdr(agent, CREATEDATE=volume.made_at.isoformat(timespec="seconds")),
        mets.dmdSec(mets.mdWrap(described, MDTYPE="DC"), ID="description"),
        mets.fileSec(
            *(
                mets.fileGrp(*(file(p) for p in files if p.startswith(f"{g}/")), USE=g)
                for g in groups
            )
        ),
        mets.structMap(mets.div(*map(page, volume.leaves), TYPE="physSequence"), TYPE="PHYSICAL"),
        mets.structMap(
            mets.div(*parts, ID="book", TYPE="book", DMDID="description"), TYPE="LOGICAL"
        ),
        mets.structLink(*links),
        LABEL=volume.title,
    )
    return to_bytes(root)
