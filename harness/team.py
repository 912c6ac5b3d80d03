"""The commands and environment of docker-compose.yml, run as plain processes on real servers."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psutil

from harness import servers
from harness.installation import SOURCE, Installation
from harness.servers import Server, find_program, free_port, wait_for

SECRETS = {
    "POSTGRES_PASSWORD": "for-the-database",
    "REDIS_PASSWORD": "for-the-broker",
    "AWS_ACCESS_KEY_ID": "archive",
    "AWS_SECRET_ACCESS_KEY": "for-the-store",
}


def compose_config(**variables: str) -> subprocess.CompletedProcess[str]:
    command = [
        find_program("docker-compose"),
        "--env-file=/dev/null",
        "--profile=*",
        "config",
        "--format=json",
    ]
    return subprocess.run(command, cwd=SOURCE, env=variables, capture_output=True, text=True)


class Team(Installation):
    """Each service has a home of its own, so that they share only what separate machines would."""

    def __init__(self, home: Path, database: Server, broker: Server, store: Server | None) -> None:
        self.database, self.broker, self.store, port = database, broker, store, free_port()
        storage = (
            {"PAGEIMPROVER_S3_BUCKET": "books", "AWS_ENDPOINT_URL": store.url} if store else {}
        )
        config = compose_config(PAGEIMPROVER_URL=f"http://127.0.0.1:{port}", **SECRETS, **storage)
        text = (
            config.stdout.replace(":8000", f":{port}")
            .replace('"8000"', f'"{port}"')
            .replace("0.0.0.0", "127.0.0.1")
        )
        for name, server in (("postgres:5432", database), ("redis:6379", broker)):
            text = text.replace(name, server.url.split("/")[2].split("@")[-1])
        self.services: dict[str, Any] = json.loads(text)["services"]
        super().__init__(
            home, **{k: v for k, v in self.services["web"]["environment"].items() if v is not None}
        )
        self.port, self.address = port, f"http://127.0.0.1:{port}"
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def launch(self, service: str, name: str = "", **environment: str) -> None:
        home = self.home / (name or service) if self.store else self.home
        home.mkdir(exist_ok=True)
        with self.log.open("a") as log:
            self.running[name or service] = subprocess.Popen(
                self._local(self.services[service]["command"]),
                env={**self.environment, "PAGEIMPROVER_HOME": str(home), **environment},
                cwd=home, stdout=subprocess.DEVNULL, stderr=log,
            )  # fmt: skip

    def up(self) -> None:
        for service in ("web", "worker", "scheduler"):
            self.launch(service)
        wait_for(lambda: self.is_healthy("web"), pause=0.5)

    def is_healthy(self, service: str) -> bool:
        check = self._local(self.services[service]["healthcheck"]["test"][1:])
        return not subprocess.run(
            check, env=self.environment, cwd=self.home, capture_output=True
        ).returncode

    def working_process(self, name: str = "worker") -> psutil.Process:
        return wait_for(lambda: psutil.Process(self.running[name].pid).children())[0]

    def stop(self, kill: bool = False) -> None:
        for process in self.running.values():
            process.terminate()
        while self.running:
            self.running.popitem()[1].wait()

    def _local(self, command: list[str]) -> list[str]:
        return [*(self.program if command[0] == "pageimprover" else [sys.executable]), *command[1:]]


@contextmanager
def team(home: Path, s3: bool = True) -> Iterator[Team]:
    with ExitStack() as stack:
        keys = SECRETS["AWS_ACCESS_KEY_ID"], SECRETS["AWS_SECRET_ACCESS_KEY"]
        store = stack.enter_context(servers.seaweed(*keys)) if s3 else None
        database = stack.enter_context(
            servers.postgresql("pageimprover", SECRETS["POSTGRES_PASSWORD"])
        )
        broker = stack.enter_context(servers.redis("--requirepass", SECRETS["REDIS_PASSWORD"]))
        yield stack.enter_context(Team(home, database, broker, store))
