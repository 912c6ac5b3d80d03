import subprocess
import sys

from django.core.management import call_command

CHECKS = (
    "not_a_server_error,status_code_conformance,"
    "content_type_conformance,response_schema_conformance"
)
SEEDS = """
from accounts.models import User
from books.models import Collection
from exports.services import request_export
book = fabricate.book("Diwan", 6, [1, 2, 3], collection=Collection.objects.create(name="A"))
book.questions.create(doubt="count")
book.batches.create(author=User.objects.first())
request_export(book, "images", unreviewed=True)
"""


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")
    assert "/api/books/{id}/photographs/" in (tmp_path / "schema.yml").read_text()


def test_schemathesis_finds_no_server_error(installation):
    _, root = installation.people(omar="operator", root="administrator")
    installation.python(SEEDS)
    installation.start()
    # Most requests name rows that exist, and none ends the token that they are sent with.
    (installation.home / "schemathesis.toml").write_text('[parameters]\n"path.id" = 1\n')
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{installation.address}/api/schema/",
    ]
    options = ["-H", f"Authorization: Bearer {root.token}", "--checks", CHECKS, "--seed=1"]
    options += [
        "--max-examples=8",
        "--phases=coverage,fuzzing",
        "--exclude-operation-id=books_destroy",
    ]
    result = subprocess.run(
        [*command, *options], cwd=installation.home, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout[-20000:] + result.stderr
    assert root("people/me")["username"] == "root"
