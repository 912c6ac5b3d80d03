"""What a worker does: `celery -A pageimprover_site.worker worker --pool solo`."""

import logging
import threading
import time
from typing import Any

from celery import signals
from django.db import close_old_connections

from pageimprover_site.celery import app
from pageimprover_site.startup import set_up_django

set_up_django()

from books.changes import WAKE_TASK, wake_a_worker  # noqa: E402
from pageimprover_site.advance import advance_changed  # noqa: E402
from pageimprover_site.processing import runner  # noqa: E402
from work import jobs  # noqa: E402

SWEEP_SECONDS = 2

logger = logging.getLogger(__name__)
_working = threading.Lock()


@app.task(name=WAKE_TASK)
def wake() -> None:
    """The message says nothing. The database says what there is to do."""
    with _working:
        advance_changed()
        while runner.run_batch():
            advance_changed()


def sweep() -> None:
    """Picks up what a lost message, a dead worker or an outage left behind."""
    close_old_connections()
    jobs.recover_abandoned()
    advance_changed()
    if not _working.locked() and jobs.waiting().exists():
        wake_a_worker()


def _sweep_forever() -> None:
    while True:
        try:
            sweep()
        except Exception as error:
            logger.warning("The sweep will be tried again: %s", error)
        time.sleep(SWEEP_SECONDS)


@signals.worker_ready.connect
def _start_sweeping(**details: Any) -> None:
    threading.Thread(target=_sweep_forever, daemon=True).start()
