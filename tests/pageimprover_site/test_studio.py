import shutil
import uuid
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness.servers import wait_for


def drain(client):
    """Accept whatever is handed out, and give the sides that were."""
    sides, tab = [], str(uuid.uuid4())
    while items := client("work/claim", {"tab": tab, "count": 3})["items"]:
        for item in items:
            spread = item["spread"]
            sides += [(spread["id"], side) for side in item["reasons"]]
            client(f"spreads/{spread['id']}/edits", {"revision": spread["revision"]})
    return sides


def test_the_commands_need_no_server(installation, folder, tmp_path):
    assert "--direction" in installation.run("add", "Diwan", folder).stderr
    (folder / "4.jpg").write_bytes(b"not a picture")
    added = installation.run("add", "Diwan", folder, "--direction", "rtl", "--wait")
    assert (added.returncode, added.stdout) == (1, "Diwan: 10 photographs\n")
    assert "4.jpg: It is not a JPEG" in added.stderr

    export = ["export", "diwan", "--format", "images", "--out", tmp_path / "pages.zip"]
    assert "5 spreads wait for calibration" in installation.run(*export).stderr
    assert not (tmp_path / "pages.zip").exists()
    assert "Left out as unreadable: 4.jpg" in installation.run(*export, "--unreviewed").stderr
    assert len(zipfile.ZipFile(tmp_path / "pages.zip").namelist()) == 17


@pytest.mark.parametrize("kind", ["installation", "team_installation"])
def test_a_book_goes_all_the_way_and_the_web_process_runs_no_model(request, kind, folder):
    studio = request.getfixturevalue(kind)
    (sana,) = studio.people(sana="supervisor")
    studio.start()
    studio.run("add", "Diwan", folder, "--direction", "ltr")
    sana.wait_for_stage(1, "calibrating")
    assert len(drain(sana)) == 10
    sana.wait_for_stage(1, "review", "ready")
    drain(sana)
    export = sana("books/1/exports", {})["id"]
    wait_for(lambda: sana(f"exports/{export}")["ready"])
    assert sana(f"exports/{export}/download").count(b"JFIF") == 19
    if Path("/proc").exists():
        web, worker = (str(process.memory_maps()) for process in studio.processes())
        assert "libtorch" in worker
        assert "libtorch" not in web
        assert "onnxruntime" not in web


@pytest.mark.parametrize("kill", [pytest.param(False, marks=pytest.mark.long), True])
def test_work_resumes_after_the_studio_is_stopped(installation, folder, kill):
    for number in range(11, 121):
        shutil.copy(folder / "5.jpg", folder / f"{number}.jpg")
    (sana,) = installation.people(sana="supervisor")
    installation.run("add", "Diwan", folder, "--direction", "ltr")
    installation.start()
    wait_for(lambda: sana("books/1")["spreads_done"])
    worker = installation.processes()[1]
    installation.stop(kill)
    worker.wait(10)
    count = "from geometry.models import Proposal; print(Proposal.objects.count())"
    assert int(installation.python(count)) < 120
    installation.start()
    sana.wait_for_stage(1, "calibrating")
    assert int(installation.python(count)) == 120


def test_a_worker_that_dies_is_replaced(installation):
    (sana,) = installation.people(sana="supervisor")
    installation.start("--sample")
    installation.processes()[1].kill()
    sana.wait_for_stage(1, "calibrating")
    assert "Port" in installation.run("studio", "--port", installation.port).stderr


@pytest.mark.long
def test_twenty_clients_drain_2000_sides_on_postgresql(team_installation):
    names = {f"person{number}": "supervisor" for number in range(20)}
    clients = team_installation.people(**names)
    team_installation.python("for n in range(4): fabricate.book(str(n), 250, range(251))")
    team_installation.start()
    with ThreadPoolExecutor(20) as pool:
        shares = list(pool.map(drain, clients))
    handed_out = [side for share in shares for side in share]
    assert len(handed_out) == len(set(handed_out)) == 2000
    assert all(shares)
    for book in range(1, 5):
        clients[0].wait_for_stage(book, "ready")
