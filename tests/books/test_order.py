import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from books import intake, order, services
from books.models import Book
from harness import fabricate
from pageimprover.errors import PageImproverError
from pageimprover_site.processing import work_off
from review.readiness import what_is_left

pytestmark = pytest.mark.django_db


def book_of(*names, book=None):
    book = book or Book.objects.create(title="Diwan", direction="ltr")
    for name in names:
        intake.add_photograph(book, name, io.BytesIO(name.encode()))
    intake.finish(book)
    return book


def listed(book):
    assert [spread.position for spread in book.spreads.all()] == [
        *range(1, book.spreads.count() + 1)
    ]
    return " ".join(spread.name.removesuffix(".jpg") for spread in book.spreads.all())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.sets(st.integers(1, 8), min_size=1), st.integers(0, 8))
def test_a_move_keeps_every_spread_and_the_order_within_both_groups(moving, after):
    book = fabricate.book(str(Book.objects.count()), 8)
    order.move(book, book.spreads.filter(position__in=moving).values_list("pk", flat=True), after)
    staying = [n for n in range(1, 9) if n not in moving]
    expected = [
        *(n for n in staying if n <= after),
        *sorted(moving),
        *(n for n in staying if n > after),
    ]
    assert listed(book) == " ".join(map(str, expected))


def test_a_later_upload_respects_the_order_that_a_person_chose():
    book = book_of("1.jpg", "2.jpg", "3.jpg")
    order.move(book, [book.spreads.first().pk], 3)
    assert listed(book_of("1a.jpg", "2a.jpg", "0.jpg", book=book)) == "0 2 2a 3 1 1a"


def test_two_cameras_interleave_by_the_reading_direction():
    book = book_of("cover.jpg", "L/1.jpg", "L/2.jpg", "R/1.jpg", "R/2.jpg", "R/3.jpg")
    with pytest.raises(PageImproverError, match="2 and 3"):
        order.interleave(book, "L", "R")
    book.spreads.filter(name="R/3.jpg").update(excluded=True)
    order.interleave(book, "L", "R")
    assert listed(book) == "cover L/1 R/1 L/2 R/2 R/3"
    services.change_book(book, direction="rtl")
    assert listed(book) == "cover R/1 L/1 R/2 L/2 R/3"


@pytest.mark.parametrize("trusted", ["times", "names"])
def test_a_person_is_asked_when_the_counter_rolled_over(api, supervisor, folder, trusted):
    book = Book.objects.create(title="Diwan", direction="ltr")
    for second, name in enumerate(["9998.jpg", "9999.jpg", "0001.jpg"]):
        exif, file = Image.Exif(), io.BytesIO()
        exif.get_ifd(0x8769)[0x9003] = f"2026:05:01 10:00:0{second}"
        Image.open(folder / f"{second + 3}.jpg").save(file, "JPEG", exif=exif)
        intake.add_photograph(book, name, io.BytesIO(file.getvalue()))
    intake.finish(book)
    assert "The order of the photographs is in doubt." in what_is_left(work_off(book))

    client = api(supervisor)
    (question,) = client.get(f"/api/books/{book.pk}/questions/").data
    if trusted == "times":
        client.post(f"/api/books/{book.pk}/mend/", {"action": "sort", "by": "time"})
    else:
        client.post(f"/api/questions/{question['id']}/keep/")
    assert listed(book) == ("9998 9999 0001" if trusted == "times" else "0001 9998 9999")
    assert what_is_left(work_off(book)) == ["3 spreads wait for calibration."]
    assert not book.questions.filter(kept_by=None)
