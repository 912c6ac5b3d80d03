"""Picks up what a lost message, a dead worker or an outage left behind."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.db import close_old_connections, connection
from django.db.models.functions import Now

from pageimprover_site.advance import advance_changed
from pageimprover_site.supervising import own_name
from upkeep.schedule import do_what_is_due
from work import jobs
from work.models import SILENCE_ALLOWED, Worker

SWEEP_SECONDS, UPKEEP_SECONDS = 1, 60
REPORT_SECONDS = 4
FORGOTTEN_AFTER = timedelta(days=1)

logger = logging.getLogger(__name__)


class Sweeper:
    def __init__(self, name: str, lane: str, then: Callable[[], None] = lambda: None) -> None:
        self.name, self.lane, self.then = name, lane, then
        self._unbroken_since, self._reported_at = time.monotonic(), -float(REPORT_SECONDS)

    def run(self) -> None:
        while True:
            try:
                self.sweep()
            except Exception as error:
                logger.warning("The sweep will be tried again: %s", error)
                self._unbroken_since = time.monotonic()
                connection.close()
            time.sleep(SWEEP_SECONDS)

    def sweep(self) -> None:
        close_old_connections()
        if time.monotonic() - self._reported_at >= REPORT_SECONDS:
            Worker.objects.update_or_create(
                name=self.name, defaults={"lane": self.lane, "seen_at": Now()}
            )
            Worker.objects.filter(seen_at__lt=Now() - FORGOTTEN_AFTER).delete()
            self._reported_at = time.monotonic()
        # While the database was away, living workers could not say that they were.
        if time.monotonic() - self._unbroken_since > SILENCE_ALLOWED.total_seconds() / 2:
            jobs.recover_abandoned()
        advance_changed()
        self.then()


def schedule() -> None:
    threading.Thread(target=Sweeper(own_name(), "scheduler").run, daemon=True).start()
    while True:
        try:
            close_old_connections()
            do_what_is_due()
        except Exception as error:
            logger.warning("The upkeep will be tried again: %s", error)
        time.sleep(UPKEEP_SECONDS)
