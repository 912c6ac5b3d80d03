import json
import uuid

import numpy as np
import pytest
from django.core.exceptions import PermissionDenied

from books import services as books
from books.errors import ConflictError
from harness import typeset
from pageimprover_site.processing import work_off
from review import mending
from tests.helpers import at, exported, members, picture, save
from work import leases


@pytest.fixture
def book(collection):
    shots = [
        [typeset.stamped(typeset.page(1)), typeset.page(2)],
        [typeset.page(3), typeset.page(4)],
    ]
    return work_off(typeset.book_of(shots, collection=collection, reads_text=False))


def redness(book, **request):
    pages = members(exported(book, unreviewed=True, **request)).values()
    return sum(typeset.redness(np.asarray(picture(page))[..., ::-1]) for page in pages)


def decide(client, book, **decisions):
    path = f"/api/spreads/{book.spreads.first().pk}/marks/"
    sheet = client.get(path).json()
    return client.post(
        path, {"picture": sheet["picture"], "revision": len(sheet["history"]), **decisions}
    )


def test_only_a_supervisor_turns_it_on_and_only_accepted_marks_go(
    api, book, omar, supervisor, collection
):
    stamp = redness(book)
    assert not book.spreads.filter(marks__isnull=False).exists()
    with pytest.raises(PermissionDenied):
        books.create_book(omar, "Own", "ltr", collection=collection, retouch=True)
    assert work_off(books.change_book(book, retouch=True)).stage == "retouch"
    with pytest.raises(ConflictError, match="1 spread waits for retouching"):
        exported(book)
    assert redness(book) == stamp
    assert leases.claim(omar, uuid.uuid4()) == []
    assert [item.spread.position for item in leases.claim(omar, uuid.uuid4(), retouch=True)] == [1]

    decide(api(omar), book, accepted=[])
    assert (work_off(book).stage, redness(book)) == ("ready", stamp)
    decide(api(omar), book, accepted=[0])
    assert redness(book) < stamp / 5
    assert redness(book, settings={"retouched": False}) == stamp
    stale = decide(api(supervisor), book, revision=1, accepted=[])
    assert stale.status_code == 409

    bag = members(exported(book, "bagit"))
    page = json.loads(bag["Atlas/data/provenance.json"])["pages"][0]
    assert (f"Atlas/data/masks/{page['mask']}" in bag, page["mask_by"]) == (True, "omar")
    labelled = members(exported(book, "masks"))
    untouched, labels = (
        np.asarray(picture(labelled[name])) for name in ("0001.png", "0001.label.png")
    )
    assert typeset.redness(untouched[labels == 255][None, :, ::-1]) > 0.8 * stamp
    assert len(labelled) == 4


def test_a_mask_stays_in_place_when_the_crop_changes_or_the_photograph_turns(api, book, supervisor):
    stamp = redness(book)
    work_off(books.change_book(book, retouch=True))
    decide(
        api(supervisor),
        book,
        accepted=[0],
        strokes=[{"brush": "keep", "radius": 20, "points": [[5, 9]]}],
    )
    for position in (1, 2):
        save(supervisor, book, position)
    save(
        supervisor, book, 1, crops={"left": at(book, 1).crop("left").corners - np.array([-23, 17])}
    )
    assert redness(book) < stamp / 5
    mending.turn(supervisor, book, 2)
    work_off(book)
    assert redness(book) < stamp / 5
    sheet = api(supervisor).get(f"/api/spreads/{book.spreads.first().pk}/marks/").json()
    assert sheet["history"][0]["strokes"][0]["points"] == [[1054, 750]]


def test_a_stamp_in_the_prints_own_ink_goes_only_when_a_person_takes_it_whole(api, supervisor):
    plain = typeset.page(1)
    black = typeset.stamped(plain).min(axis=2, keepdims=True).repeat(3, axis=2)
    book = typeset.book_of([[black, typeset.page(2)]], reads_text=False, retouch=True)
    work_off(book)

    def dark_after(**decisions):
        decide(api(supervisor), book, accepted=[0], **decisions)
        page = picture(members(exported(book, unreviewed=True))["0001.jpg"])
        return np.asarray(page.convert("L"))[:650] < 150

    guarded, whole, printed = dark_after(), dark_after(whole=[0]), plain[:650, :, 1] < 100
    assert guarded[printed].mean() > 0.99
    assert whole[450:550].sum() < guarded[450:550].sum() / 2
    assert whole[printed].mean() > 0.9
