import shutil

import pytest

from harness import team as teams
from harness.installation import Installation
from tests.conftest import needing_program

FILL = """
from calibration.models import Calibration
from books import storage
from harness import typeset
from geometry.models import Measures
book = typeset.numbered_book("rtl", title="دیوان", notes="a\\nb")
Measures.objects.create(spread=book.spreads.first(), paper=0.5, blown=0, pattern=bytes(range(256)))
storage.write("decoders/1/a.onnx", b"learned")
Calibration.objects.create(book=book, decoder="decoders/1/a.onnx", lesson={"trust": 0.5})
fabricate.book("Doubtful", 3, [2])
"""
EVERYTHING = """
import hashlib
from books import storage
from upkeep import tables
for model in tables.kept_models():
    if model._meta.app_label != "upkeep":
        for row in model._base_manager.order_by("pk").values():
            row.pop("changed", None)
            print(json.dumps(row, sort_keys=True, default=tables._as_text))
print([hashlib.sha256(storage.read(name)).hexdigest() for name in sorted(tables.named_files())])
"""
AS_RELEASED = """
from django.core.management import call_command
from exports.models import Export, ExportPage
from pageimprover_site.processing import work_off
from exports.services import request_export
request_export(book := fabricate.book("Old", 2), "images")
work_off(book)
from upkeep import tables
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from calibration.models import Calibration
executor = MigrationExecutor(connection)
first = "accounts books work geometry calibration review exports".split()
ours = executor.loader.migrated_apps - set(tables.BORROWED_APPS)
executor.migrate([(app, "0001_initial" if app in first else None) for app in sorted(ours)])
old = executor.loader.project_state([(app, "0001_initial") for app in first]).apps
old.get_model("calibration.Calibration").objects.create(
    book_id=1, offset={"wider": 0.1}, kinds=["spread"])
for proposal in old.get_model("geometry.Proposal").objects.all():
    del proposal.proposed["window"], proposal.proposed["sideways"]
    for side in proposal.proposed["sides"].values():
        del side["skew"], side["signals"]
    proposal.save()
"""


def everything(installation):
    return installation.python(f"import json\n{EVERYTHING}")


@pytest.fixture
def studio(installation):
    installation.python(FILL)
    return installation


def test_backup_wipe_restore_verify(studio, tmp_path):
    before, disk = everything(studio), tmp_path / "disk"
    assert "Mount the disk" in studio.run("backup", disk).stderr
    disk.mkdir()
    assert [studio.run("backup", disk).stdout for _ in range(2)] == [
        "Files copied: 7.\n",
        "Files copied: 0.\n",
    ]
    assert "empty one" in studio.run("restore", disk).stderr

    shutil.rmtree(studio.home)
    studio.home.mkdir()
    assert studio.run("restore", disk).stdout == "Restored.\n"
    assert everything(studio) == before

    damaged, lost, *_ = studio.home.glob("files/masters/*/*")
    damaged.write_bytes(b"rot")
    lost.unlink()
    verified = studio.run("verify")
    assert verified.returncode == 1
    assert all(
        words in verified.stdout for words in ("is missing. It is", "does not match its checksum")
    )
    (tmp_path / "other").mkdir()
    assert studio.run("backup", tmp_path / "other").returncode == 1
    assert studio.run("verify", "--repair-from", disk).stdout == "Files checked: 7.\n"


def test_moving_to_postgresql_and_s3_and_back(studio, tmp_path):
    before = everything(studio)
    (tmp_path / "disk").mkdir()
    with needing_program(lambda: teams.team(tmp_path / "team")) as team:
        moved = team.run("move-from", studio.home)
        assert moved.returncode == 0, moved.stderr
        assert everything(team) == before
        assert team.run("verify").stdout == "Files checked: 7.\n"
        assert team.run("backup", tmp_path / "disk").returncode == 0
        assert team.python("print(fabricate.book('New', 1).pk)") == "3\n"
    back = Installation(tmp_path / "back")
    back.run("restore", tmp_path / "disk")
    assert everything(back) == before


def test_what_the_first_release_stored_opens_whole(installation):
    installation.python(AS_RELEASED)
    (sana,) = installation.people(sana="supervisor")
    installation.start()
    assert not sana("exports/1")["out_of_date"]
    assert sana("exports/1/download").count(b"JFIF") == 4
    assert len(sana("books/1/pages")) == 4
    learned = (
        "from calibration.models import Calibration as C; print(C.objects.get().lesson['offset'])"
    )
    assert installation.python(learned) == "{'wider': 0.1}\n"
