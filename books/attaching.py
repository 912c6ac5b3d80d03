"""Gives stored files their spreads, many to a transaction."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from books import changes, masters
from books.errors import ConflictError
from books.models import Book, Master, Spread, Upload
from pageimprover.errors import PageImproverError
from pageimprover.limits import MOST_SPREADS

# Files that come this fast are using the whole machine, so proposing waits for a lull or the end.
RUSH_A_FILE = timedelta(milliseconds=100)

# SQLite makes a rival writer sleep and try again, which is far slower than waiting here.
_taking_turns = threading.Lock()


@dataclass(frozen=True)
class Receipt:
    name: str
    status: Literal["stored", "known", "replaced", "passed_over"]
    sha256: str = ""
    spread: int | None = None


class Earlier:
    """What a book has already been given under some names."""

    def __init__(self, book: Book, names: Iterable[str]) -> None:
        self.uploads = defaultdict(list)
        for upload in book.uploads.filter(name__in=list(names)).select_related("spread"):
            self.uploads[upload.name].append(upload)

    def find(self, name: str, sha256: str) -> tuple[Upload | None, Spread | None]:
        """This very upload if it came before, or else the unreadable spread that it replaces."""
        for upload in self.uploads[name]:
            if upload.master_id == sha256:
                return upload, None
        spread = next((each.spread for each in reversed(self.uploads[name]) if each.spread), None)
        if spread and (not spread.error or spread.frame or spread.width):
            raise ConflictError(
                _("The book has another photograph of this name. Rename this one, or use Replace.")
            )
        return None, spread


def check_count(count: int) -> None:
    if count > MOST_SPREADS:
        raise PageImproverError(_("A book can hold at most %d photographs.") % MOST_SPREADS)


def attach(book: Book, stored: dict[str, Master]) -> list[Receipt]:
    with _taking_turns, transaction.atomic():
        book, earlier = changes.lock(book.pk), Earlier(book, stored)
        masters.register(stored.values())
        receipts, new = [], []
        for name, master in stored.items():
            known, unreadable = earlier.find(name, master.pk)
            if known:
                receipts.append(Receipt(name, "known", master.pk, known.spread_id))
            elif unreadable:
                book.spreads.filter(pk=unreadable.pk).update(master=master, error="")
                book.uploads.create(name=name, master=master, spread=unreadable)
                changes.start_again(book, book.receiving)
                receipts.append(Receipt(name, "replaced", master.pk, unreadable.pk))
            else:
                new.append((name, master))
        if new and book.receiving and timezone.now() - book.stage_since < RUSH_A_FILE * len(new):
            Book.objects.filter(pk=book.pk).update(stage_since=timezone.now())
        elif new:
            changes.start_again(book, receiving=True)
        return receipts + [Receipt(s.name, "stored", s.master_id, s.pk) for s in append(book, new)]


def append(book: Book, files: Sequence[tuple[str, Master]]) -> list[Spread]:
    """Call this with the book locked."""
    check_count(book.spread_count + len(files))
    spreads = Spread.objects.bulk_create(
        Spread(book=book, name=name, position=position, master=master, turn=book.turn)
        for position, (name, master) in enumerate(files, book.spread_count + 1)
    )
    Upload.objects.bulk_create(
        Upload(book=book, name=each.name, master=each.master, spread=each) for each in spreads
    )
    Book.objects.filter(pk=book.pk).update(spread_count=book.spread_count + len(files))
    return spreads
