import io

import pytest

from books.models import Book
from harness import fabricate
from pageimprover.catalogue import read_catalogue
from pageimprover.errors import PageImproverError

CLEAN = """identifier,title,author,volume,language,direction,expected pages,page size,ppi
UR-001,دیوانِ غالب,Mirza Ghalib,1,Urdu,rtl,1200,140 x 215 mm,
0042,"Tales, old and new",René Dupré,,French,ltr,96,,400
"""
SEMICOLONS = CLEAN.replace(",", ";").replace('"Tales; old and new"', "Tales, old and new")
HEADER, BODY = CLEAN.split("\n", 1)


def rows(data):
    return list(read_catalogue(data if isinstance(data, bytes) else data.encode()).rows.values())


def send(client, text):
    return client.post("/api/catalogue/", {"file": io.BytesIO(text.encode())}, format="multipart")


def test_the_clean_file():
    first, second = rows(CLEAN)
    assert (first["expected_pages"], first["page_width_mm"], first["page_height_mm"]) == (
        1200,
        140,
        215,
    )
    assert second == {
        "identifier": "0042", "title": "Tales, old and new", "author": "René Dupré",
        "language": "French", "direction": "ltr", "expected_pages": 96, "ppi": 400,
    }  # fmt: skip


@pytest.mark.parametrize(
    "data",
    [
        SEMICOLONS,
        "sep=;\r\n" + SEMICOLONS.replace("\n", "\r\n"),
        SEMICOLONS.replace("140 x 215 mm", "14×21,5 cm").replace("1200", "1.200"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN + "---,---\nTotal,,,,,,1296,,\n",
        "Title,Books of 2026,,\n\n" + CLEAN,
        CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        HEADER.upper().replace(" ", "_") + "\n" + BODY.replace("rtl", " Right-to-Left "),
        CLEAN.replace("1200", "۱۲۰۰").replace("96,", "96.0,n/a"),
        CLEAN.replace("page size", "Page size (mm)").replace("215 mm", "215"),
    ],
)
def test_files_as_spreadsheets_save_them_read_alike(data):
    assert rows(data) == rows(CLEAN)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.replace("140 x 215 mm", "14 x 21"), "Line 2: .* with a unit"),
        (CLEAN.replace("ltr", "left"), 'Line 3: The direction is "left"'),
        (CLEAN.replace("0042", "3.12E+13"), "rounded"),
        (CLEAN.replace('new"', "new"), "quotes"),
        (CLEAN.replace('"', ""), "more cells"),
        (CLEAN.encode("cp1252", "replace"), "lost in saving"),
        (BODY, "No header"),
        (b"PK\3\4" + bytes(99), "Save the sheet as CSV"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(data, cause):
    with pytest.raises(PageImproverError, match=cause):
        rows(data)


@pytest.mark.parametrize(
    ("title", "code_page"), [("El niño perdido", "cp1252"), ("ديوان غالب", "cp1256")]
)
def test_the_code_pages_of_older_spreadsheets(title, code_page):
    assert rows(f"identifier,title\r\nA1,{title}".encode(code_page))[0]["title"] == title


def test_rows_create_books_and_update_those_that_are_there(api, supervisor):
    uploaded_first = fabricate.book("ur-001", 1, notes="Kept")
    answer = send(api(supervisor), CLEAN).data
    assert [book["id"] for book in answer["updated"]] == [uploaded_first.pk]
    assert (answer["updated"][0]["title"], answer["updated"][0]["notes"]) == ("دیوانِ غالب", "Kept")
    again = send(api(supervisor), "Identifier,PPI,Shelf\n0042,600,B\n").data
    assert (again["created"], again["ignored_columns"]) == ([], ["Shelf"])
    assert Book.objects.values_list("author", "ppi").get(identifier="0042") == ("René Dupré", 600)


def test_volumes_may_share_a_title(api, supervisor):
    assert len(send(api(supervisor), "title,vol,direction\nA,1,rtl\nA,2,rtl").data["created"]) == 2
    assert "Several books" in send(api(supervisor), "title,ppi\nA,300").data["detail"]


@pytest.mark.parametrize("last", ["X-1,No direction", "ur-001,Twice", "X-2,Tiny,,,,ltr,,,1"])
def test_one_bad_row_changes_nothing(api, supervisor, last):
    assert "Nothing was imported. Line 4" in send(api(supervisor), CLEAN + last).data["detail"]
    assert not Book.objects.exists()
