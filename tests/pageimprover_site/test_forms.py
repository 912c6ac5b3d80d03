"""Each form on the pages, sent as a browser sends it."""

import io

import pytest
from django.test import Client

from accounts.models import User
from books.models import Book
from harness import fabricate
from pageimprover_site.advance import advance
from tests.helpers import accept_all, at


@pytest.fixture
def submit(db):
    client = Client(headers={"Referer": "http://testserver/books/"})
    client.force_login(
        fabricate.person("root", "administrator"), "django.contrib.auth.backends.ModelBackend"
    )
    return lambda path, **data: client.post(path, data, follow=True).content.decode()


def test_people_are_invited_put_in_collections_and_deactivated(submit):
    assert "/password/" in submit("/people/", username="Omar", role="operator")
    omar = User.objects.get(username="omar")
    submit("/collections/", name="Lithographs", direction="rtl", members=[omar.pk])
    assert omar.collections.get().direction == "rtl"
    submit(f"/people/{omar.pk}/", role="supervisor")
    omar.refresh_from_db()
    assert (omar.role, omar.is_active) == ("supervisor", False)


def test_details_are_changed_and_a_refusal_is_explained(submit):
    book = fabricate.book("Diwan", 1)
    fabricate.book("Taken", 1)
    path = f"/books/{book.pk}/details/"
    assert "already a book called" in submit(path, title="taken", direction="ltr")
    assert "Diwan, 2" in submit(path, title="Diwan", volume="2", direction="rtl", expected_pages=9)
    assert "2 pages, and 9 were expected" in advance(book).questions.get().text
    submit(f"/questions/{book.questions.get().pk}/keep/")
    assert book.questions.get().kept_by


def test_a_catalogue_is_imported_and_a_book_destroyed(submit):
    page = submit("/books/import/", file=io.BytesIO(b"title,direction,shelf\nDiwan,rtl,B"))
    assert "Books created: 1" in page
    assert "Line 2" in submit("/books/import/", file=io.BytesIO(b"title\nNo direction"))
    book = Book.objects.get()
    assert "Diwan" in submit(f"/books/{book.pk}/delete/")
    submit("/bin/empty/", books=[book.pk])
    assert not Book.with_bin.exists()


def test_a_book_is_audited_sent_back_and_approved(submit, omar, zara, collection):
    book = fabricate.book("Diwan", 4, [1], collection=collection)
    path = f"/books/{book.pk}"
    accept_all(omar, book)
    assert "Audited: 0 of 3" in submit(f"{path}/audit/", size=3)
    accept_all(zara, book)
    assert "Say in the note" in submit(f"{path}/sign-off/", decision="send_back")
    assert "pass rate: <strong>100%" in submit(f"{path}/sign-off/", decision="approve")
    assert advance(book).stage == "approved"
    submit(f"{path}/sign-off/", decision="send_back", note="Again", every_side="on")
    assert advance(book).stage == "review"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ('{"revision": 0, "seconds": "NaN"}', 400),
        ("[" * 100_000, 400),
        ('{"revision": 0, "layout": "' + "x" * 2**24 + '"}', 413),
    ],
    ids=["not a number", "deep", "large"],
)
def test_a_malformed_body_gets_the_usual_error(api, supervisor, body, status):
    path = f"/api/spreads/{at(fabricate.book('Diwan', 1), 1).spread.pk}/edits/"
    response = api(supervisor).post(path, body, content_type="application/json")
    assert (response.status_code, list(response.json())) == (status, ["detail"])
