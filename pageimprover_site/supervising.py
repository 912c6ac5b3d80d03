"""Keeps a worker running in a process of its own, where a crash can hurt nothing else."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

logger = logging.getLogger(__name__)

CANNOT_START = 78


def own_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


class WorkerProcess:
    def __init__(self, lane: str) -> None:
        # -P keeps folders such as ./books in the user's directory from shadowing ours.
        self._command = [sys.executable, "-P", "-m", "pageimprover_site.worker", lane, own_name()]
        self._stopping = threading.Event()
        self._process = self._start()
        threading.Thread(target=self._restart_when_needed, daemon=True).start()

    def run_until_stopped(self) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            self._stopping.wait()
        self.stop()
        sys.exit(self._process.returncode)

    def stop(self) -> None:
        self._stopping.set()
        self._process.communicate()

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=sys.stderr, process_group=0
        )

    def _restart_when_needed(self) -> None:
        while not self._stopping.wait(0.5):
            if (status := self._process.poll()) == CANNOT_START:
                self._stopping.set()
            elif status is not None:
                logger.warning("The worker ended with status %d. Starting another.", status)
                self._process = self._start()
