"""The studio's worker. It ends when its standard input closes, so it never outlives the studio."""

import os
import sys
import threading
import warnings

from pageimprover_site import worker


def _leave_with_studio() -> None:
    try:
        os.read(sys.stdin.fileno(), 1)
        worker.runner.retire()
    finally:
        os._exit(0)


# People and uploads come before bulk work.
os.nice(10)
threading.Thread(target=_leave_with_studio, daemon=True).start()
# Celery warns root against pickled messages. Ours are JSON.
warnings.filterwarnings("ignore", module="celery.platforms")
worker.app.Worker(pool_cls="solo", quiet=True, redirect_stdouts=False).start()
