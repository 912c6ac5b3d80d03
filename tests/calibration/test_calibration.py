import pytest

from books import pictures
from books.folders import add_folder
from calibration.models import Calibration
from geometry.in_force import in_force
from pageimprover.calibrating import adaptation
from pageimprover_site.advance import advance
from pageimprover_site.overview import problems_of
from pageimprover_site.processing import work_off
from review import outcomes, routing
from tests.helpers import accept_all, at, save
from work.models import Item


@pytest.fixture
def book(db, folder, monkeypatch):
    monkeypatch.setattr(adaptation, "STEPS", 5)
    (folder / "6.jpg").write_bytes(b"")
    return work_off(add_folder("Diwan", {p.name: p for p in folder.iterdir()}, [], "ltr"))


def positions(book, kind):
    return set(Item.objects.of(book, kind).values_list("spread__position", flat=True))


def test_an_unreadable_photograph_is_listed_and_the_rest_goes_on(book):
    assert book.stage == "calibrating"
    assert [(problem.name, "empty" in problem.cause) for problem in problems_of(book)] == [
        ("6.jpg", True)
    ]
    assert len(positions(book, "calibration") - {1, 6}) == 5


def test_calibration_decodes_no_master_and_never_routes_a_pick(book, supervisor, monkeypatch):
    monkeypatch.delattr(pictures, "make_working_copy")
    monkeypatch.setattr(routing, "reasons_to_review", lambda *arguments: ["Doubtful."])
    assert accept_all(supervisor, book) == "adapting"
    assert work_off(book).stage == "review"
    assert positions(book, "review") == set(range(1, 11)) - {6} - positions(book, "calibration")
    assert {each.source(side) for each in in_force(book.spreads.all()) for side in each.unseen} == {
        "calibrated"
    }


def test_only_a_changed_pick_recalibrates_and_peoples_crops_stay(book, supervisor):
    picks = positions(book, "calibration")
    other = max(set(range(1, 11)) - picks - {6})
    drawn = save(supervisor, book, other).drawn
    accept_all(supervisor, book)
    work_off(book)
    first = Calibration.objects.get().key
    save(supervisor, book, min(picks))
    assert advance(book).stage != "adapting"
    save(
        supervisor, book, min(picks), crops={"left": at(book, min(picks)).crop("left").corners + 9}
    )
    assert advance(book).stage == "adapting"
    work_off(book)
    assert Calibration.objects.get().key != first
    assert at(book, other).drawn == drawn


def test_a_pick_that_needs_a_reshoot_does_not_hold_up_learning(book, supervisor):
    outcomes.flag(supervisor, at(book, min(positions(book, "calibration"))).spread, "reshoot")
    assert accept_all(supervisor, book) == "adapting"
    assert work_off(book).stage == "review"
