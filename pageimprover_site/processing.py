"""The steps that workers run, and a way for a command to run them itself."""

import time

from tqdm import tqdm

from books.models import Book
from calibration.steps import Adapt, Refine
from exports.steps import RenderPages
from geometry.steps import Propose
from pageimprover.errors import PageImproverError
from pageimprover_site.advance import advance
from work import jobs
from work.runner import Runner

runner = Runner([Propose, Adapt, Refine, RenderPages])


def work_off(book: Book, label: str = "Working") -> Book:
    """Do the book's jobs here, beside any workers that are running, until none is left."""
    pending = book.jobs.filter(failed=False)
    with tqdm(desc=label, unit="photo", disable=None) as progress:
        while (book := advance(book)) and (left := pending.count()):
            progress.total = progress.n + left
            while pending.exists():
                if not runner.run_batch(book):
                    _wait_for_others(book)
                progress.update(max(progress.total - pending.count() - progress.n, 0))
    return book


def _wait_for_others(book: Book) -> None:
    held_up = book.jobs.filter(failed=False, token=None, attempts=0).exclude(error="").first()
    if held_up:
        raise PageImproverError(f"{held_up.error}. Run this again when that is put right.")
    jobs.recover_abandoned()
    time.sleep(0.1)
