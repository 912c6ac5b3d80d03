"""A worker's process. It ends when its standard input closes, so it never outlives its parent."""

import logging
import os
import sys
import threading
import warnings
from contextlib import suppress

from django.db import close_old_connections, connection

from pageimprover_site.celery import app
from pageimprover_site.startup import set_up_django, use_home_for_temporary_files

set_up_django()

from django.conf import settings  # noqa: E402

from books.changes import CPU, GPU, WAKE_TASK, wake_a_worker  # noqa: E402
from calibration import picks  # noqa: E402
from pageimprover import model  # noqa: E402
from pageimprover.errors import PageImproverError  # noqa: E402
from pageimprover_site.advance import advance_changed  # noqa: E402
from pageimprover_site.processing import runner  # noqa: E402
from pageimprover_site.supervising import CANNOT_START  # noqa: E402
from pageimprover_site.sweeping import Sweeper  # noqa: E402
from work import jobs  # noqa: E402
from work.models import Worker  # noqa: E402
from work.outages import DATABASE_OUTAGES, until_done  # noqa: E402

LEAVING_SECONDS = 5

logger = logging.getLogger("pageimprover_site.worker")


class Process:
    def __init__(self, lane: str, name: str) -> None:
        self.lane, runner.name = lane, name
        self._working = threading.Lock()

    def run(self) -> None:
        # People and uploads come before bulk work.
        os.nice(10)
        use_home_for_temporary_files()
        threading.Thread(target=self._leave_with_parent, daemon=True).start()
        try:
            model.load(device=settings.DEVICE)
        except PageImproverError as error:
            logger.error("%s", error)
            os._exit(CANNOT_START)
        until_done(lambda: jobs.recover_abandoned(runner.name))

        @app.task(name=WAKE_TASK)
        def wake() -> None:
            self._work()

        sweeper = Sweeper(runner.name, self.lane, self._wake_if_needed)
        threading.Thread(target=sweeper.run, daemon=True).start()
        # Celery warns root against pickled messages. Ours are JSON.
        warnings.filterwarnings("ignore", module="celery.platforms")
        # The solo pool never forks, which CUDA would not survive.
        app.Worker(pool_cls="solo", queues=[self.lane], quiet=True, redirect_stdouts=False).start()

    def _work(self) -> None:
        """The message says nothing. The database says what there is to do."""
        with self._working:
            try:
                close_old_connections()
                advance_changed()
                while runner.run_batch(lanes=self._lanes()):
                    advance_changed()
                if GPU in self._lanes() and picks.are_being_drawn():
                    from pageimprover.calibrating.adaptation import warm_up

                    warm_up()
            except DATABASE_OUTAGES as error:
                logger.warning("Waiting for the database: %s", error)
                connection.close()

    def _lanes(self) -> list[str]:
        has_gpu = self.lane == GPU or Worker.objects.alive().filter(lane=GPU).exists()
        return [self.lane] if has_gpu else [CPU, GPU]

    def _wake_if_needed(self) -> None:
        lanes = self._lanes()
        kinds = [kind for kind, step in runner.steps.items() if step.lane in lanes]
        if not self._working.locked() and jobs.waiting().filter(kind__in=kinds).exists():
            wake_a_worker(self.lane)

    def _leave_with_parent(self) -> None:
        os.read(sys.stdin.fileno(), 1)
        threading.Timer(LEAVING_SECONDS, os._exit, [0]).start()
        with suppress(*DATABASE_OUTAGES):
            runner.retire()
            Worker.objects.filter(name=runner.name).delete()
        os._exit(0)


if __name__ == "__main__":
    Process(*sys.argv[1:]).run()
