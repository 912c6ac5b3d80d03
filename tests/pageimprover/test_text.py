import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pageimprover.folders import sort_out
from pageimprover.ordering import in_reading_order, natural_key, page_file_name
from pageimprover.searching import fold
from pageimprover.spreadsheets import to_csv

DIGITS = ["0123456789", "۰۱۲۳۴۵۶۷۸۹", "٠١٢٣٤٥٦٧٨٩"]


@given(st.lists(st.integers(0, 20000), unique=True), st.sampled_from(DIGITS), st.integers(0, 5))
def test_names_sort_by_their_numbers_in_any_digits(numbers, digits, padding):
    def name(number):
        return f"IMG_{number:0{padding}}.jpg".translate(str.maketrans(DIGITS[0], digits))

    assert sorted(map(name, numbers), key=natural_key) == [name(n) for n in sorted(numbers)]


def test_an_inserted_shot_follows_the_one_that_it_is_named_after():
    names = ["p2.jpg", "P2a.JPG", "p10.jpg", "v2/1.jpg", "v10/1.jpg"]
    assert sorted([names[i] for i in (4, 2, 1, 3, 0)], key=natural_key) == names


def test_reading_order_follows_the_direction():
    assert in_reading_order({"left": 1, "right": 2}, "ltr") == [1, 2]
    assert in_reading_order({"left": 1, "right": 2}, "rtl") == [2, 1]


@given(st.integers(2, 30000))
def test_page_names_sort_as_plain_text(total):
    assert page_file_name(total // 10, total) < page_file_name(total, total)


def test_clutter_is_passed_over_but_a_lone_raw_file_is_not():
    clutter = ["._1.jpg", "Thumbs.db", "__MACOSX/1.jpg"]
    listing = sort_out([*clutter, "1.JPG", "1.CR2", "2.cr2", "notes.txt"])
    assert listing.photographs == ["1.JPG", "2.cr2"]
    assert listing.passed_over == ["1.CR2", "notes.txt"]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("کلیاتِ غالب", "كليات غالب"),
        ("Dīvān-i Ghālib", "divan-i GHALIB"),
        ("جلد ۱۲", "جلد 12"),
        ("שָׁלוֹם", "שלום"),
        ("Straße", "STRASSE"),
    ],
)
def test_spellings_that_readers_take_as_one_fold_alike(stored, typed):
    assert fold(stored) == fold(typed)


def test_formulas_stay_text_in_a_spreadsheet():
    written = to_csv([["=1+1", " @SUM(A1)", "غالب", -3]]).decode("utf-8-sig")
    assert next(csv.reader(io.StringIO(written))) == ["'=1+1", "' @SUM(A1)", "غالب", "-3"]
