import uuid

import pytest

from pageimprover_site.advance import advance
from tests.helpers import at, moved, save
from work import leases


@pytest.fixture
def batch(api, omar, book):
    """Previews a nudge of the third spread's left side, and gives the call that applies it."""

    def preview(**change):
        path = f"/api/spreads/{at(book, 3).spread.pk}/batch/"
        nudge = {"corners": moved("left", 10), "start": moved("left", 0)}
        body = {"revision": 0, "side": "left", "scope": "book", **nudge, **change}
        body = {key: value for key, value in body.items() if value is not None}
        plan = api(omar).post(path, body).data
        return plan, lambda: api(omar).post(path, {**body, "fingerprint": plan["fingerprint"]})

    return preview


def centres(book, side="left"):
    return [round(at(book, position).crop(side).centre_x) for position in range(1, 7)]


def test_a_preview_changes_nothing_and_the_following_spreads_then_move(book, batch):
    plan, apply = batch(scope="following", facing_too=True)
    assert (len(plan["pages"]), centres(book)) == (8, [260] * 6)
    apply()
    assert centres(book) == [260, 260, 270, 270, 270, 270]
    assert centres(book, "right") == [640, 640, 630, 630, 630, 630]


def test_a_selection_takes_the_very_crop(book, batch):
    batch(scope="selection", selection=[at(book, 6).spread.pk], start=None)[1]()
    assert centres(book) == [260, 260, 270, 260, 260, 270]


@pytest.mark.parametrize(("overwrite", "centre"), [(False, 230), (True, 240)])
def test_a_persons_crop_is_replaced_only_on_request(book, batch, zara, overwrite, centre):
    save(zara, book, 5, crops={"left": moved("left", -30)})
    plan, apply = batch(overwrite=overwrite)
    apply()
    assert (plan["peoples_sides"], centres(book)[4]) == (1, centre)


def test_a_spread_that_someone_has_open_is_left_alone(book, batch, zara):
    leases.claim(zara, uuid.uuid4())
    batch()[1]()
    assert centres(book) == [270, 260, 270, 270, 270, 270]


def test_a_routed_side_still_needs_a_look(book, batch):
    batch()[1]()
    assert advance(book).stage == "review"


def test_an_edit_after_the_preview_stops_it(book, batch, zara):
    apply = batch(overwrite=True)[1]
    save(zara, book, 5)
    assert apply().status_code == 409


def test_one_undo_restores_all_but_later_edits(api, book, batch, omar, zara):
    path = f"/api/batches/{batch()[1]().data['id']}/undo/"
    save(zara, book, 5)
    assert api(zara).post(path).status_code == 403
    assert api(omar).post(path).data == {"edited_since": 1}
    assert centres(book) == [260, 260, 260, 260, 270, 260]
    assert at(book, 1).source("left") == "proposed"
