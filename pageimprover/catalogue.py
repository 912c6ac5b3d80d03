"""Reads a CSV of book details, as spreadsheets really save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pageimprover.errors import PageImproverError
from pageimprover.searching import fold
from pageimprover.text.decoding import decode_text

MOST_BYTES, MOST_ROWS, MOST_ERRORS = 2**24, 50_000, 10
HEADER_WITHIN = 50
MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4, "inch": 25.4, "inches": 25.4, '"': 25.4}

_HEADINGS = {
    "identifier": "identifier id bookid shelfmark callnumber barcode",
    "title": "title booktitle",
    "author": "author authors creator",
    "volume": "volume vol",
    "language": "language lang",
    "direction": "direction readingdirection",
    "expected_pages": "expectedpagecount expectedpages pagecount pages numberofpages",
    "page_size": "pagesize size",
    "page_width_mm": "pagewidth width",
    "page_height_mm": "pageheight height",
    "ppi": "ppi dpi resolution",
    "collection": "collection",
    "notes": "notes note",
}
_FIELDS = {heading: field for field, names in _HEADINGS.items() for heading in names.split()}
_DIRECTIONS = {
    "ltr": "ltr lr lefttoright leftright ltor",
    "rtl": "rtl rl righttoleft rightleft rtol",
}
_UNIT = r'mm|cm|inches|inch|in|"'
_LENGTH = rf"(\d+(?:[.,]\d\d?)?|\d\d?[.,]\d+)\s*({_UNIT})?"


@dataclass(frozen=True)
class Catalogue:
    rows: dict[int, dict[str, Any]]
    """By line number. An empty cell is left out."""
    ignored_columns: list[str]


def read_catalogue(data: bytes) -> Catalogue:
    if len(data) > MOST_BYTES:
        raise PageImproverError(f"The file is over the limit of {MOST_BYTES // 2**20} MB.")
    text = decode_text(data)
    if (data and not text) or data.startswith((b"PK\3\4", b"\xd0\xcf")):
        raise PageImproverError("This is not a text file. Save the sheet as CSV UTF-8.")
    header, lines = _find_table(text)
    columns = [_column(heading) for heading in header]
    fields = [field for field, _ in columns if field]
    if repeated := {field for field in fields if fields.count(field) > 1}:
        raise PageImproverError(f"Two columns give the {min(repeated)}. Remove or rename one.")
    rows, errors = {}, []
    for line, cells in lines:
        if [_column(cell) for cell in cells] == columns or _is_rule_or_total(cells):
            continue
        try:
            if details := _read_row(columns, cells):
                rows[line] = details
        except PageImproverError as error:
            errors.append(f"Line {line}: {error}")
    refuse_for(errors)
    if not 0 < len(rows) <= MOST_ROWS:
        raise PageImproverError(f"The file must list from 1 to {MOST_ROWS} books.")
    named = zip(header, columns, strict=True)
    return Catalogue(
        rows, [name.strip() for name, (field, _) in named if name.strip() and not field]
    )


def refuse_for(errors: list[str]) -> None:
    if errors:
        more = [f"And {len(errors) - MOST_ERRORS} more."] if errors[MOST_ERRORS:] else []
        raise PageImproverError(" ".join(["Nothing was imported.", *errors[:MOST_ERRORS], *more]))


def _find_table(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The separator and the header are whichever show the most known headings."""
    opening = io.StringIO(text, newline="").readlines()[:HEADER_WITHIN]
    candidates = [
        ({_column(cell)[0] for cell in cells} - {""}, index, separator)
        for index, line in enumerate(opening)
        for separator in ",;\t|،"
        for cells in csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
    ]
    known, start, separator = max(candidates, key=lambda c: len(c[0]), default=(set(), 0, ","))
    if not known & {"identifier", "title"}:
        raise PageImproverError('No header was found. One column must be "identifier" or "title".')
    body = io.StringIO(text, newline="").readlines()[start:]
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), [(start + reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        where = f"Line {start + reader.line_num}"
        raise PageImproverError(f"{where} is not sound CSV ({error}). Check its quotes.") from error


def _column(heading: str) -> tuple[str, str]:
    """The field that a heading names, and the unit that it gives."""
    words = re.findall(r"[^\W_]+", fold(heading))
    unit = words.pop() if len(words) > 1 and words[-1] in MILLIMETRES else ""
    return _FIELDS.get("".join(words), ""), unit


def _is_rule_or_total(cells: list[str]) -> bool:
    words = " ".join(re.findall(r"[^\W\d_]+", fold(" ".join(cells))))
    has_content = any(letter.isalnum() or letter in "?\ufffd" for letter in "".join(cells))
    return words in ("total", "totals", "grand total", "sum") or not has_content


def _read_row(columns: list[tuple[str, str]], cells: list[str]) -> dict[str, Any]:
    if any(cell.strip() for cell in cells[len(columns) :]):
        raise PageImproverError("It has more cells than the header. Quote text that holds a comma.")
    details: dict[str, Any] = {}
    for (field, unit), cell in zip(columns, cells, strict=False):
        value = unicodedata.normalize("NFC", cell.replace("\0", "")).strip(
            " \t\r\n\xa0\u200b\u200e\u200f\ufeff"
        )
        if not field or not value:
            continue
        if re.fullmatch(r"[?\s]*\?\?[?\s]*", value) or "\ufffd" in value:
            raise PageImproverError(f"The {field} was lost in saving. Save the sheet as CSV UTF-8.")
        if field in _TYPED and fold(value) in ("-", "–", "—", "n/a", "na", "unknown"):
            continue
        details |= _TYPED.get(field, _text)(field, value, unit)
    if details and not details.keys() & {"identifier", "title"}:
        raise PageImproverError("It has neither an identifier nor a title.")
    return details


def _text(field: str, value: str, unit: str) -> dict[str, Any]:
    if field == "identifier" and re.fullmatch(r"\d([.,]\d+)?E\+\d+", value, re.IGNORECASE):
        raise PageImproverError(f"The spreadsheet rounded {value}. Format that column as text.")
    value = value.removesuffix(".0") if field == "volume" else value
    return {field: value if field == "notes" else " ".join(value.split())}


def _direction(field: str, value: str, unit: str) -> dict[str, Any]:
    for direction, spellings in _DIRECTIONS.items():
        if re.sub(r"[\W_]", "", fold(value)) in spellings.split():
            return {field: direction}
    raise PageImproverError(f'The direction is "{value}". Write ltr or rtl.')


def _count(field: str, value: str, unit: str) -> dict[str, Any]:
    # A whole number cannot have three decimals, so 1,200 and 1.200 both mean thousands.
    whole = r"([1-9]\d{0,2}(?:[.,٬\s]\d{3})?|\d{1,6})(?:[.,]00?)?\s*(?:pp?\.?|pages|[pd]pi)?"
    if not (match := re.fullmatch(whole, fold(value))):
        raise PageImproverError(f'"{value}" under {field.replace("_", " ")} is not a whole number.')
    return {field: int(re.sub(r"\D", "", match[1]))}


def _lengths(field: str, value: str, unit: str) -> dict[str, Any]:
    names = ["page_width_mm", "page_height_mm"] if field == "page_size" else [field]
    pattern = r"\s*(?:x|×|\*|by)\s*".join([_LENGTH] * len(names)) + r"\.?"
    match = re.fullmatch(pattern, fold(value).replace("٫", ".").replace("”", '"'))
    if not match or not (match[2 * len(names)] or unit):
        example = "140 x 210 mm" if len(names) > 1 else "140 mm"
        raise PageImproverError(f'The page size is "{value}". Write it with a unit, as {example}.')
    numbers, units = match.groups()[::2], match.groups()[1::2]
    return {
        name: round(float(number.replace(",", ".")) * MILLIMETRES[own or units[-1] or unit], 2)
        for name, number, own in zip(names, numbers, units, strict=True)
    }


_TYPED: dict[str, Callable[[str, str, str], dict[str, Any]]] = {
    "direction": _direction,
    **dict.fromkeys(["expected_pages", "ppi"], _count),
    **dict.fromkeys(["page_size", "page_width_mm", "page_height_mm"], _lengths),
}
