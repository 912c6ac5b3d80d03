"""The steps that workers run, and a way for a command to run them itself."""

import time
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

from books.models import Book
from calibration.steps import Adapt, Refine
from exports.steps import Package, RenderPages
from geometry.steps import Decode, Propose
from learning.steps import Compare, Train
from pageimprover.errors import PageImproverError
from pageimprover_site.advance import advance
from retouch.steps import ProposeMarks
from structure.steps import FindFigures, LabelMatter, ReadText
from work import jobs
from work.runner import Runner
from work.steps import Step

AWAITED: list[type[Step[Any]]] = [
    Decode,
    Propose,
    Adapt,
    Refine,
    ProposeMarks,
    RenderPages,
    Package,
]
LEARNING: list[type[Step[Any]]] = [Train, Compare]
runner = Runner([*AWAITED, ReadText, LabelMatter, FindFigures, *LEARNING])


def work_off(book: Book, label: str = "Working", more: Iterable[type[Step[Any]]] = ()) -> Book:
    """Do the book's jobs here, beside any workers that are running, until none is left."""
    own = Runner([*AWAITED, *more])
    pending = book.jobs.filter(failed=False, kind__in=own.steps)
    with tqdm(desc=label, unit="photo", disable=None) as progress:
        while (book := advance(book)) and (left := pending.count()):
            progress.total = progress.n + left
            while pending.exists():
                if not own.run_batch(book):
                    _wait_for_others(book)
                progress.update(max(progress.total - pending.count() - progress.n, 0))
    return book


def _wait_for_others(book: Book) -> None:
    held_up = book.jobs.filter(failed=False, token=None, attempts=0).exclude(error="").first()
    if held_up:
        raise PageImproverError(f"{held_up.error}. Run this again when that is put right.")
    jobs.recover_abandoned()
    time.sleep(0.1)
