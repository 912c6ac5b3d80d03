import io
import json
import os
import subprocess
import uuid
import zipfile
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from click.testing import CliRunner
from PIL import Image

from exports import archive
from exports.services import request_export
from geometry.in_force import in_force_on
from harness.fabricate import CROPS
from harness.servers import find_program
from pageimprover_site.advance import advance
from pageimprover_site.cli import main
from pageimprover_site.processing import work_off
from review import outcomes
from tests.conftest import needing_program
from work import leases


def at(book, position):
    return in_force_on(book.spreads.get(position=position).pk)


def moved(side, dx):
    return CROPS[side].corners + np.array([dx, 0])


def save(user, book, position, **details):
    current = at(book, position)
    return outcomes.save(user, current.spread, current.revision, **details)


def accept_all(user, book):
    """Returns the stage that the book then reaches."""
    while items := leases.claim(user, uuid.uuid4(), book=book):
        save(user, book, items[0].spread.position)
    return advance(book).stage


def exported(book, form="images", **request):
    export = request_export(book, form, **request)
    work_off(book)
    export.refresh_from_db()
    assert export.ready, list(book.jobs.values_list("error"))
    return export


def content(export, part=0):
    return b"".join(archive.download(export, part).chunks)


def members(export):
    with zipfile.ZipFile(io.BytesIO(content(export))) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def picture(data):
    return Image.open(io.BytesIO(data))


def program(name):
    with needing_program(lambda: nullcontext(find_program(name))) as path:
        return path


def run(name, *arguments):
    environment = {
        **os.environ,
        "PATH": f"{Path(program(name)).resolve().parent}:{os.environ['PATH']}",
    }
    done = subprocess.run(
        [program(name), *arguments], capture_output=True, text=True, env=environment
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def command(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    result.lines = [json.loads(line) for line in result.stdout.splitlines() if line[:1] == "{"]
    return result
