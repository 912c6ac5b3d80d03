import uuid

import pytest

from harness.fabricate import CROPS
from pageimprover_site.advance import advance
from review import outcomes
from review.readiness import what_is_left
from tests.helpers import accept_all, at, moved, save
from work import leases


def post(client, book, position, action, **body):
    return client.post(f"/api/spreads/{at(book, position).spread.pk}/{action}/", body)


def test_only_looking_at_the_routed_side_settles_it(book, omar):
    save(omar, book, 2, crops={"right": moved("right", 9)})
    assert advance(book).stage == "review"
    after = save(omar, book, 2, crops={"left": CROPS["left"].corners})
    assert (after.edit.action, after.source("left")) == ("accept", "operator")
    assert after.crop("right").centre_x == 649
    assert advance(book).stage == "ready"


def test_a_stale_save_gets_409_and_overwrites_nothing(api, book, omar, zara):
    save(omar, book, 2, crops={"left": moved("left", 5)})
    response = post(api(zara), book, 2, "edits", revision=0, crops={"left": moved("left", 9)})
    assert response.status_code == 409
    assert "omar saved 2.jpg" in response.data["detail"]
    assert at(book, 2).crop("left").centre_x == 265


def test_sending_a_save_or_an_undo_twice_is_harmless(api, book, omar):
    edit = {"revision": 0, "crops": {"left": moved("left", 5)}}
    for action, body in [("edits", edit)] * 2 + [("restore", {"revision": 1, "to": 0})] * 2:
        assert post(api(omar), book, 2, action, **body).status_code == 200
    assert at(book, 2).revision == 2
    other = post(api(omar), book, 2, "edits", revision=0, crops={"left": moved("left", 6)})
    assert other.status_code == 409


@pytest.mark.parametrize(
    "body",
    [
        {"crops": {"left": [[0, 0]]}},
        {"crops": {"left": moved("left", 5000)}},
        {"crops": {"left": moved("left", 500)}},
        {"crops": {"page": moved("left", 0)}},
        {"crops": {}},
        {"layout": "single"},
    ],
)
def test_a_crop_that_makes_no_sense_is_refused(api, book, omar, body):
    assert post(api(omar), book, 2, "edits", revision=0, **body).status_code == 400
    assert at(book, 2).revision == 0


@pytest.mark.parametrize(("layout", "sides"), [("single", 1), ("foldout", 1), ("none", 0)])
def test_a_new_layout_settles_the_spread(book, omar, layout, sides):
    after = save(omar, book, 2, layout=layout, crops={"page": moved("left", 0)} if sides else {})
    assert (len(after.crops), advance(book).stage) == (sides, "ready")


def test_undo_reopens_the_side_for_its_author_and_keeps_the_history(api, book, omar, zara):
    save(omar, book, 2, crops={"left": moved("left", 5)})
    post(api(omar), book, 2, "restore", revision=1, to=0, tab=str(uuid.uuid4()))
    assert (at(book, 2).source("left"), advance(book).stage) == ("proposed", "review")
    assert leases.claim(zara, uuid.uuid4()) == []
    post(api(zara), book, 2, "restore", revision=2, to=1)
    history = api(zara).get(f"/api/spreads/{at(book, 2).spread.pk}/edits/").data
    assert [(edit["author"], edit["action"], edit["changed_sides"]) for edit in history] == [
        ("zara", "restore", ["left"]),
        ("omar", "restore", ["left"]),
        ("omar", "correct", ["left"]),
    ]
    assert (at(book, 2).crop("left").centre_x, advance(book).stage) == (265, "ready")


def test_a_spread_passed_up_goes_to_supervisors_alone(api, book, omar, zara, supervisor):
    assert post(api(omar), book, 2, "flag", state="escalated").status_code == 400
    post(api(omar), book, 2, "flag", state="escalated", note="Torn?")
    assert accept_all(zara, book) == "review"
    assert [item.note for item in leases.claim(supervisor, uuid.uuid4())] == ["Torn?"]
    save(supervisor, book, 2)
    assert advance(book).stage == "ready"


def test_a_reshoot_of_any_spread_holds_the_book_until_it_is_lifted(book, omar, supervisor):
    outcomes.flag(omar, at(book, 5).spread, "reshoot")
    assert accept_all(supervisor, book) == "review"
    assert what_is_left(book) == ["1 spread waits for a reshoot."]
    outcomes.unflag(supervisor, at(book, 5).spread)
    assert accept_all(omar, book) == "ready"
