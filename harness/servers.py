"""PostgreSQL, Redis and S3 on loopback, with their data in a temporary folder."""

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
from typing import Any, Self

TOOLS = Path(__file__).resolve().parent.parent / ".tools"
"""Programs that only the tests need."""


class MissingProgramError(Exception):
    pass


def find_program(*names: str) -> str:
    # Debian keeps PostgreSQL's server programs off the path.
    folders = [
        os.environ["PATH"],
        str(TOOLS / "bin"),
        *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))),
    ]
    for name in names:
        if found := shutil.which(name, path=os.pathsep.join(folders)):
            return found
    raise MissingProgramError(f"{names[0]} is not installed")


def wait_for[Result](
    condition: Callable[[], Result | None], seconds: float = 180, pause: float = 0.05
) -> Result:
    start = time.monotonic()
    while not (result := condition()):
        if (waited := time.monotonic() - start) > seconds:
            raise TimeoutError(f"Gave up after {seconds} s")
        # Asking takes the cores from the work that is awaited.
        time.sleep(max(pause, min(waited / 15, 0.5)))
    return result


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """A program that can be killed and started again on the same port and data."""

    def __init__(
        self, url: str, command: list[Any], folder: str, ready: str, **options: Any
    ) -> None:
        self.url, self._command, self._ready = url, command, ready
        self._log, self._options = Path(folder, "server.log"), {"cwd": folder, **options}

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def start(self) -> None:
        with self._log.open("w") as output:
            self.process = subprocess.Popen(
                self._command, stdout=output, stderr=output, **self._options
            )
        wait_for(lambda: self._ready in self._log.read_text(), 60)

    def stop(self) -> None:
        """With no chance to save. PostgreSQL takes its children with it only on this signal."""
        self.process.send_signal(signal.SIGQUIT if "postgres" in self.url else signal.SIGKILL)
        self.process.wait()


@contextmanager
def postgresql(user: str = "test", password: str = "") -> Iterator[Server]:
    """Its database has the user's name."""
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
            user,
            *["-A", "trust", "-E", "UTF8", "-N", "--locale=C"],
        ]
        single: list[Any] = [folder / "postgres", "--single", "-F", "-D", data, "postgres"]
        for command in (create, single):
            script = f"CREATE DATABASE {user}\n".encode()
            subprocess.run(
                command, input=script, check=True, capture_output=True, cwd=data, **owner
            )
        serve = [folder / "postgres", "-D", data, "-p", str(port), "-h", "127.0.0.1", "-k", data]
        url = f"postgres://{user}:{password}@127.0.0.1:{port}/{user}"
        with Server(url, serve, data, "ready to accept connections", **owner) as server:
            yield server


@contextmanager
def redis(*options: str) -> Iterator[Server]:
    port = free_port()
    serve = [
        find_program("redis-server"),
        "--port",
        str(port),
        "--bind",
        "127.0.0.1",
        "--save",
        "",
        *options,
    ]
    with (
        tempfile.TemporaryDirectory() as data,
        Server(f"redis://127.0.0.1:{port}/0", serve, data, "Ready to accept") as server,
    ):
        yield server


@contextmanager
def seaweed(key: str, secret: str) -> Iterator[Server]:
    """An S3 server. It makes a bucket when its one key first writes to it."""
    ports = {
        f"{part}.port{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    options = "-ip=127.0.0.1 -ip.bind=127.0.0.1 -volume.max=0 -master.telemetry=false -s3"
    serve = [
        find_program("weed"),
        "server",
        "-dir=.",
        *options.split(),
        "-master.volumeSizeLimitMB=256",
    ]
    serve += ["-s3.port.iceberg=0", *(f"-{name}={port}" for name, port in ports.items())]
    keys = {**os.environ, "AWS_ACCESS_KEY_ID": key, "AWS_SECRET_ACCESS_KEY": secret}
    url = f"http://127.0.0.1:{ports['s3.port']}"
    with (
        tempfile.TemporaryDirectory() as data,
        Server(url, serve, data, "Start Seaweed S3 API Server", env=keys) as server,
    ):
        yield server
