"""The order of a book's photographs."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from books import changes
from books.models import Book, Direction, Spread
from pageimprover.errors import PageImproverError
from pageimprover.folders import page_name
from pageimprover.ordering import natural_key

TIMED_SHARE = 0.8


def place_newcomers(book: Book) -> None:
    """Each follows the photograph whose name comes before its own, wherever that has been put."""
    spreads, anchor = list(book.spreads.all()), None
    following: dict[Spread | None, list[Spread]] = defaultdict(list)
    for spread in _by_name(spreads):
        if spread.placed:
            anchor = spread
        else:
            following[anchor].append(spread)
    runs = ([spread, *following[spread]] for spread in spreads if spread.placed)
    _renumber(book, [*following[None], *itertools.chain(*runs)])
    book.spreads.filter(placed=False).update(placed=True)


def split_into_pages(spread: Spread, count: int) -> None:
    """Give each page of a TIFF or PDF a spread, in the file's own place."""
    later = Spread.objects.filter(book=spread.book_id, position__gt=spread.position)
    later.update(position=F("position") + count - 1)
    shared = ("book_id", "master_id", "turn", "placed", "excluded", "recheck")
    Spread.objects.bulk_create(
        Spread(
            name=page_name(spread.name, frame),
            frame=frame,
            position=spread.position + frame - 1,
            **{field: getattr(spread, field) for field in shared},
        )
        for frame in range(2, count + 1)
    )
    Spread.objects.filter(pk=spread.pk).update(name=page_name(spread.name, 1), frame=1)
    Book.with_bin.filter(pk=spread.book_id).update(spread_count=F("spread_count") + count - 1)


@transaction.atomic
def move(book: Book, spreads: Collection[int], after: int) -> None:
    """Put these spreads after the one now at position `after`, or first for nought."""
    everything, ids = _lock(book), set(spreads)
    staying = [spread for spread in everything if spread.pk not in ids]
    index = sum(spread.position <= after for spread in staying)
    moving = [spread for spread in everything if spread.pk in ids]
    _renumber(book, [*staying[:index], *moving, *staying[index:]])
    book.spreads.filter(pk__in=ids).update(placed=True)
    changes.mark_mended(book.pk)


@transaction.atomic
def sort(book: Book, by: str) -> None:
    spreads = _by_name(_lock(book))
    if by == "time":
        if not any(spread.captured_at for spread in spreads):
            raise PageImproverError(_("These photographs do not say when they were taken."))
        # One without a time stays behind the one whose name comes before it.
        stated: list[str] = [spread.captured_at for spread in spreads]
        times = list(itertools.accumulate(stated, _or_earlier))
        spreads = [s for _time, s in sorted(zip(times, spreads, strict=True), key=lambda p: p[0])]
    _choose(book, spreads[::-1] if by == "reverse" else spreads)


@transaction.atomic
def interleave(book: Book, left: str, right: str) -> None:
    """Alternate the folders of two cameras, starting with the page that is read first."""
    spreads = _lock(book)
    lefts, rights = (_by_name(_in_folder(spreads, folder)) for folder in (left, right))
    if left == right or not lefts or not rights:
        raise PageImproverError(_("Name two of the book's folders: %s.") % ", ".join(folders(book)))
    if len(lefts) != len(rights):
        raise PageImproverError(
            _("The folders hold %d and %d photographs. Exclude the spare ones, so they pair up.")
            % (len(lefts), len(rights))
        )
    is_ltr = Book.objects.get(pk=book.pk).direction == Direction.LTR
    pairs = zip(*((lefts, rights) if is_ltr else (rights, lefts)), strict=True)
    paired, slots = itertools.chain(*pairs), {*lefts, *rights}
    _choose(book, [next(paired) if s in slots else s for s in spreads], [left, right])


def swap_cameras(book: Book) -> None:
    """After a change of direction, the other camera's page comes first."""
    spreads = list(book.spreads.all())
    for pair in zip(*(_in_folder(spreads, folder) for folder in book.cameras), strict=False):
        one, other = pair
        spreads[one.position - 1], spreads[other.position - 1] = other, one
    _renumber(book, spreads)


def folders(book: Book) -> list[str]:
    names = book.spreads.values_list("name", flat=True)
    return sorted({_folder(name) for name in names} - {"."}, key=natural_key)


def times_disagree(spreads: Sequence[Spread]) -> bool:
    """Reshoots are left out, since they are taken later by their nature."""
    firsts = [spread for spread in spreads if not spread.recheck]
    times = [spread.captured_at[:14] for spread in firsts if spread.captured_at]
    return len(times) >= TIMED_SHARE * len(firsts) and times != sorted(times)


def _lock(book: Book) -> list[Spread]:
    return list(changes.lock(book.pk).spreads.all())


def _by_name(spreads: Sequence[Spread]) -> list[Spread]:
    return sorted(spreads, key=lambda spread: natural_key(spread.name))


def _or_earlier(earlier: str, time: str) -> str:
    return time or earlier


def _folder(name: str) -> str:
    return str(PurePosixPath(name).parent)


def _in_folder(spreads: Sequence[Spread], folder: str) -> list[Spread]:
    return [spread for spread in spreads if _folder(spread.name) == folder and not spread.excluded]


def _choose(book: Book, spreads: list[Spread], cameras: Sequence[str] = ()) -> None:
    _renumber(book, spreads)
    book.spreads.update(placed=True)
    Book.objects.filter(pk=book.pk).update(order_chosen=True, cameras=list(cameras))
    changes.mark_mended(book.pk)


def _renumber(book: Book, spreads: list[Spread]) -> None:
    moved = []
    for position, spread in enumerate(spreads, 1):
        if spread.position != position:
            spread.position = position
            moved.append(spread)
    Spread.objects.bulk_update(moved, ["position"], batch_size=200)
    Book.objects.filter(pk=book.pk).update(spread_count=len(spreads))
