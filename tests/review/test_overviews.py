from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from harness import fabricate
from review import figures, outcomes, sheet
from tests.helpers import at, moved, save
from work.assignment import assign


def test_the_sheet_sorts_and_filters(book, omar):
    save(omar, book, 4, crops={"right": fabricate.CROPS["right"].corners * (1, 0.8)})
    save(omar, book, 6, layout="none")

    def listed(**view):
        return [(entry.spread.position, entry.side) for entry in sheet.entries(book, **view)]

    assert listed(order="doubt")[0] == (2, "left")
    assert listed(order="deviation")[0] == (4, "right")
    assert listed(state="waiting") == [(2, "left")]
    assert listed(state="checked") == [(4, "right")]
    assert listed(state="none") == [(6, "")]
    book.direction = "rtl"
    assert listed()[:2] == [(1, "right"), (1, "left")]


def test_sides_and_median_seconds_count_each_side_once(book, omar):
    save(omar, book, 1, seconds=4)
    save(omar, book, 1, crops={"left": moved("left", 3)}, seconds=90)
    save(omar, book, 3, crops={"left": moved("left", 3)}, seconds=5)
    save(omar, book, 4, crops={"left": moved("left", 3)}, seconds=60)
    (row,) = figures.dashboard().operators
    assert (row.sides, row.median_seconds) == (4, 3.5)


def test_the_dashboard_says_what_waits_and_what_is_stuck(book, supervisor, omar):
    assign(supervisor, book, "review", {omar: None}, due=date(2020, 1, 1))
    outcomes.flag(omar, at(book, 5).spread, "reshoot")
    book.spreads.filter(position=6).update(error="Damaged")
    board = figures.dashboard()
    assert [row.assigned_sides for row in board.queues] == [0, 1, 0, 0]
    assert [row.why for row in board.stuck] == [
        "Waiting for a reshoot: 1.",
        "Unreadable photographs: 1.",
        "Overdue since 2020-01-01.",
    ]


def test_users_text_stays_text(api, supervisor, omar):
    title = '=HYPERLINK("x")<img src=x>'
    book = fabricate.book(title, 1)
    outcomes.flag(omar, at(book, 1).spread, "escalated", title)
    client = api(supervisor)
    assert b"\"'=HYPERLINK" in client.get("/dashboard/stuck.csv").content
    for path in ("/books/", f"/books/{book.pk}/", "/dashboard/", "/work/"):
        assert b"&lt;img src=x" in client.get(path).content
        assert b"<img src=x" not in client.get(path).content


@pytest.mark.parametrize("path", ["/books/", "/dashboard/", "/work/", "/api/books/"])
def test_queries_do_not_grow_with_the_archive(api, supervisor, book, collection, path):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        return len(queries)

    client = api(supervisor)
    few = count_queries()
    for number in range(8):
        more = fabricate.book(f"Book {number}", 3, [1, 2], collection=collection)
        save(fabricate.person(f"person{number}"), more, 1, seconds=2)
    assert count_queries() == few
