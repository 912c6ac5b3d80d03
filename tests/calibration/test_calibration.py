import uuid

import cv2
import pytest

from books import pictures
from books.folders import add_folder
from books.services import change_book
from calibration import lessons
from calibration.models import Calibration
from geometry.in_force import in_force
from pageimprover.calibrating import adaptation
from pageimprover.crops import UNIT_SQUARE, passes
from pageimprover.predictions import Prediction
from pageimprover_site.advance import advance
from pageimprover_site.overview import problems_of
from pageimprover_site.processing import work_off
from review import budget, mending, outcomes
from tests.helpers import accept_all, at, save
from work import leases
from work.models import Item


@pytest.fixture
def book(db, folder, monkeypatch):
    monkeypatch.setattr(adaptation, "STEPS", 5)
    monkeypatch.setattr(adaptation, "TRIAL_STEPS", 4)
    monkeypatch.setattr(adaptation, "VIEWS", 20)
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
    budget.set_percent(supervisor, 100)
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


def finish_calibrating(book, user, crops_of=lambda cropped: None):
    for position in sorted(positions(book, "calibration")):
        save(user, book, position, crops=crops_of(at(book, position)))
    return work_off(book)


def inset(cropped, share=0.92):
    return {
        side: crop.from_unit((UNIT_SQUARE - 0.5) * share + 0.5)
        for side, crop in cropped.crops.items()
    }


def test_a_pick_that_contradicts_the_others_is_pointed_out_once(book, supervisor):
    odd = min(positions(book, "calibration"))
    finish_calibrating(
        book, supervisor, lambda each: inset(each, 0.75) if each.spread.position == odd else None
    )
    assert "other picks" in str(Item.objects.of(book, "review").get(spread__position=odd).reasons)
    for each in in_force(book.spreads.all()):
        for side in each.unseen:
            assert passes(Prediction.from_json(each.proposal.proposed).crops[side], each.crop(side))
    assert accept_all(supervisor, book) == "ready"


def test_corrections_teach_again_but_move_nothing_held_or_finished(
    book, supervisor, omar, monkeypatch
):
    monkeypatch.setattr(lessons, "CORRECTIONS_A_ROUND", 1)
    budget.set_percent(supervisor, 100)
    finish_calibrating(book, supervisor)
    first, held, free = sorted(positions(book, "review") - {1})
    Item.objects.filter(spread__position=held).update(**leases.lease_for(omar, uuid.uuid4()))
    before = {n: at(book, n).proposal.calibrated for n in (held, free)}
    save(supervisor, book, first, crops=inset(at(book, first)))
    assert work_off(book).calibration.rounds == 1
    assert at(book, held).proposal.calibrated == before[held]
    assert at(book, free).proposal.calibrated != before[free]

    Item.objects.update(state="done")
    assert advance(book).stage == "ready"
    save(supervisor, book, held, crops=inset(at(book, held)))
    assert (advance(book).stage, Calibration.objects.get().rounds) == ("ready", 1)


def test_a_later_book_starts_from_its_rig(book, supervisor, collection, folder):
    collection.rig_picks = 1
    collection.save()
    change_book(book, collection=collection)
    finish_calibrating(book, supervisor, inset)
    later = work_off(
        add_folder("Later", {p.name: p for p in folder.iterdir()}, [], "ltr", collection)
    )
    assert len(positions(later, "calibration")) == 1
    finish_calibrating(later, supervisor)
    for each in in_force(later.spreads.filter(position__gt=2)):
        assert passes(at(book, each.spread.position).crop("left"), each.crop("left"))


def test_a_sideways_book_is_offered_the_turn(db, folder, supervisor):
    for path in folder.iterdir():
        cv2.imwrite(path, cv2.rotate(cv2.imread(path), cv2.ROTATE_90_CLOCKWISE))
    book = work_off(
        add_folder("Sideways", {f"{n}.jpg": folder / f"{n}.jpg" for n in (3, 4, 5)}, [], "ltr")
    )
    question = book.questions.get(doubt="sideways")
    mending.turn(supervisor, book, 3, question.to_turn)
    assert work_off(book).stage == "calibrating"
    assert [each.layout for each in in_force(book.spreads.all())] == ["spread"] * 3
    assert not book.questions.filter(doubt="sideways").exists()
