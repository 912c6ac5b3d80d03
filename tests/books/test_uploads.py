import hashlib
import io
import zipfile

import pypdfium2
import pytest
from PIL import Image

from books import intake
from books.models import Book, Master
from pageimprover_site.overview import problems_of
from pageimprover_site.processing import work_off


@pytest.fixture
def book(db):
    return Book.objects.create(title="Diwan", direction="rtl")


@pytest.fixture
def put(api, supervisor, book):
    def send(name, data, **query):
        path, kind = f"/api/books/{book.pk}/photographs/", "application/octet-stream"
        return api(supervisor).put(
            path, data, content_type=kind, query_params={"name": name, **query}
        )

    return send


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def names(book):
    intake.finish(book)
    return [spread.name for spread in book.spreads.all()]


def test_hundreds_of_files_go_in_one_request_and_leave_no_litter(api, supervisor, book, settings):
    wanted = [f"v{volume}/{n}.jpg" for volume in (1, 2) for n in range(1, 76)]
    body = {"name": wanted[::-1], "file": [io.BytesIO(name.encode()) for name in wanted[::-1]]}
    answer = api(supervisor).post(f"/api/books/{book.pk}/photographs/", body, format="multipart")
    assert {receipt["status"] for receipt in answer.data} == {"stored"}
    assert names(book) == wanted
    assert not list(settings.FILE_UPLOAD_TEMP_DIR.iterdir())


def test_the_server_says_what_it_already_has(api, supervisor, book, put):
    put("1.jpg", b"one")
    have, lack = (hashlib.sha256(data).hexdigest() for data in (b"one", b"two"))
    many = {"checksums": [have.upper(), *[lack] * 45_000]}
    answer = api(supervisor).post(f"/api/books/{book.pk}/check/", many)
    assert answer.data == {"uploads": [{"name": "1.jpg", "sha256": have}]}


def test_bytes_that_changed_on_the_way_are_refused(book, put):
    assert put("1.jpg", b"one", sha256="0" * 64).status_code == 400
    assert not Master.objects.exists()


def test_a_zip_is_unpacked_without_its_clutter_and_only_once(book, put):
    files = {"Book/10.JPG": b"a", "Book/۲.jpg": b"b", "Book/2.xmp": b"c", "Book/Thumbs.db": b"d"}
    data = zipped({**files, "__MACOSX/Book/._10.JPG": b"e", "Book/10.CR2": b"f"})
    assert put("Book.zip", data).status_code == 201
    assert {receipt["status"] for receipt in put("Book.zip", data).data} == {"known", "passed_over"}
    assert names(book) == ["۲.jpg", "10.JPG"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"1.jpg": b"a", "../2.jpg": b"b"}), "leads outside"),
        (lambda: zipped({"/etc/2.jpg": b"b"}), "leads outside"),
        (lambda: zipped({f"{n}.jpg": bytes(2**25) for n in range(9)}), "times its size"),
        (lambda: zipped({"1.jpg": b"a"}, zipfile.ZIP_BZIP2), "unusual compression"),
        (lambda: zipped({"1.jpg": b"a" * 99})[:60], "not a whole"),
        (lambda: zipped({"1.jpg": b"good"}, zipfile.ZIP_STORED).replace(b"good", b"bad!"), "1.jpg"),
    ],
)
def test_a_bad_zip_is_refused_with_its_cause(book, put, make, cause):
    response = put("Book.zip", make())
    assert (response.status_code, book.spreads.count()) == (400, 0)
    assert cause in response.data["detail"]


def test_files_are_known_by_content_where_the_name_does_not_say(book, put, folder):
    picture, notes = (folder / "3.jpg").read_bytes(), io.BytesIO()
    document = pypdfium2.PdfDocument.new()
    document.new_page(600, 800)
    document.save(notes)
    sent = {"1": picture, "2.png": picture, "README": b"text", "notes.pdf": notes.getvalue()}
    for name, data in sent.items():
        put(name, data)
    assert names(book) == ["1", "2.png"]
    assert problems_of(work_off(book)) == []


def test_raw_counts_once_beside_its_jpeg_and_is_refused_by_name_alone(book, put, folder):
    for name in ("raw/1.NEF", "jpg/1.jpg", "raw/2.NEF"):
        put(name, (folder / "3.jpg").read_bytes() + name.encode())
    assert names(book) == ["jpg/1.jpg", "raw/2.NEF"]
    (problem,) = problems_of(work_off(book))
    assert (problem.name, "camera RAW" in problem.cause) == ("raw/2.NEF", True)


def test_a_bad_file_holds_its_place_until_its_replacement_drops_in(book, put, folder):
    good = (folder / "3.jpg").read_bytes()
    for name, data in {"1.jpg": good + b"1", "2.jpg": good[:9000], "3.jpg": good + b"3"}.items():
        put(name, data)
    intake.finish(book)
    assert [problem.name for problem in problems_of(work_off(book))] == ["2.jpg"]
    assert put("2.jpg", good).data[0]["status"] == "replaced"
    assert put("2.jpg", good[:9000]).data[0]["status"] == "known"
    assert problems_of(work_off(book)) == []
    assert list(book.spreads.values_list("name", "proposal__ink"))[1][1] > 0


@pytest.mark.parametrize("suffix", ["pdf", "tif"])
def test_a_file_of_many_pages_becomes_a_spread_for_each(book, put, folder, suffix):
    first, *others = (Image.open(folder / "3.jpg").resize((600 + n, 400)) for n in range(11))
    first.save(folder / f"all.{suffix}", save_all=True, append_images=others)
    put(f"b.{suffix}", (folder / f"all.{suffix}").read_bytes())
    for name in ("a.jpg", "c.jpg"):
        put(name, (folder / "1.jpg").read_bytes())
    intake.finish(book)
    assert work_off(book).spread_count == 13
    found = list(book.spreads.values_list("position", "name", "width"))
    assert found[1:12] == [(n + 2, f"b.{suffix}/{n + 1}", 600 + n) for n in range(11)]
    assert found[12][:2] == (13, "c.jpg")
