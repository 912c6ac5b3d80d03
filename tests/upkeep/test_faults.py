"""The team deployment, as docker-compose.yml describes it, on real servers."""

import json
import subprocess
import threading
from contextlib import contextmanager, suppress
from functools import partial

import cv2
import psutil
import pytest
import redis
import requests

from harness import team as teams
from harness.installation import Installation
from harness.servers import MissingProgramError, wait_for
from tests.conftest import needing_program
from tests.helpers import program

CRASH = """
import os, sys
if "pageimprover_site.worker" in sys.orig_argv:
    from pageimprover import photographs
    read = photographs.read_working_copy
    photographs.read_working_copy = lambda *a: os.abort() if (c := read(*a)).size[0] == 333 else c
"""


@pytest.fixture
def shots(rendered):
    """Two hundred different files."""
    spreads = [(rendered[0] / f"{n}.jpg").read_bytes() for n in range(3, 11)]
    return {f"{n}.jpg": spreads[n % 8] + bytes([n]) for n in range(200)}


def insist(request):
    """As the browser and the upload command do."""

    def answer():
        with suppress(requests.ConnectionError):
            try:
                return [request()]
            except RuntimeError as error:
                assert " 50" in str(error)  # noqa: PT017
        return None

    return wait_for(answer, pause=0.2)[0]


def upload(api, shots, names):
    for name in names:
        insist(
            partial(
                api, "books/1/photographs", None, "PUT", params={"name": name}, data=shots[name]
            )
        )


def calibrate(api):
    wait_for(lambda: insist(lambda: api("books/1"))["stage"] == "calibrating", pause=0.3)
    for item in insist(lambda: api("work/claim", {"tab": "0" * 32, "count": 9}))["items"]:
        insist(lambda: api(f"spreads/{item['spread']['id']}/edits", {"revision": 0}))  # noqa: B023


def crops(api):
    wait_for(lambda: insist(lambda: api("books/1"))["stage"] in ("review", "ready"), pause=0.3)
    assert api("books/1")["problems"] == []
    return [(page["name"], page["state"], page["corners"]) for page in api("books/1/pages")]


def start(installation):
    (api,) = installation.people(sana="supervisor")
    installation.up() if isinstance(installation, teams.Team) else installation.start()
    api("books", {"title": "Diwan", "direction": "rtl", "reads_text": False})
    return api


def wait_until_busy(api, kind):
    wait_for(
        lambda: any(
            q["kind"] == kind and q["running"] for q in insist(lambda: api("status"))["queues"]
        )
    )


def restart(server, seconds=1):
    server.stop()
    timer = threading.Timer(seconds, server.start)
    timer.start()
    return timer


@contextmanager
def every_task_twice(url):
    doubled, client = [], redis.Redis.from_url(url, password=teams.SECRETS["REDIS_PASSWORD"])

    def echo():
        with suppress(redis.RedisError, ValueError, OSError), client.monitor() as monitor:
            for seen in monitor.listen():
                if seen["command"].startswith("LPUSH cpu "):
                    message = json.loads(seen["command"].removeprefix("LPUSH cpu "))
                    doubled.append(client.rpush("cpu", json.dumps(message)))

    threading.Thread(target=echo, daemon=True).start()
    yield
    assert doubled


@contextmanager
def small_disk(path):
    path.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=80m", "tmpfs", path], capture_output=True
    ).returncode:
        raise MissingProgramError("mounting a small disk needs root")
    try:
        yield path
    finally:
        subprocess.run(["umount", "--lazy", path], check=True)


@pytest.mark.long
def test_a_book_comes_through_every_fault_with_the_same_crops(tmp_path, shots):
    names = list(shots)
    with Installation(tmp_path / "calm") as calm:
        upload(api := start(calm), shots, names)
        api("books/1/finish", {})
        calibrate(api)
        undisturbed = crops(api)

    with needing_program(lambda: teams.team(tmp_path / "team")) as team:
        api = start(team)
        with every_task_twice(team.broker.url):
            upload(api, shots, names[:60])
        restart(team.broker).join()
        back = restart(team.store, 3)
        assert requests.get(f"{team.address}/health/").json() == {
            "database": True,
            "storage": False,
        }
        upload(api, shots, names[60:120])
        back.join()
        back = restart(team.database)
        upload(api, shots, names[120:])
        back.join()
        api("books/1/finish", {})
        wait_until_busy(api, "propose")
        team.working_process().kill()
        calibrate(api)
        wait_until_busy(api, "refine")
        restart(team.database).join()
        wait_until_busy(api, "refine")
        restart(team.store).join()
        assert crops(api) == undisturbed
        assert team.run("verify").stdout == "Files checked: 201.\n"
        assert team.is_healthy("worker")
        assert team.is_healthy("scheduler")
        assert not team.is_healthy("gpu-worker")

        image = f"{team.address}{api('books/1/pages')[0]['image']}"
        assert "private" in api.session.get(image).headers["Cache-Control"]
        assert requests.get(image).status_code == 401
        assert requests.get(f"{team.store.url}/books/").status_code == 403
        logged = [json.loads(line) for line in team.log.read_text().splitlines() if line[:1] == "{"]
        assert {"request", "batch"} <= {line["message"] for line in logged}

    with (
        needing_program(lambda: small_disk(tmp_path / "disk")) as disk,
        Installation(disk / "home") as studio,
    ):
        studio.log = tmp_path / "studio.log"
        upload(api := start(studio), shots, names[:150])
        for step in (
            lambda: upload(api, shots, names[150:]),
            lambda: calibrate(api),
            lambda: crops(api),
        ):
            with suppress(OSError), (disk / "filler").open("wb", 0) as filler:
                while filler.write(bytes(2**16)):
                    pass
            threading.Timer(3, (disk / "filler").unlink).start()
            outcome = step()
            wait_for(lambda: not (disk / "filler").exists())
            if api("books/1")["stage"] == "receiving":
                api("books/1/finish", {})
        assert outcome == undisturbed
        assert studio.run("verify").returncode == 0


@pytest.mark.long
def test_a_photograph_that_crashes_its_worker_is_set_aside(tmp_path, folder):
    cv2.imwrite(folder / "4.jpg", cv2.resize(cv2.imread(folder / "4.jpg"), (333, 222)))
    (tmp_path / "sitecustomize.py").write_text(CRASH)
    with needing_program(lambda: teams.team(tmp_path / "team", s3=False)) as team:
        team.environment["PYTHONPATH"] += f":{tmp_path}"
        (api,) = team.people(sana="supervisor")
        team.up()
        team.run("add", "Diwan", folder, "--direction", "ltr")
        api.calibrate(1)
        assert [(p["name"], p["can_retry"]) for p in api("books/1")["problems"]] == [
            ("4.jpg", True)
        ]
        assert [
            (row["failed"], "stopped" in row["error"]) for row in api("status")["failures"]
        ] == [(True, True)]

        # A GPU worker takes the networks, here on the CPU, and leaves decoding to the other.
        team.launch("gpu-worker", PAGEIMPROVER_DEVICE="cpu:0")
        wait_for(lambda: any(worker["lane"] == "gpu" for worker in api("status")["workers"]))
        (folder / "4.jpg").unlink()
        team.run("add", "Second", folder, "--direction", "ltr")
        api.wait_for_stage(2, "calibrating")
        batches = [
            json.loads(line) for line in team.log.read_text().splitlines() if '"batch"' in line
        ]
        assert {batch["kind"] for batch in batches if batch["book"] == 2} == {"decode", "propose"}


def test_the_compose_file_has_no_default_secret_and_no_root():
    program("docker-compose")
    services = json.loads(
        teams.compose_config(PAGEIMPROVER_URL="https://a.example", **teams.SECRETS).stdout
    )["services"]
    for name in ("POSTGRES_PASSWORD", "REDIS_PASSWORD"):
        assert (
            name in teams.compose_config(PAGEIMPROVER_URL="x", **{**teams.SECRETS, name: ""}).stderr
        )
    assert all(
        "healthcheck" in each and ("build" in each or "user" in each) for each in services.values()
    )


def test_the_settings_pass_the_deployment_check(installation):
    assert "no issues (0 silenced)" in installation.run("manage", "check", "--deploy").stdout


def test_the_studio_serves_the_network_only_when_told(installation):
    installation.start()
    (listening,) = psutil.Process(installation.server.pid).net_connections()
    assert listening.laddr.ip == "127.0.0.1"
    named = {"Host": "scanroom.example"}
    assert requests.get(f"{installation.address}/health/", headers=named).status_code == 400
    installation.stop()
    assert installation.start("--host", "scanroom.example").startswith("http://scanroom.example:")
    assert requests.get(f"{installation.address}/health/", headers=named).status_code == 200
    installation.log.unlink()
