import os
import re
import shlex
import subprocess
import sys
import zipfile
from contextlib import nullcontext
from pathlib import Path

import pytest
import requests

from benchmarks import claims
from exports.models import Format
from harness.installation import SOURCE, Installation
from harness.servers import MissingProgramError, find_program, wait_for
from pageimprover_site.cli import exporting
from tests.conftest import needing_program


def examples_in(page, language="sh"):
    return re.findall(rf"```{language}\n(.*?)```", (SOURCE / page).read_text(), re.DOTALL)


def own_environment():
    if Path(sys.prefix) != SOURCE / ".venv":
        raise MissingProgramError("This runs only under `python3 run.py test`")
    return nullcontext()


def test_the_api_example_runs_as_written(installation, folder):
    for number in (1, 2):
        (folder / f"{number}.jpg").rename(folder / f"00{number}.jpg")
    with zipfile.ZipFile(folder / "rest.zip", "w") as rest:
        rest.write(folder / "3.jpg", "003.jpg")
    (sana,) = installation.people(sana="supervisor")
    installation.start()
    example = examples_in("docs/api.md")[0]
    definition, *lines = filter(None, example.splitlines())
    shell = {**installation.environment, "TOKEN": sana.token, "SERVER": installation.address}
    with needing_program(lambda: nullcontext(find_program("curl"))):
        for line in lines:
            script = f"{definition}\n{line}"
            subprocess.run(["sh", "-c", script], cwd=folder, env=shell, check=True)
            if "finish" in line:
                sana.wait_for_stage(1, "calibrating")
            if "until it is ready" in line:
                wait_for(lambda: sana("exports/1")["ready"])
    assert len(zipfile.ZipFile(folder / "pages.zip").namelist()) == 5


def test_the_readmes_commands_run_as_written(tmp_path, folder):
    lines = "".join(examples_in("README.md")).splitlines()
    studio, test, crop = (shlex.split(line, comments=True) for line in lines)
    assert [each[:2] for each in (studio, test, crop)] == [["python3", "run.py"]] * 3
    assert " ".join(test) in (SOURCE / ".ci/run").read_text()
    program = [sys.executable, str(SOURCE / "run.py")]
    with needing_program(own_environment), Installation(tmp_path / "home", program) as fresh:
        folder.rename(fresh.home / "photographs")
        assert fresh.run(*crop[2:]).returncode == 0
        assert len(list(fresh.home.glob("pages/*.jpg"))) == 19
        assert studio[2] == "studio"
        assert "Login name" in requests.get(fresh.start(*studio[3:]), timeout=60).text


def test_the_python_example_runs_as_written(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "3.jpg").rename("spread.jpg")
    exec(examples_in("docs/commands.md", "python")[0], found := {})
    assert found["side"].crop.width > 300


def test_the_stated_figures_are_the_saved_results():
    for path, text in claims.pages().items():
        assert path.read_text() == text, "Run `python -m benchmarks.claims`."


def test_each_link_between_pages_leads_somewhere():
    for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            text = (page.parent / (name or page.name)).read_text(errors="replace")
            titles = (re.sub(r"[^\w -]", "", each) for each in re.findall(r"(?m)^#+ (.*)", text))
            assert anchor in {"", *(title.lower().replace(" ", "-") for title in titles)}, page


def test_the_command_and_the_manual_name_every_format():
    assert list(exporting.FORMATS) == Format.values
    assert all(f"| `{name}` |" in (SOURCE / "docs/exports.md").read_text() for name in Format)


@pytest.mark.long
def test_the_install_with_no_network_runs_as_written(tmp_path, folder):
    _, gather, install = examples_in("docs/installation.md")
    subprocess.run(["git", "clone", "-q", SOURCE, tmp_path / "clone"], check=True)
    subprocess.run(["sh", "-ec", gather], cwd=tmp_path / "clone", check=True)
    (tmp_path / "clone/wheels").rename(tmp_path / "wheels")
    bare = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "PIP_CONFIG_FILE": os.devnull}
    subprocess.run(["sh", "-ec", install], cwd=tmp_path, env=bare, check=True)
    with Installation(tmp_path / "home", [str(tmp_path / "pageimprover/bin/pageimprover")]) as new:
        assert new.run("add", "Book", folder, "--direction=rtl", "--wait").returncode == 0
        assert "Login name" in requests.get(new.start(), timeout=60).text
