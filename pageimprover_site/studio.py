"""The web server and its worker, started and stopped as one."""

import logging
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from pageimprover.errors import PageImproverError
from pageimprover.limits import MOST_BUNDLE_BYTES

HOST = "127.0.0.1"
THREADS = 8
ABANDONED_SECONDS = 3600

logger = logging.getLogger(__name__)


def serve(port: int, announce: Callable[[str], None]) -> None:
    # The system's folder for temporary files may be in memory, and uploads pass through it.
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
    _clear_abandoned_uploads()
    try:
        server = waitress.create_server(
            get_wsgi_application(),
            host=HOST,
            port=port,
            threads=THREADS,
            max_request_body_size=MOST_BUNDLE_BYTES + 2**20,
            connection_limit=400,
            recv_bytes=2**20,
            channel_timeout=600,
        )
    except OSError as error:
        raise PageImproverError(
            f"Port {port} cannot be used: {error.strerror}. Choose another with --port."
        ) from error
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    worker = WorkerProcess()
    try:
        announce(f"http://{HOST}:{server.effective_port}")
        server.run()
    finally:
        worker.stop()


def _clear_abandoned_uploads() -> None:
    for path in (settings.HOME / "uploads").iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()


class WorkerProcess:
    """Starts a worker, and another whenever that one dies."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._process = self._start()
        threading.Thread(target=self._restart_when_needed, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._process.communicate()

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps folders such as ./books in the user's directory from shadowing ours.
        command = [sys.executable, "-P", "-m", "pageimprover_site.studio_worker"]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sys.stderr, process_group=0)

    def _restart_when_needed(self) -> None:
        while not self._stopping.wait(1):
            if (status := self._process.poll()) is not None:
                logger.warning("The worker ended with status %d. Starting another.", status)
                self._process = self._start()
