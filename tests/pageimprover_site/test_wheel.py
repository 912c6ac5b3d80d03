import subprocess
import sys
import zipfile

from harness.installation import SOURCE, Installation


def test_the_wheel_runs_the_studio_and_the_model_by_itself(tmp_path, folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=SOURCE, check=True, capture_output=True)
    zipfile.ZipFile(*tmp_path.glob("*.whl")).extractall(tmp_path / "site")
    program = [sys.executable, "-m", "pageimprover_site"]
    with Installation(tmp_path / "home", program, PYTHONPATH=str(tmp_path / "site")) as studio:
        assert str(tmp_path) in studio.run("manage", "findstatic", "editor/main.js").stdout
        assert '"kind": "spread"' in studio.run("crop", folder / "3.jpg").stdout
        (sana,) = studio.people(sana="supervisor")
        studio.start("--sample")
        sana.wait_for_stage(1, "calibrating")
        assert "Log in" in sana.session.get(studio.address).text
