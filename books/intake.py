"""Takes photographs into a book. An upload is its book, its name and its checksum, so repeating
one is harmless."""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Literal

from django.db import transaction
from django.utils.translation import gettext as _

from books import changes, masters, order
from books.errors import ConflictError
from books.models import Book, Master, Spread, Upload
from books.receiving import Received, receive
from pageimprover import limits, zips
from pageimprover.errors import PageImproverError
from pageimprover.folders import printable, sort_out
from pageimprover.photographs import looks_like_photograph

MOST_PASSED_OVER, MOST_REFUSALS = 200, 10


@dataclass(frozen=True)
class Receipt:
    name: str
    status: Literal["stored", "known", "replaced", "passed_over"]
    sha256: str = ""
    spread: int | None = None


def check_count(count: int) -> None:
    if count > limits.MOST_SPREADS:
        raise PageImproverError(_("A book can hold at most %d photographs.") % limits.MOST_SPREADS)


def take(book: Book, files: Iterable[Received]) -> list[Receipt]:
    """Photographs, or ZIPs of them. One that is refused does not stop the others."""
    receipts: list[Receipt] = []
    refusals: list[tuple[str, PageImproverError]] = []
    for file in files:
        with file:
            try:
                is_zip = file.label.lower().endswith(".zip")
                receipts += _take_zip(book, file, refusals) if is_zip else [_take_one(book, file)]
            except PageImproverError as error:
                refusals.append((file.label, error))
    _note_passed_over(book, [each.name for each in receipts if each.status == "passed_over"])
    if refusals:
        causes = [f"{printable(name)[:200]}: {error}" for name, error in refusals[:MOST_REFUSALS]]
        counts = _("Files refused: %d. Files taken: %d.") % (len(refusals), len(receipts))
        several = len(refusals) + len(receipts) > 1
        raise type(refusals[0][1])(" ".join([counts, *causes] if several else causes))
    return receipts


def add_photograph(book: Book, name: str, content: IO[bytes]) -> Receipt:
    return take(book, [receive(name, content)])[0]


@transaction.atomic
def attach(book: Book, name: str, master: Master) -> Receipt:
    """A file sent under the name of an unreadable one takes its place."""
    book, name = changes.lock(book.pk), tidy_name(name)
    known, unreadable = _earlier_under(book, name, master.pk)
    master = masters.register(master)
    if known:
        return Receipt(name, "known", master.pk, known.spread_id)
    if spread := unreadable:
        spread.master, spread.error = master, ""
        spread.save()
    else:
        spread = append_spread(book, name, master)
    book.uploads.create(name=name, master=master, spread=spread)
    changes.start_again(book, receiving=book.receiving or not unreadable)
    return Receipt(name, "replaced" if unreadable else "stored", master.pk, spread.pk)


def append_spread(book: Book, name: str, master: Master) -> Spread:
    """Call this with the book locked."""
    check_count(book.spread_count + 1)
    book.spread_count += 1
    Book.objects.filter(pk=book.pk).update(spread_count=book.spread_count)
    return book.spreads.create(name=name, position=book.spread_count, master=master, turn=book.turn)


@transaction.atomic
def finish(book: Book, passed_over: Sequence[str] = ()) -> None:
    """Say that all the photographs are here, which gives the new ones their places."""
    book = changes.lock(book.pk)
    if not book.spread_count:
        raise PageImproverError(_("Add at least one photograph first."))
    twinned = sort_out(book.spreads.values_list("name", flat=True)).passed_over
    raw_twins = book.spreads.filter(placed=False, name__in=twinned)
    _note_passed_over(book, [*passed_over, *raw_twins.values_list("name", flat=True)])
    book.jobs.filter(subject__in=raw_twins.values("pk")).delete()
    raw_twins.delete()
    order.place_newcomers(book)
    Book.objects.filter(pk=book.pk).update(receiving=False)
    changes.mark_changed(book.pk)


def tidy_name(name: str) -> str:
    """A name only labels and orders a photograph. It never becomes a path."""
    name = printable(name).removeprefix("./")
    if not name.strip("/. ") or len(name) > limits.LONGEST_NAME or "\0" in name:
        raise PageImproverError(
            _("A file name must have 1 to %d characters.") % limits.LONGEST_NAME
        )
    if zips.climbs_out(name):
        raise PageImproverError(_("A file name must be a path inside the book's folder."))
    return name


def _take_one(book: Book, file: Received) -> Receipt:
    name = tidy_name(file.label)
    if not sort_out([name], lambda _name: looks_like_photograph(file.path)).photographs:
        return Receipt(name, "passed_over")
    # Refusing now keeps an unwanted file out of the storage.
    _earlier_under(book, name, file.sha256)
    return attach(book, name, masters.store(file))


def _take_zip(
    book: Book, bundle: Received, refusals: list[tuple[str, PageImproverError]]
) -> Iterator[Receipt]:
    with zips.opened(bundle.path) as (archive, entries):
        listing = sort_out({name for name, _entry in entries})
        if not listing.photographs:
            raise PageImproverError(_("It holds no photographs."))
        check_count(len(listing.photographs))
        yield from (Receipt(printable(name), "passed_over") for name in listing.passed_over)
        wanted = set(listing.photographs)
        for name, entry in entries:
            try:
                if name in wanted:
                    with _unzipped(archive, name, entry) as file:
                        yield _take_one(book, file)
            except PageImproverError as error:
                refusals.append((name, error))


def _unzipped(archive: zipfile.ZipFile, name: str, entry: zipfile.ZipInfo) -> Received:
    try:
        with archive.open(entry) as stream:
            return receive(name, stream)
    except zips.DAMAGE as error:
        raise PageImproverError(_("It is damaged inside the ZIP: %s.") % error) from error


def _earlier_under(book: Book, name: str, sha256: str) -> tuple[Upload | None, Spread | None]:
    """This very upload if it came before, or else the unreadable spread that it would replace."""
    earlier = list(book.uploads.filter(name=name).select_related("spread"))
    if known := next((upload for upload in earlier if upload.master_id == sha256), None):
        return known, None
    spreads = [upload.spread for upload in earlier if upload.spread]
    if spreads and (not spreads[-1].error or spreads[-1].frame or spreads[-1].width):
        raise ConflictError(
            _("The book has another photograph of this name. Rename this one, or use Replace.")
        )
    return None, spreads[-1] if spreads else None


def _note_passed_over(book: Book, names: Sequence[str]) -> None:
    if names:
        with transaction.atomic():
            noted = dict.fromkeys([*changes.lock(book.pk).passed_over, *map(printable, names)])
            Book.objects.filter(pk=book.pk).update(passed_over=list(noted)[:MOST_PASSED_OVER])
