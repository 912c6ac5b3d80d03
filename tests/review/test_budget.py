from harness import fabricate
from pageimprover_site.advance import advance
from review import audits, budget
from tests.helpers import moved, save
from work.models import Item


def test_books_in_review_follow_the_budget_and_finished_ones_stay(api, supervisor):
    waiting, finished = fabricate.book("Waiting", 10, [1, 2, 3]), fabricate.book("Finished", 10)
    for percent, sides in ((10, 2), (50, 10), (None, 6)):
        assert (
            api(supervisor).put("/api/budget/", {"percent": percent}).json()["percent"] == percent
        )
        assert sum(item.side_count for item in Item.objects.of(waiting, "review")) == sides
    assert not Item.objects.of(finished, "review").exists()


def test_audits_show_what_each_budget_would_have_caught(supervisor):
    book = fabricate.book("Diwan", 10)
    audit = audits.start(supervisor, book, 20)
    worst = audit.sides.order_by("rank")[2]
    save(
        supervisor, advance(book), worst.spread.position, crops={worst.side: moved(worst.side, 30)}
    )
    for side in {"left", "right"} - {worst.side}:
        save(supervisor, book, worst.spread.position, crops={side: moved(side, 0)})
    found = budget.describe()
    assert (found.audited_sides, found.misses) == (2, 1)
    assert {each.percent: each.misses_caught for each in found.catches} == {
        2: 0,
        5: 0,
        10: 0,
        15: 1,
        20: 1,
        30: 1,
        50: 1,
    }
