"""Runs batches of jobs, keeping a heartbeat and telling crashes from outages."""

import logging
import threading
import time
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from django.db import connection, transaction

from books import changes
from books.changes import CPU, GPU
from books.models import Book
from pageimprover.parallel import map_in_order
from work import jobs
from work.models import Job
from work.outages import DATABASE_OUTAGES, OUTAGES, until_done
from work.steps import Step

logger = logging.getLogger(__name__)


class Runner:
    def __init__(self, steps: Iterable[type[Step[Any]]], name: str = "") -> None:
        self.name = name
        self.steps = {step.kind: step for step in steps}
        self.token = uuid.uuid4()
        self._claiming = threading.Lock()

    def run_batch(self, book: Book | None = None, lanes: Collection[str] = (CPU, GPU)) -> int:
        """How many jobs were tried."""
        sizes = {kind: step.batch_size for kind, step in self.steps.items() if step.lane in lanes}
        try:
            with self._claiming:
                self.token = uuid.uuid4()
                batch = jobs.claim(self.token, sizes, book, self.name)
            if batch:
                with _heartbeat(self.token):
                    self._run(batch)
        except KeyboardInterrupt, SystemExit:
            self._hand_back()
            raise
        except DATABASE_OUTAGES:
            # The claim may have been made, though its answer was lost.
            until_done(self._hand_back)
            raise
        return len(batch)

    def retire(self) -> None:
        """From another thread, before the process ends: give back the batch and take no more."""
        self._claiming.acquire()
        self._hand_back()

    def _hand_back(self) -> None:
        jobs.hand_back(Job.objects.filter(token=self.token))

    def _run(self, batch: list[Job]) -> None:
        started = time.monotonic()
        try:
            step = self.steps[batch[0].kind](batch[0].book, [job.subject for job in batch])
            outcomes = list(
                map_in_order(lambda job: _attempt(step, job), batch, step.spare_threads)
            )
            self._commit(step, batch, outcomes)
        except Exception as error:
            until_done(partial(self._report, batch, error))
        else:
            facts = {"kind": batch[0].kind, "book": batch[0].book_id, "jobs": len(batch)}
            logger.info("batch", extra={**facts, "seconds": round(time.monotonic() - started, 2)})

    @transaction.atomic
    def _commit(self, step: Step[Any], batch: list[Job], outcomes: list[Any]) -> None:
        book = changes.lock(batch[0].book_id)
        for job, outcome in zip(batch, outcomes, strict=True):
            if isinstance(outcome, Exception):
                self._report([job], outcome)
            elif Job.objects.filter(pk=job.pk, token=self.token).delete()[0]:
                step.save(job.subject, outcome)
        if step.feeds_another or not step.is_pending(book):
            changes.mark_changed(book.pk)

    def _report(self, batch: list[Job], error: Exception) -> None:
        still_ours = Job.objects.filter(pk__in=[job.pk for job in batch], token=self.token)
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, OUTAGES):
            logger.warning("%s will be tried again. %s", batch[0], cause)
            jobs.hand_back(still_ours, outage=cause)
        else:
            logger.error("%s failed.", batch[0], exc_info=error)
            jobs.count_failure(still_ours, cause)


def _attempt(step: Step[Any], job: Job) -> Any:
    try:
        return step.compute(job.subject)
    except Exception as error:
        return error


@contextmanager
def _heartbeat(token: uuid.UUID) -> Iterator[None]:
    stop = threading.Event()

    def beat() -> None:
        while not stop.wait(jobs.HEARTBEAT_EVERY.total_seconds()):
            with suppress(*OUTAGES):
                jobs.beat(token)
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
