import hashlib
import shutil
import subprocess

import pytest

from harness.servers import wait_for


@pytest.fixture
def sana(installation):
    (client,) = installation.people(sana="supervisor")
    installation.environment["PAGEIMPROVER_TOKEN"] = client.token
    installation.start()
    return client


def test_a_thousand_photographs_survive_two_kills_of_the_client(
    installation, sana, folder, tmp_path
):
    source, picture = tmp_path / "Big", (folder / "3.jpg").read_bytes()
    source.mkdir()
    files = {f"صفحہ {number}.jpg": picture + b"%d" % number for number in range(1, 1001)}
    for name, data in files.items():
        (source / name).write_bytes(data)
    arguments = ["upload", installation.address, str(source), "--direction", "rtl"]

    def stored():
        return sum(book["spread_count"] for book in sana("books")["results"])

    for reached in (200, 600):
        client = subprocess.Popen([*installation.program, *arguments], env=installation.environment)
        wait_for(lambda reached=reached: stored() >= reached)
        client.kill()
        client.wait()
        assert stored() < 1000
    assert installation.run(*arguments).returncode == 0

    pages = (sana("books/1/photographs", params={"page": page})["results"] for page in range(1, 6))
    listed = [(row["name"], row["sha256"]) for page in pages for row in page]
    assert listed == [(name, hashlib.sha256(data).hexdigest()) for name, data in files.items()]
    masters = list(installation.home.glob("files/masters/*/*"))
    assert (stored(), len(masters)) == (1000, 1000)
    assert all(hashlib.sha256(path.read_bytes()).hexdigest() == path.stem for path in masters)


def test_each_subfolder_is_a_book_and_finds_its_catalogue_record(
    installation, sana, folder, tmp_path
):
    for name in ("UR-1", "Other"):
        shutil.copytree(folder, tmp_path / "Shelf" / name)
    sana("collections", {"name": "Lithographs", "direction": "rtl"})
    sana("books", {"title": "Diwan", "identifier": "ur-1", "direction": "ltr"})
    upload = ["upload", installation.address]
    done = installation.run(
        *upload, tmp_path / "Shelf", "--each-subfolder", "--collection=lithographs"
    )
    assert done.returncode == 0
    found = [(b["title"], b["direction"], b["spread_count"]) for b in sana("books")["results"]]
    assert found == [("Other", "rtl", 10), ("Diwan", "ltr", 10)]

    stranger = shutil.copy(folder / "3.jpg", tmp_path / "Other.jpg")
    assert "holds other photographs" in installation.run(*upload, stranger).stderr
    assert "which way" in installation.run(*upload, folder).stderr
    assert "revoked" in installation.run(*upload, folder, "--token=wrong").stderr
