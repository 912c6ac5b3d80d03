import uuid
from datetime import date, timedelta

import pytest
from django.utils import timezone

from accounts.services import change_person
from harness import fabricate
from pageimprover.errors import PageImproverError
from review.routing import route
from work import leases
from work.assignment import assign
from work.models import Item
from work.selectors import visible_books, waiting_for, why_idle

TAB, OTHER_TAB = uuid.uuid4(), uuid.uuid4()


@pytest.fixture
def book(collection):
    return fabricate.book("Diwan", 10, range(1, 11), collection=collection)


def claim(user, count=10, tab=TAB, **options):
    return [item.spread.position for item in leases.claim(user, tab, count, **options)]


def test_an_even_split_gives_each_person_one_run(book, supervisor, omar, zara):
    assign(supervisor, book, "review", {omar: None, zara: None})
    assert (claim(zara), claim(omar)) == ([6, 7, 8, 9, 10], [1, 2, 3, 4, 5])


def test_what_no_share_covers_is_in_the_pool(book, supervisor, omar, zara):
    assign(supervisor, book, "review", {omar: 30})
    assert [(row.own_sides, row.pool_sides) for row in waiting_for(omar)] == [(6, 14)]
    assert claim(zara) == [4, 5, 6, 7, 8, 9, 10]


@pytest.mark.parametrize("percents", [(60, 60), (100, None), (0, None), (float("nan"), 5)])
def test_impossible_shares_are_refused(book, supervisor, omar, zara, percents):
    with pytest.raises(PageImproverError):
        assign(supervisor, book, "review", dict(zip((omar, zara), percents, strict=True)))


def test_an_assignment_covers_sides_routed_later(book, supervisor, omar, zara):
    Item.objects.all().delete()
    assign(supervisor, book, "review", {omar: None})
    route(book, book.spreads.all())
    assert (claim(zara), len(claim(omar))) == ([], 10)


def test_reassignment_moves_the_work_and_the_sight_of_the_book(book, supervisor, zara):
    outsider = fabricate.person("outsider")
    assign(supervisor, book, "review", {outsider: None})
    held = [item.pk for item in leases.claim(outsider, TAB, 2)]
    assert list(visible_books(outsider)) == [book]
    assign(supervisor, book, "review", {zara: None})
    assert not visible_books(outsider)
    assert leases.renew(outsider, TAB, held) == []
    assert len(claim(zara)) == 10


def test_a_leavers_work_returns_to_the_pool(book, supervisor, omar, zara):
    assign(supervisor, book, "review", {omar: None})
    change_person(supervisor, omar, is_active=False)
    assert len(claim(zara)) == 10


def test_order_is_priority_then_own_work_then_due_date(supervisor, omar, collection):
    terms = {
        "plain": ({}, 0, None),
        "due": ({}, 0, date(2030, 1, 1)),
        "own": ({omar: None}, 0, None),
        "urgent": ({}, 2, None),
    }
    for title, assignment in terms.items():
        made = fabricate.book(title, 2, [1, 2], collection=collection)
        assign(supervisor, made, "review", *assignment)
    expected = ["urgent", "own", "due", "plain"]
    assert [row.queue.book.title for row in waiting_for(omar)] == expected
    served = [item.spread.book.title for item in leases.claim(omar, TAB, 8)]
    assert served[::2] == served[1::2] == expected


def test_a_book_is_finished_before_another_is_begun(book, supervisor, omar, collection):
    urgent = fabricate.book("Urgent", 1, [1], collection=collection)
    assign(supervisor, urgent, "review", {}, priority=2)
    assert leases.claim(omar, TAB, stay_in=book.pk)[0].spread.book == book


def test_a_lease_excludes_others_until_it_is_released_or_expires(book, omar, zara):
    first, second = leases.claim(omar, TAB, 2)
    assert claim(zara, 1) == [3]
    assert claim(omar, 1, OTHER_TAB) == [4]
    leases.release(omar, TAB, [second.pk])
    assert claim(zara, 1, OTHER_TAB) == [2]
    Item.objects.filter(pk=first.pk).update(lease_until=timezone.now() - timedelta(seconds=1))
    assert claim(zara, 1) == [1]
    assert leases.renew(omar, TAB, [first.pk]) == []


def test_a_skipped_spread_comes_last(book, omar):
    leases.skip(omar, *leases.claim(omar, TAB))
    assert claim(omar) == [2, 3, 4, 5, 6, 7, 8, 9, 10, 1]


def test_work_held_by_others_is_never_called_done(book, omar, zara):
    claim(omar)
    assert claim(zara) == []
    assert "other people have open: 10" in " ".join(why_idle(zara, None).sentences)
    Item.objects.update(state="done")
    assert why_idle(zara, None).sentences == ["All done."]
