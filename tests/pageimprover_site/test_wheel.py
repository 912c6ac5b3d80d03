import subprocess
import sys
import zipfile

import pytest

from harness.installation import SOURCE, Installation


def from_a_wheel(site):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", site]
    subprocess.run(build, cwd=SOURCE, check=True, capture_output=True)
    zipfile.ZipFile(*site.glob("*.whl")).extractall(site)


def from_git(site):
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, f"git+{SOURCE.as_uri()}"], check=True)


@pytest.mark.parametrize("install", [from_a_wheel, pytest.param(from_git, marks=pytest.mark.long)])
def test_an_install_runs_the_studio_and_the_model_by_itself(tmp_path, folder, install):
    install(tmp_path / "site")
    program = [sys.executable, "-m", "pageimprover_site"]
    with Installation(tmp_path / "home", program, PYTHONPATH=str(tmp_path / "site")) as studio:
        assert str(tmp_path) in studio.run("manage", "findstatic", "editor/main.js").stdout
        assert '"kind": "spread"' in studio.run("crop", folder / "3.jpg").stdout
        (sana,) = studio.people(sana="supervisor")
        studio.start("--sample")
        sana.wait_for_stage(1, "calibrating")
        assert "Log in" in sana.session.get(studio.address).text
