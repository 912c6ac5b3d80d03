import hashlib
import io

import boto3
import pytest
from django.core.files.storage import default_storage
from moto import mock_aws

from books import intake, pictures, storage
from books.errors import ConflictError
from books.folders import add_folder
from books.models import Book
from harness import fabricate
from pageimprover_site.processing import work_off

pytestmark = pytest.mark.django_db


@pytest.fixture
def book():
    return Book.objects.create(title="Diwan", direction="rtl")


def upload(client, book, name, data):
    body = {"name": name, "file": io.BytesIO(data)}
    return client.post(f"/api/books/{book.pk}/photographs/", body, format="multipart")


def files_in(folder):
    return {path.name: path for path in folder.iterdir()}


def test_a_master_is_kept_byte_for_byte_and_once(api, supervisor, book):
    first, again = (upload(api(supervisor), book, "a.jpg", b"bytes").json()[0] for _ in "12")
    assert again == {**first, "status": "known"}
    assert upload(api(supervisor), book, "../../a.jpg", b"bytes").status_code == 400
    assert first["sha256"] == hashlib.sha256(b"bytes").hexdigest()
    stored = book.spreads.get().master.file.name
    assert stored.startswith("masters/")
    assert storage.read(stored) == b"bytes"


def test_another_photograph_under_a_taken_name_is_refused(api, supervisor, book):
    upload(api(supervisor), book, "1.jpg", b"first")
    assert upload(api(supervisor), book, "1.jpg", b"second").status_code == 409
    assert storage.read(book.spreads.get().master.file.name) == b"first"


def test_order_comes_from_names_and_not_from_arrival(book):
    for name in ["10.jpg", "2.jpg", "1.jpg"]:
        intake.add_photograph(book, name, io.BytesIO(name.encode()))
    intake.finish(book)
    assert [spread.name for spread in book.spreads.all()] == ["1.jpg", "2.jpg", "10.jpg"]


def test_a_failed_write_leaves_nothing_behind(book, monkeypatch, settings):
    def full_disk(file):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(storage.os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        intake.add_photograph(book, "1.jpg", io.BytesIO(b"bytes"))
    assert not book.spreads.exists()
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_direction_is_given_or_inherited_and_never_guessed(api, supervisor, collection):
    new = {"title": "Diwan", "collection": collection.pk}
    assert "which way" in api(supervisor).post("/api/books/", new).json()["detail"]
    api(supervisor).patch(f"/api/collections/{collection.pk}/", {"direction": "rtl"})
    assert api(supervisor).post("/api/books/", new).json()["direction"] == "rtl"


def test_an_operator_adds_books_to_their_own_collections_only(api, omar, collection):
    new = {"title": "Diwan", "direction": "rtl"}
    assert api(omar).post("/api/books/", new).status_code == 403
    assert api(omar).post("/api/books/", {**new, "collection": collection.pk}).status_code == 201


def test_adding_a_folder_again_finishes_it_but_never_mixes_two_books(folder):
    files = files_in(folder)
    add_folder("Diwan", {"3.jpg": files["3.jpg"]}, [], "rtl")
    assert add_folder("Diwan", files, [], "rtl").spread_count == 10
    with pytest.raises(ConflictError):
        add_folder("Diwan", {"other.jpg": files["3.jpg"]}, [], "rtl")


def test_books_are_found_by_any_detail_in_any_spelling(api, supervisor):
    fabricate.book("کلیاتِ غالب", 1, author="Mirzā Ghālib")
    fabricate.book("100% other", 1)

    def found(query):
        return [
            b["title"] for b in api(supervisor).get("/api/books/", {"q": query}).data["results"]
        ]

    assert found("mirza كليات") == ["کلیاتِ غالب"]
    assert found("%") == ["100% other"]


def test_a_lost_working_copy_is_rebuilt(settings):
    spread = fabricate.book("Diwan", 1).spreads.get()
    first = pictures.working_jpeg(spread)
    (path,) = settings.MEDIA_ROOT.glob("copies/*/*")
    for lose in (path.unlink, lambda: path.write_bytes(b"")):
        lose()
        assert pictures.working_jpeg(spread) == first == path.read_bytes()


@mock_aws
def test_a_book_can_live_in_a_bucket(settings, folder):
    boto3.client("s3", "us-east-1").create_bucket(Bucket="books")
    backend = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": "books"}}
    settings.STORAGES = {**settings.STORAGES, "default": backend}
    book = work_off(add_folder("Diwan", files_in(folder), [], "rtl"))
    assert book.stage == "calibrating"
    assert default_storage.listdir("")[0] == ["copies", "masters"]
    assert not settings.MEDIA_ROOT.exists()
