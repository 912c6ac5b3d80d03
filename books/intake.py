"""Takes photographs into a book. An upload is its book, its name and its checksum, so repeating
one is harmless."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import IO

from django.db import transaction
from django.utils.translation import gettext as _

from books import changes, masters, order
from books.attaching import Earlier, Receipt, attach, check_count
from books.models import Book
from books.receiving import Received, check_byte_count, receive
from pageimprover import limits, zips
from pageimprover.errors import PageImproverError
from pageimprover.folders import printable, sort_out
from pageimprover.parallel import map_in_order
from pageimprover.photographs import looks_like_photograph

MOST_PASSED_OVER, MOST_REFUSALS = 200, 10
GROUP_FILES, GROUP_BYTES = 32, 2**27


def take(book: Book, files: Iterable[Received]) -> list[Receipt]:
    """Photographs, or ZIPs of them. One that is refused does not stop the others."""
    return _Delivery(book).take(files)


def add_photograph(book: Book, name: str, content: IO[bytes]) -> Receipt:
    return take(book, [receive(name, content)])[0]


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


class _Delivery:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.receipts: list[Receipt] = []
        self.refusals: list[tuple[str, PageImproverError]] = []
        self.group: dict[str, Received] = {}

    def take(self, files: Iterable[Received]) -> list[Receipt]:
        try:
            for file in files:
                if file.label.lower().endswith(".zip"):
                    with file, self._refusing(file.label):
                        self._unzip(file)
                else:
                    self._add(file)
            self._store_group()
        finally:
            for file in self.group.values():
                file.close()
        _note_passed_over(self.book, [r.name for r in self.receipts if r.status == "passed_over"])
        if self.refusals:
            raise self._one_refusal()
        return self.receipts

    @contextmanager
    def _refusing(self, name: str) -> Iterator[None]:
        try:
            yield
        except PageImproverError as error:
            self.refusals.append((printable(name)[:200], error))

    def _one_refusal(self) -> PageImproverError:
        causes = [f"{name}: {error}" for name, error in self.refusals[:MOST_REFUSALS]]
        counts = len(self.refusals), len(self.receipts)
        lead = [_("Files refused: %d. Files taken: %d.") % counts] if sum(counts) > 1 else []
        return type(self.refusals[0][1])(" ".join([*lead, *causes]))

    def _unzip(self, bundle: Received) -> None:
        with zips.opened(bundle.path) as (archive, entries):
            listing = sort_out({name for name, _entry in entries})
            if not listing.photographs:
                raise PageImproverError(_("It holds no photographs."))
            check_count(len(listing.photographs))
            self.receipts += (Receipt(name, "passed_over") for name in listing.passed_over)
            wanted = set(listing.photographs)
            for name, entry in entries:
                if name in wanted:
                    with self._refusing(name), zips.reading(archive, entry) as stream:
                        self._add(receive(name, stream))

    def _add(self, file: Received) -> None:
        with self._refusing(file.label), ExitStack() as unwanted:
            unwanted.enter_context(file)
            name = tidy_name(file.label)
            check_byte_count(name, file.byte_count)
            if not sort_out([name], lambda _name: looks_like_photograph(file.path)).photographs:
                self.receipts.append(Receipt(name, "passed_over"))
                return
            held = sum(each.byte_count for each in self.group.values())
            if name in self.group or len(self.group) >= GROUP_FILES or held >= GROUP_BYTES:
                self._store_group()
            self.group[name] = file
            unwanted.pop_all()

    def _store_group(self) -> None:
        earlier, wanted = Earlier(self.book, self.group), {}
        for name, file in self.group.items():
            # Refusing now keeps an unwanted file out of the storage.
            with self._refusing(name):
                earlier.find(name, file.sha256)
                wanted[name] = file
        if wanted:
            stored = dict(zip(wanted, map_in_order(masters.store, wanted.values()), strict=True))
            with self._refusing(", ".join(stored)):
                self.receipts += attach(self.book, stored)
        while self.group:
            self.group.popitem()[1].close()


def _note_passed_over(book: Book, names: Sequence[str]) -> None:
    if names:
        with transaction.atomic():
            noted = dict.fromkeys([*changes.lock(book.pk).passed_over, *map(printable, names)])
            Book.objects.filter(pk=book.pk).update(passed_over=list(noted)[:MOST_PASSED_OVER])
