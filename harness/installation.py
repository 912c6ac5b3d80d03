"""A whole installation in a folder of its own, driven from outside as a user would."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Self

import psutil
import requests

from harness.servers import free_port, wait_for

PASSWORD = "a long test password"
SOURCE = Path(__file__).resolve().parent.parent
OWN_SETTINGS = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "PAGEIMPROVER_", "AWS_")


class Client:
    """One person's use of the API."""

    def __init__(self, address: str, token: str) -> None:
        self.address, self.token, self.session = address, token, requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {token}"

    def __call__(self, path: str, body: Any = None, method: str = "", **options: Any) -> Any:
        method = method or ("GET" if body is None else "POST")
        response = self.session.request(method, f"{self.address}/api/{path}/", json=body, **options)
        if not response.ok:
            raise RuntimeError(f"{method} {path}: {response.status_code} {response.text}")
        is_json = "json" in response.headers.get("Content-Type", "")
        return response.json() if is_json else response.content

    def wait_for_stage(
        self, book: int, *stages: str, seconds: float = 120, pause: float = 0.1
    ) -> None:
        wait_for(lambda: self(f"books/{book}")["stage"] in stages, seconds, pause)

    def calibrate(self, book: int) -> None:
        """Accept the picks as proposed, and wait for the book to learn from them."""
        self.wait_for_stage(book, "calibrating")
        for item in self("work/claim", {"tab": "0" * 32, "count": 10, "book": book})["items"]:
            self(f"spreads/{item['spread']['id']}/edits", {"revision": 0})
        self.wait_for_stage(book, "review", "ready")

    def export(self, book: int, **request: Any) -> int:
        export = self(f"books/{book}/exports", {"unreviewed": True, **request})["id"]
        wait_for(lambda: self(f"exports/{export}")["ready"], 600)
        return export


class Installation:
    def __init__(self, home: Path, program: list[str] | None = None, **environment: str) -> None:
        home.mkdir(parents=True, exist_ok=True)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(OWN_SETTINGS)}
        self.environment = {**inherited, "PAGEIMPROVER_HOME": str(home), **environment}
        if not program:
            self.environment["PYTHONPATH"] = str(SOURCE)
        self.program = program or [sys.executable, "-m", "pageimprover_site"]
        self.home, self.log, self.port = home, home / "studio.log", free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.server: subprocess.Popen[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, cwd=self.home, capture_output=True, text=True
        )

    def python(self, code: str) -> str:
        """Run code inside the installation, with `fabricate` imported."""
        opening = "from pageimprover_site.startup import open_installation as o; o()"
        script = f"{opening}\nfrom harness import fabricate\n{code}"
        environment = {**self.environment, "PYTHONPATH": str(SOURCE)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)

    def start(self, *options: str) -> str:
        """Gives the link that the studio prints."""
        command = [*self.program, "studio", "--port", str(self.port), *options]
        with self.log.open("a") as log:
            self.server = subprocess.Popen(
                command, env=self.environment, cwd=self.home, text=True,
                stdout=subprocess.PIPE, stderr=log,
            )  # fmt: skip
        assert self.server.stdout
        if not (link := self.server.stdout.readline().strip()):
            raise RuntimeError(self.log.read_text())
        return link

    def processes(self) -> list[psutil.Process]:
        """The web server, then its worker."""
        assert self.server
        web = psutil.Process(self.server.pid)
        return [web, *web.children()]

    def peak_megabytes(self) -> list[int]:
        """For each of `processes`, on Linux."""
        statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in self.processes())
        return [int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) // 1024 for status in statuses]

    def stop(self, kill: bool = False) -> None:
        if self.server:
            for process in self.processes()[: None if kill else 1]:
                process.kill() if kill else process.terminate()
            self.server.communicate()
            self.server = None

    def people(self, **roles: str) -> list[Client]:
        tokens = self.python(f"print(*map(fabricate.person_with_token, {roles}.items()))").split()
        return [Client(self.address, token) for token in tokens]
