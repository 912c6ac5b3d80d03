"""The same work, done through the browser, the API, the command line and Python.

Each method is one feature, and returns when its result is in the user's hands.
"""

import json
import multiprocessing
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks import library
from harness import browser
from harness.installation import Installation
from harness.servers import wait_for

LONGEST_SECONDS, SECONDS_A_PICK = 3600, 1


class Interface(ExitStack):
    def __init__(self, book: Path, scratch: Path) -> None:
        super().__init__()
        self.book, self.scratch = book, scratch

    def before(self, feature: str) -> None:
        """What a feature needs that is no part of it."""


class Api(Interface):
    def __init__(self, book: Path, scratch: Path) -> None:
        super().__init__(book, scratch)
        self.studio = self.enter_context(Installation(scratch / "home"))
        (self.api,) = self.studio.people(sana="supervisor")
        self.studio.start()
        wait_for(lambda: self.api("status")["workers"])

    def before(self, feature: str) -> None:
        if feature == "calibrate":
            *first, self._last = self.api("work/claim", {"tab": "0" * 32, "count": 10})["items"]
            for item in first:
                self.api(f"spreads/{item['spread']['id']}/edits", {"revision": 0})
                time.sleep(SECONDS_A_PICK)
        elif feature == "marks":
            self.api.calibrate(1)
            while items := self.api("work/claim", {"tab": "0" * 32})["items"]:
                spread = items[0]["spread"]
                self.api(f"spreads/{spread['id']}/edits", {"revision": spread["revision"]})
            self._until_idle()

    def propose(self) -> None:
        def send(path: Path) -> None:
            where = {"name": path.name}
            self.api("books/1/photographs", method="PUT", params=where, data=path.read_bytes())

        self.api("books", {"title": "Book", "direction": "ltr"})
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(send, sorted(self.book.iterdir())))
        self.api("books/1/finish", {})
        self.api.wait_for_stage(1, "calibrating", seconds=LONGEST_SECONDS)

    def calibrate(self) -> None:
        self.api(f"spreads/{self._last['spread']['id']}/edits", {"revision": 0})
        self.api.wait_for_stage(1, "review", "ready", seconds=LONGEST_SECONDS)

    def list_pages(self) -> None:
        self.api("books/1/pages")

    def export(self, form: str = "images", **settings: str) -> None:
        made = self.api.export(1, format=form, settings=settings)
        address = f"{self.api.address}/api/exports/{made}/download/"
        with (self.scratch / form).open("wb") as file:
            shutil.copyfileobj(self.api.session.get(address, stream=True).raw, file, 2**20)

    def text(self) -> None:
        self.export("text")

    def figures(self) -> None:
        self.api("books/1/read", {})
        self._until_idle()
        self.api("books/1/figures")

    def marks(self) -> None:
        self.api("books/1", {"retouch": True}, "PATCH")
        self._until_marked()

    def _until_marked(self) -> None:
        self.api.wait_for_stage(1, "retouch")
        self._until_idle()

    def _until_idle(self) -> None:
        def is_idle() -> bool:
            return (
                not self.api("books/1/outline")["is_being_read"]
                and not self.api("status")["queues"]
            )

        wait_for(is_idle, LONGEST_SECONDS)


class Browser(Api):
    def __init__(self, book: Path, scratch: Path) -> None:
        super().__init__(book, scratch)
        self.page = self.enter_context(browser.chromium()).new_page()
        self.page.set_default_timeout(1000 * LONGEST_SECONDS)
        browser.log_in(self.page, self.studio.address, "sana")

    def propose(self) -> None:
        self.page.goto(f"{self.studio.address}/books/add/")
        self.page.locator("#folder").set_input_files(self.book)
        self.page.get_by_text("Files to send").wait_for()
        self.page.get_by_label("The left page").check()
        self.page.get_by_role("button", name="Upload").click()
        self.page.get_by_role("link", name="Calibrate").wait_for()

    def calibrate(self) -> None:
        self.page.goto(f"{self.studio.address}/spreads/{self._last['spread']['id']}/")
        browser.showing(self.page)
        self.page.keyboard.press("Enter")
        self.api.wait_for_stage(1, "review", "ready", seconds=LONGEST_SECONDS)

    def list_pages(self) -> None:
        self._open("pages/")
        wait_for(lambda: self.page.locator("#sheet img").first.evaluate("img => img.naturalWidth"))

    def export(self, form: str = "images", **settings: str) -> None:
        self._open("")
        self.page.get_by_label("Format").select_option(form)
        self.page.locator("#export, #export-early").click()
        with self.page.expect_download() as download:
            self.page.locator(".download").first.click()
        download.value.path()

    def figures(self) -> None:
        self._open("figures/")
        with self.page.expect_response("**/read/"):
            self.page.get_by_role("button", name="Read it now").click()
        self._until_idle()

    def marks(self) -> None:
        self._open("details/")
        self.page.get_by_label("Retouch stamps").check()
        self.page.get_by_role("button", name="Save").click()
        self._until_marked()

    def _open(self, path: str) -> None:
        self.page.goto(f"{self.studio.address}/books/1/{path}")


class Command(Interface):
    def __init__(self, book: Path, scratch: Path) -> None:
        super().__init__(book, scratch)
        self.studio, self.picks = Installation(scratch / "home"), scratch / "picks.json"
        self.studio.people(sana="supervisor")

    def before(self, feature: str) -> None:
        if feature == "calibrate":
            lines = map(json.loads, self._run("crop", self.book).splitlines())
            picks = {
                line["file"]: {side: line[side]["corners"] for side in ("left", "right")}
                for line in lines
                if line["suggested"]
            }
            self.picks.write_text(json.dumps(picks))
        elif feature == "marks":
            self._run("crop", self.book, "--direction=ltr", "--out=pages")

    def propose(self) -> None:
        self._run("add", "Book", self.book, "--direction=ltr", "--wait")

    def calibrate(self) -> None:
        self._run("crop", self.book, "--picks", self.picks)

    def list_pages(self) -> None:
        self.export("crops")

    def export(self, form: str = "images") -> None:
        self._run("export", "Book", "--unreviewed", "--format", form, "--out", form)

    def text(self) -> None:
        self.export("text")

    def figures(self) -> None:
        self.export("figures")

    def marks(self) -> None:
        self._run("retouch", "pages", "--out=retouched")

    def recover(self) -> None:
        self._run("recover", self.book, "pages", "--out=recovered.json")

    def _run(self, *arguments: object) -> str:
        if (done := self.studio.run(*arguments)).returncode:
            raise RuntimeError(done.stderr)
        return done.stdout


class Python(Interface):
    """Each feature is a function in `library`, run in a process of its own to see its memory."""

    def __init__(self, book: Path, scratch: Path) -> None:
        super().__init__(book, scratch)
        self._pool = self.enter_context(multiprocessing.get_context("spawn").Pool(1))
        self._pool.apply(library.begin, (book, scratch))

    def __getattr__(self, feature: str) -> Callable[[], Any]:
        function = getattr(library, feature)
        return lambda: self._pool.apply(function)

    def before(self, feature: str) -> None:
        if feature == "text":
            self.export()
