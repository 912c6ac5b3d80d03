import io
import zipfile

import pytest
from PIL import Image

from books.errors import ConflictError
from exports import archive, saving, services
from harness import fabricate
from pageimprover.errors import PageImproverError
from pageimprover_site.processing import work_off
from tests.helpers import content, exported, moved, save

pytestmark = pytest.mark.django_db


def pages(data):
    with zipfile.ZipFile(io.BytesIO(data)) as zipped:
        return {name: Image.open(io.BytesIO(zipped.read(name))) for name in zipped.namelist()}


@pytest.mark.parametrize(("direction", "order"), [("ltr", "LLRLR"), ("rtl", "LRLRL")])
def test_pages_come_in_reading_order_at_their_own_size(api, supervisor, direction, order):
    book = fabricate.book('دیوان "1"/2', 4, direction=direction)
    save(supervisor, book, 1, layout="single", crops={"page": moved("left", 0)})
    save(supervisor, book, 3, layout="none")
    response = api(supervisor).get(f"/api/exports/{exported(book).pk}/download/")
    body = response.getvalue()
    assert int(response["Content-Length"]) == len(body)
    assert response["Content-Disposition"].endswith("%201%202.zip")
    found = pages(body)
    assert list(found) == [f"000{n}.jpg" for n in range(1, 6)]
    assert {page.size for page in found.values()} == {(360, 500)}
    assert "".join("RL"[page.getpixel((99, 99))[0] > 215] for page in found.values()) == order


def test_an_unfinished_book_needs_an_explicit_choice():
    book = fabricate.book("Diwan", 2, [1])
    with pytest.raises(ConflictError, match="waits for review"):
        exported(book)
    assert exported(book, unreviewed=True).unreviewed


def test_an_export_is_a_snapshot_that_appears_only_when_whole(supervisor):
    book = fabricate.book("Diwan", 2)
    export = services.request_export(book, "images")
    with pytest.raises(ConflictError):
        archive.download(export)
    assert not services.is_out_of_date(export)
    save(supervisor, book, 2, layout="none")
    work_off(book)
    export.refresh_from_db()
    assert services.is_out_of_date(export)
    assert len(pages(content(export))) == 4


def test_only_changed_or_lost_pages_are_rendered_again(supervisor, settings):
    book = fabricate.book("Diwan", 3)
    exported(book)
    for shift in (5, 6, 7):
        save(supervisor, book, 2, crops={"left": moved("left", shift)})
        assert services.request_export(book, "images").pages_done == 5
        work_off(book)
    stored = list(settings.MEDIA_ROOT.glob("pages/*/*"))
    assert len(stored) == 4
    for path in stored:
        path.unlink()
    assert len(pages(content(exported(book)))) == 6


def test_only_an_earlier_export_is_written_over(tmp_path):
    export, precious = exported(fabricate.book("Diwan", 1)), tmp_path / "master.jpg"
    for _ in range(2):
        saving.save_to(export, tmp_path / "pages.zip")
    precious.write_bytes(b"irreplaceable")
    with pytest.raises(PageImproverError, match="not an earlier export"):
        saving.save_to(export, precious)
    assert precious.read_bytes() == b"irreplaceable"
