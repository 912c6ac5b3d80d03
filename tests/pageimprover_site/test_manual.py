import re
import subprocess
import zipfile
from contextlib import nullcontext

from harness.installation import SOURCE
from harness.servers import find_program, wait_for
from tests.conftest import needing_program


def test_the_api_example_runs_as_written(installation, folder):
    for number in (1, 2):
        (folder / f"{number}.jpg").rename(folder / f"00{number}.jpg")
    with zipfile.ZipFile(folder / "rest.zip", "w") as rest:
        rest.write(folder / "3.jpg", "003.jpg")
    (sana,) = installation.people(sana="supervisor")
    installation.start()
    example = re.findall(r"```sh\n(.*?)```", (SOURCE / "docs/api.md").read_text(), re.DOTALL)[0]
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
