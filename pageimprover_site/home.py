"""The folder that holds everything an installation stores."""

import secrets
from pathlib import Path

from filelock import FileLock

from pageimprover import installed


def prepare_home() -> Path:
    home = installed.home()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("files", "messages", "uploads"):
        (home / name).mkdir(mode=0o700, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
