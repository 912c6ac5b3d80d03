import pytest

from books.errors import ConflictError
from pageimprover.errors import PageImproverError
from pageimprover_site.advance import advance
from review import audits, figures, outcomes, sign_off
from tests.helpers import accept_all, at, moved, save
from work.assignment import assign
from work.models import Item


@pytest.fixture
def reviewed(book, omar):
    assert accept_all(omar, book) == "ready"
    return book


def test_an_unfinished_book_is_neither_audited_nor_approved(book, supervisor):
    for attempt in (audits.start, sign_off.approve):
        with pytest.raises(ConflictError, match="1 spread waits for review"):
            attempt(supervisor, book)


def test_the_sample_is_of_unseen_sides_and_for_someone_else(reviewed, supervisor, omar, zara):
    audit = audits.start(supervisor, reviewed, 4)
    assert (audit.population, audit.sampled) == (10, 4)
    assert not audit.sides.filter(spread__position=2).exists()
    with pytest.raises(PageImproverError, match="cannot audit"):
        assign(supervisor, reviewed, "audit", {omar: None})
    save(omar, reviewed, audit.sides.first().spread.position)
    assert accept_all(omar, reviewed) == "audit"
    assert audits.current(reviewed.pk).checked == 0
    with pytest.raises(ConflictError, match="not finished"):
        sign_off.approve(supervisor, reviewed)
    assert accept_all(zara, reviewed) == "ready"
    estimate = audits.current(reviewed.pk).estimate
    assert 0.5 < estimate.low < estimate.rate == 1
    with pytest.raises(ConflictError, match="has been sampled"):
        audits.start(supervisor, reviewed)


def test_only_a_correction_over_80_px_is_a_miss(reviewed, supervisor, zara):
    audits.start(supervisor, reviewed)
    save(zara, reviewed, 1, crops={"left": moved("left", 13), "right": moved("right", 15)})
    accept_all(zara, reviewed)
    assert audits.current(reviewed.pk).estimate.rate == 0.9
    rows = {row.name: (row.audit_passed, row.audited) for row in figures.dashboard().operators}
    assert (rows["omar"], rows["zara"]) == ((9, 10), (0, 0))


def test_mending_an_approved_book_reopens_its_sign_off(reviewed, supervisor, omar):
    sign_off.approve(supervisor, reviewed)
    assert advance(reviewed).stage == "approved"
    save(omar, reviewed, 4, crops={"left": moved("left", 9)})
    assert advance(reviewed).stage == "ready"


@pytest.mark.parametrize(("every_side", "spreads"), [(False, 5), (True, 6)])
def test_sending_back_refills_the_review_queue(reviewed, supervisor, omar, every_side, spreads):
    sign_off.send_back(supervisor, reviewed, "Gutters are tight", every_side)
    waiting = Item.objects.unfinished()
    assert len(waiting) == spreads
    assert "Gutters are tight" in waiting[0].reasons["left"][0]
    assert accept_all(omar, reviewed) == "ready"


def test_an_auditors_flag_outlives_the_audit(reviewed, supervisor, zara):
    audits.start(supervisor, reviewed)
    outcomes.flag(zara, at(reviewed, 4).spread, "reshoot", "Blurred")
    sign_off.start_over(reviewed)
    assert list(Item.objects.unfinished().values_list("state", "note")) == [("reshoot", "Blurred")]
