import io
import uuid

import pytest

from books import intake
from books.models import Book, Master
from exports.services import request_export
from harness import fabricate
from pageimprover_site.processing import work_off
from review import audits, figures, sign_off
from tests.helpers import accept_all, save
from work import leases


@pytest.fixture
def book(collection):
    return fabricate.book("Diwan", 3, [1], collection=collection)


def test_a_binned_book_is_out_of_sight_until_it_is_restored(api, supervisor, omar, book):
    client, spread = api(supervisor), book.spreads.first()
    save(omar, book, 2)
    assert client.delete(f"/api/books/{book.pk}/").status_code == 204
    for path in (f"/api/books/{book.pk}/", f"/api/spreads/{spread.pk}/", spread.small_image):
        assert client.get(path).status_code == api(omar).get(path).status_code == 404
    assert leases.claim(supervisor, uuid.uuid4()) == leases.claim(omar, uuid.uuid4()) == []
    assert not any(row.pool_sides for row in figures.dashboard().queues)

    newer = fabricate.book("Diwan", 1)
    assert client.post(f"/api/bin/{book.pk}/restore/").status_code == 409
    client.patch(f"/api/books/{newer.pk}/", {"volume": "2"})
    assert client.post(f"/api/bin/{book.pk}/restore/").status_code == 204
    assert book.spreads.get(position=2).edits.count() == 1
    assert len(leases.claim(omar, uuid.uuid4())) == 1


def test_emptying_destroys_what_no_other_book_has(api, supervisor, omar, zara, book, settings):
    accept_all(omar, book)
    audits.start(supervisor, book)
    accept_all(zara, book)
    sign_off.approve(supervisor, book)
    request_export(book, "images")
    work_off(book)
    intake.add_photograph(book, "own.jpg", io.BytesIO(b"only here"))
    other = fabricate.book("Shares a file", 1)
    admin = api(fabricate.person("root", "administrator"))
    admin.delete(f"/api/books/{book.pk}/")

    assert admin.post("/api/bin/empty/", {"books": [book.pk, other.pk]}).status_code == 204
    assert list(Book.with_bin.all()) == [other]
    files = [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
    assert files == [settings.MEDIA_ROOT / Master.objects.get().file.name]
