"""The client that sends folders of photographs to a server. Running it again resumes."""

import secrets
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

from pageimprover import limits
from pageimprover.checksums import sha256_of
from pageimprover.errors import PageImproverError

SECONDS_TO_CONNECT, SECONDS_TO_ANSWER = 15, 1800
GROUP_FILES, GROUP_BYTES = 32, 30 * 2**20


class ServerRefusalError(PageImproverError):
    """The server understood, and said no to this one request."""


class Server:
    def __init__(self, url: str, token: str) -> None:
        url = url if "://" in url else f"http://{url}"
        self.api, self._token = url.rstrip("/").removesuffix("/api") + "/api/", token.strip()
        self._local = threading.local()

    def call(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = self._session().request(
                method, self.api + path, timeout=(SECONDS_TO_CONNECT, SECONDS_TO_ANSWER),
                allow_redirects=False, **options,
            )  # fmt: skip
            answer: Any = None if response.status_code == 204 else response.json()
        except requests.JSONDecodeError as error:
            status = f"{response.status_code} {response.reason}"
            raise PageImproverError(f"{self.api} answered {status}, and not as the API.") from error
        except requests.RequestException as error:
            raise PageImproverError(
                f"{self.api} cannot be reached. Run this again to go on. {error}"
            ) from error
        if not response.ok:
            about_this_request = response.status_code in (400, 409, 413)
            raise (ServerRefusalError if about_this_request else PageImproverError)(
                answer["detail"]
            )
        return answer

    def _session(self) -> requests.Session:
        if not hasattr(self._local, "session"):
            session = self._local.session = requests.Session()
            session.auth = self._sign
            # Every request that this client makes is harmless to repeat.
            retry = Retry(5, backoff_factor=0.5, allowed_methods=None, status_forcelist=(502, 503))
            session.mount(self.api, HTTPAdapter(max_retries=retry))
        return self._local.session

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def find_or_create_book(server: Server, name: str, direction: str, collection: str) -> Any:
    found = server.call("GET", "books/", params={"name": name})["results"]
    if len(found) > 1:
        raise ServerRefusalError(f'Several books are called "{name}". Name it by its identifier.')
    if found and direction not in ("", found[0]["direction"]):
        raise ServerRefusalError(f'"{name}" is on the server, and reads the other way.')
    if found:
        return found[0]
    details = {"title": name, **({"direction": direction} if direction else {})}
    if collection:
        named = server.call("GET", "collections/", params={"name": collection})["results"]
        if not named:
            raise PageImproverError(f'You have no collection called "{collection}".')
        details["collection"] = named[0]["id"]
    return server.call("POST", "books/", json=details)


def send_photographs(
    server: Server, book: Any, files: Mapping[str, Path], at_once: int, adding: bool
) -> Iterator[str]:
    """Sends what the server lacks, and yields why it refused any."""
    path = f"books/{book['id']}/"
    uploads = server.call("POST", f"{path}check/", json={"names": list(files)})["uploads"]
    known = {(upload["name"], upload["sha256"]) for upload in uploads}
    known_names = {name for name, _ in known}
    if (
        book["spread_count"]
        and not adding
        and not any((n, sha256_of(files[n])) in known for n in known_names)
    ):
        raise ServerRefusalError(
            f'"{book["title"]}" holds other photographs. Pass --add if these belong with them.'
        )

    def send(group: list[str]) -> tuple[int, str]:
        try:
            _send_group(server, f"{path}photographs/", {name: files[name] for name in group}, known)
        except ServerRefusalError as error:
            return len(group), str(error)
        return len(group), ""

    pool = ThreadPoolExecutor(at_once)
    try:
        with tqdm(desc=book["title"], total=len(files), unit="photo", disable=None) as progress:
            for count, refusal in pool.map(send, _groups(files)):
                progress.update(count)
                if refusal:
                    yield refusal
    finally:
        pool.shutdown(cancel_futures=True)


def _groups(files: Mapping[str, Path]) -> list[list[str]]:
    """A request costs as much as several megabytes do, so small files travel together."""
    groups: list[list[str]] = []
    room = 0
    for name, path in files.items():
        size = max(path.stat().st_size, GROUP_BYTES // GROUP_FILES)
        if size > room:
            groups.append([])
            room = GROUP_BYTES
        groups[-1].append(name)
        room -= size
    return groups


def _send_group(
    server: Server, address: str, group: Mapping[str, Path], known: set[tuple[str, str]]
) -> None:
    form = _Form()
    for name, path in group.items():
        if path.stat().st_size > limits.most_bytes(name):
            raise ServerRefusalError(f"{name} is over the limit of size.")
        data = path.read_bytes() if path.stat().st_size <= GROUP_BYTES else None
        sha256 = sha256_of(path if data is None else data)
        if (name, sha256) in known:
            continue
        if data is None:
            with path.open("rb") as file:
                server.call("PUT", address, params={"name": name, "sha256": sha256}, data=file)
        else:
            form.add(name=name.encode(), sha256=sha256.encode(), file=data)
    if form.parts:
        server.call("POST", address, data=form, headers={"Content-Type": form.content_type})


class _Form:
    """A multipart body that is sent piece by piece. Joining it, as requests does, is far slower."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self._boundary = secrets.token_hex(16)
        self.content_type = f"multipart/form-data; boundary={self._boundary}"

    def add(self, **fields: bytes) -> None:
        for key, value in fields.items():
            names = f'name="{key}"' + ('; filename="file"' if key == "file" else "")
            head = f"--{self._boundary}\r\nContent-Disposition: form-data; {names}\r\n\r\n"
            self.parts += [head.encode(), value, b"\r\n"]

    def __iter__(self) -> Iterator[bytes]:
        return iter([*self.parts, f"--{self._boundary}--\r\n".encode()])

    def __len__(self) -> int:
        return sum(map(len, self))
