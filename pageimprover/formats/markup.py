"""XML and JSON for the formats."""

import json
import re
from typing import Any

from lxml import builder, etree

_NOT_XML = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]+")


def maker(namespace: str | None = None, prefix: str | None = None, **others: str) -> Any:
    names = dict([(prefix, namespace), *others.items()]) if namespace else None
    return builder.ElementMaker(namespace=namespace, nsmap=names)


def one_line(text: str) -> str:
    """Without the characters that XML and tag files cannot hold."""
    return _NOT_XML.sub(" ", text).strip()


def to_bytes(root: Any, declaration: bool = True) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=declaration, pretty_print=True)


def to_json(data: object) -> bytes:
    return (json.dumps(data, ensure_ascii=False, indent=1, default=str) + "\n").encode()
