"""CSV that a spreadsheet opens as text, in any script."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    # Quoting every cell keeps it whole where the spreadsheet splits on semicolons.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in rows)
    # Without the byte-order mark, Excel reads the file in the local code page.
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
    )
