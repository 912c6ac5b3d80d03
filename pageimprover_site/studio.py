"""The web server and its worker, started and stopped as one."""

import signal
from collections.abc import Callable

import waitress
from django.core.wsgi import get_wsgi_application

from books.changes import CPU
from pageimprover.errors import PageImproverError
from pageimprover.limits import MOST_BUNDLE_BYTES
from pageimprover_site.supervising import WorkerProcess

HOST, EVERYWHERE = "127.0.0.1", "0.0.0.0"
THREADS = 8


def serve(host: str | None, port: int, announce: Callable[[str], None]) -> None:
    """`host` is the name or address by which the local network knows this machine."""
    try:
        server = waitress.create_server(
            get_wsgi_application(),
            host=EVERYWHERE if host else HOST,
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
    worker = WorkerProcess(CPU)
    try:
        announce(f"http://{host or HOST}:{server.effective_port}")
        server.run()
    finally:
        worker.stop()
