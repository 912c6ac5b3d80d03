"""PostgreSQL and Redis on loopback, with their data in a temporary folder."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")


class MissingProgramError(Exception):
    pass


def find_program(*names: str) -> str:
    # Debian keeps PostgreSQL's server programs off the path.
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    for name in names:
        if found := shutil.which(name, path=os.pathsep.join(folders)):
            return found
    raise MissingProgramError(f"{names[0]} is not installed")


def wait_for(
    condition: Callable[[], Result | None], seconds: float = 90, pause: float = 0.05
) -> Result:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up after {seconds} s")
        time.sleep(pause)
    return result


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def postgresql() -> Iterator[str]:
    """Gives a DATABASE_URL."""
    folder, port = Path(find_program("initdb")).resolve().parent, free_port()
    # PostgreSQL refuses to run as root.
    owner: dict[str, Any] = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as data:
        if owner:
            shutil.chown(data, "nobody")
        create: list[Any] = [
            folder / "initdb",
            "-D",
            data,
            "-U",
            "test",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run([*create, "--locale=C"], check=True, capture_output=True, cwd=data, **owner)
        serve = [folder / "postgres", "-D", data, "-p", str(port), "-h", "127.0.0.1", "-k", data]
        with _running(serve, data, "ready to accept connections", **owner):
            yield f"postgres://test@127.0.0.1:{port}/postgres"


@contextmanager
def redis() -> Iterator[str]:
    """Gives a REDIS_URL."""
    port = free_port()
    serve = [find_program("redis-server"), "--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    with tempfile.TemporaryDirectory() as data, _running(serve, data, "Ready to accept"):
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def _running(command: list[Any], folder: str, ready: str, **options: Any) -> Iterator[None]:
    log = Path(folder, "server.log")
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, **options)
    try:
        wait_for(lambda: ready in log.read_text(), 30)
        yield
    finally:
        server.send_signal(signal.SIGINT)
        server.wait()
