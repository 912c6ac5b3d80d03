import io
import uuid

import numpy as np
import pytest
from PIL import Image

from books import pictures, services, storage
from books.errors import ConflictError
from books.folders import add_folder
from exports import archive
from exports.services import is_out_of_date, request_export
from geometry.steps import Propose
from pageimprover.calibrating import adaptation
from pageimprover.crops import Rectangle, passes
from pageimprover.cutting import cut
from pageimprover_site.advance import advance
from pageimprover_site.processing import runner, work_off
from review import mending, outcomes, questions, sign_off
from tests.helpers import accept_all, at, save
from work import leases
from work.models import Item


def finish(user, book):
    while work_off(book).stage != "ready":
        accept_all(user, book)
    return advance(book)


@pytest.fixture
def book(supervisor, folder, monkeypatch):
    monkeypatch.setattr(adaptation, "STEPS", 5)
    monkeypatch.setattr(adaptation, "VIEWS", 5)
    made = add_folder("Diwan", {f"{n}.jpg": folder / f"{n}.jpg" for n in range(1, 10)}, [], "ltr")
    sign_off.approve(supervisor, finish(supervisor, made))
    return advance(made)


def post_file(client, path, source, **fields):
    return client.post(
        path, {"file": io.BytesIO(source.read_bytes()), **fields}, format="multipart"
    )


def waiting(book):
    items = Item.objects.filter(queue__book=book).unfinished()
    return {item.spread.position: item.reasons for item in items}


@pytest.mark.parametrize("was_pick", [False, True])
def test_a_reshoot_never_inherits_the_old_crop(api, book, supervisor, folder, labels, was_pick):
    picks = set(Item.objects.of(book, "calibration").values_list("spread__position", flat=True))
    position = max(picks if was_pick else set(range(2, 10)) - picks)
    old = save(
        supervisor, book, position, crops={"left": at(book, position).crop("left").corners + 1}
    )
    outcomes.flag(supervisor, old.spread, "reshoot")
    client, path = api(supervisor), f"/api/spreads/{old.spread.pk}"
    for _ in range(2):
        assert post_file(client, f"{path}/replace/", folder / "10.jpg").status_code == 204

    work_off(book)
    new = at(book, position)
    assert (new.drawn, new.revision) == ({}, old.revision + 1)
    assert passes(Rectangle.fit(labels["10.jpg"]["left"]), new.crop("left"))
    assert set(waiting(book)[position]) == {"left", "right"}
    assert client.post(f"{path}/edits/", {"revision": old.revision}).status_code == 409
    restore = {"revision": new.revision, "to": old.revision}
    assert "has been replaced" in client.post(f"{path}/restore/", restore).data["detail"]
    assert storage.read(old.spread.master.file.name) == (folder / f"{position}.jpg").read_bytes()
    assert finish(supervisor, book).stage == "ready"


def test_a_bad_replacement_costs_nothing(api, book, supervisor, folder):
    (folder / "10.jpg").write_bytes((folder / "10.jpg").read_bytes()[:9000])
    path = f"/api/spreads/{at(book, 3).spread.pk}/replace/"
    assert "cut short" in post_file(api(supervisor), path, folder / "10.jpg").data["detail"]
    assert advance(book).stage == "approved"


def test_an_inserted_photograph_takes_its_place_and_is_looked_at(api, book, supervisor, folder):
    for _ in range(2):
        post_file(
            api(supervisor),
            f"/api/books/{book.pk}/insert/",
            folder / "10.jpg",
            after=2,
            name="x.jpg",
        )
    assert work_off(book).stage == "review"
    assert [spread.name for spread in book.spreads.all()][1:4] == ["2.jpg", "x.jpg", "3.jpg"]
    assert list(waiting(book)) == [3]


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_peoples_crops_turn_with_the_photograph(book, supervisor, quarters):
    def page(side):
        turned = at(book, 2)
        return cut(pictures.read_master(turned.spread), turned.crop(side)).astype(int)

    drawn = save(
        supervisor,
        book,
        2,
        crops={"left": np.array([[200, 100], [400, 100], [400, 450], [200, 450]])},
    )
    before = page("left")
    mending.turn(supervisor, book, quarters, [drawn.spread.pk])
    assert leases.claim(supervisor, uuid.uuid4()) == []
    work_off(book)
    assert np.array_equal(page("left" if quarters == 1 else "right"), np.rot90(before, -quarters))
    assert quarters == 2 or 2 in waiting(book)
    mending.turn(supervisor, book, 4 - quarters, [drawn.spread.pk])
    work_off(book)
    assert at(book, 2).drawn == drawn.drawn


def test_a_sideways_book_is_turned_whole_even_while_it_is_read(
    supervisor, folder, labels, monkeypatch
):
    files = {f"{n}.jpg": folder / f"{n}.jpg" for n in (3, 4)}
    for path in files.values():
        Image.open(path).transpose(Image.Transpose.ROTATE_90).save(path, quality=95)
    book, start = advance(add_folder("Sideways", files, [], "ltr")), Propose.__init__

    def turn_meanwhile(step, *arguments):
        start(step, *arguments)
        mending.turn(supervisor, book, 1)

    with monkeypatch.context() as patch:
        patch.setattr(Propose, "__init__", turn_meanwhile)
        runner.run_batch()
    work_off(book)
    assert passes(Rectangle.fit(labels["4.jpg"]["right"]), at(book, 2).crop("right"))


def test_an_export_under_way_keeps_the_photographs_that_it_began_with(book, supervisor):
    export = request_export(book, "images")
    before = round(at(book, 1).crop("page").width)
    mending.turn(supervisor, book, 1)
    work_off(book)
    export.refresh_from_db()
    first = storage.read(export.pages.first().file)
    assert abs(Image.open(io.BytesIO(first)).width - before) <= 1
    assert np.asarray(Image.open(io.BytesIO(first))).mean() < 200
    assert is_out_of_date(export)
    assert archive.download(export).size


@pytest.mark.parametrize(
    "mend", [{"action": "exclude"}, {"action": "move", "after": 0}, {"direction": "rtl"}]
)
def test_any_mend_reopens_the_sign_off_and_outdates_the_export(api, book, supervisor, mend):
    export, client = request_export(book, "images"), api(supervisor)
    if "action" in mend:
        client.post(f"/api/books/{book.pk}/mend/", {**mend, "spreads": [at(book, 2).spread.pk]})
    else:
        client.patch(f"/api/books/{book.pk}/", mend)
    assert finish(supervisor, book).stage == "ready"
    export.refresh_from_db()
    assert is_out_of_date(export)


def test_a_person_settles_each_question_before_sign_off(api, book, supervisor, folder):
    def asked():
        return [
            question.doubt for question in finish(supervisor, book).questions.filter(kept_by=None)
        ]

    post_file(
        api(supervisor), f"/api/books/{book.pk}/insert/", folder / "4.jpg", after=8, name="x.jpg"
    )
    services.change_book(book, expected_pages=17)
    assert sorted(asked()) == ["count", "duplicate"]
    with pytest.raises(ConflictError, match="questions"):
        sign_off.approve(supervisor, book)
    mending.set_excluded(book, [book.spreads.get(name="x.jpg").pk], True)
    assert asked() == []
    save(supervisor, book, 1, layout="none")
    assert asked() == ["count"]
    questions.keep(supervisor, book.questions.get())
    sign_off.approve(supervisor, book)
    assert advance(book).stage == "approved"


def test_the_questions_on_the_screen_are_settled_at_once_and_no_others(api, book, supervisor):
    first, second, later = (book.questions.create(doubt="dark", key=key) for key in "abc")
    api(supervisor).post(f"/questions/{first.pk}/keep/", {"also": [second.pk]}, format="multipart")
    assert list(book.questions.filter(kept_by=None)) == [later]
