"""Times the queues, the overviews and the editor in a large archive.

python -m benchmarks.team FULL_SIZE_FOLDER [--books 2000] [--postgresql]
"""

import statistics
import tempfile
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

import click
from playwright.sync_api import Page

from benchmarks.captures import make_captures
from benchmarks.saving import save
from benchmarks.timing import seconds
from harness import browser, servers
from harness.installation import Client, Installation

SPREADS_TO_ACCEPT, GLANCE_SECONDS = 60, 0.5
# From the key press to the first frame that is painted after the next photograph is drawn.
WATCH_EDITOR = """
window.waits = [];
let pressed;
addEventListener("keydown", (event) => (pressed = [event.timeStamp, editor.dataset.showing]), true);
new MutationObserver(() => {
  if (!pressed || ["", pressed[1]].includes(editor.dataset.showing)) return;
  const [at] = pressed;
  pressed = null;
  requestAnimationFrame(() => setTimeout(() => waits.push((performance.now() - at) / 1000)));
}).observe(editor, { attributes: true });
"""
SCROLL_SHEET = """async () => {
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); gaps.length < 600; ) {
    scrollBy(0, 40);
    const now = await new Promise(requestAnimationFrame);
    gaps.push((now - last) / 1000);
    last = now;
  }
  return gaps;
}"""


timed: dict[str, list[float]] = {}


def row(name: str) -> list[str]:
    high = statistics.quantiles(timed[name], n=20, method="inclusive")[-1]
    return [name, *(f"{1000 * each:.0f} ms" for each in (statistics.median(timed[name]), high))]


def time_queue(name: str, api: Client) -> None:
    claims, saves, tab = [], [], str(uuid.uuid4())
    for _ in range(100):
        start = time.perf_counter()
        spread = api("work/claim", {"tab": tab})["items"][0]["spread"]
        claimed = time.perf_counter()
        api(f"spreads/{spread['id']}/edits", {"revision": spread["revision"], "seconds": 2})
        claims.append(claimed - start)
        saves.append(time.perf_counter() - claimed)
    timed[f"Claim, {name}"] = claims
    timed[f"Save, {name}"] = saves


def time_page(page: Page, name: str, url: str) -> None:
    def fetch() -> None:
        assert page.request.get(url, max_redirects=0).ok

    timed[name] = [seconds(fetch) for _ in range(20)]


def time_editor(studio: Installation, api: Client, page: Page, folder: Path) -> None:
    studio.run("add", "Captures", folder, "--direction=ltr")
    book = api("books", params={"q": "Captures"})["results"][0]["id"]
    api.calibrate(book)
    while items := api("work/claim", {"tab": "0" * 32, "book": book})["items"]:
        api(f"spreads/{items[0]['spread']['id']}/edits", {"revision": 0})
    api(f"books/{book}/decisions", {"decision": "send_back", "note": "All", "every_side": True})
    page.goto(f"{studio.address}/books/{book}/work/")
    spread = browser.showing(page)
    page.evaluate(WATCH_EDITOR)
    for _ in range(SPREADS_TO_ACCEPT):
        time.sleep(GLANCE_SECONDS)
        page.keyboard.press("Enter")
        spread = browser.showing(page, spread)
    timed["Enter to the next spread on screen"] = page.evaluate("waits")


@click.command()
@click.argument("originals", type=click.Path(exists=True, path_type=Path))
@click.option("--books", default=2000, help="Of 500 sides each.")
@click.option("--postgresql", is_flag=True, help="PostgreSQL and Redis in place of SQLite.")
def main(originals: Path, books: int, postgresql: bool) -> None:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        environment = {}
        if postgresql:
            environment["DATABASE_URL"] = stack.enter_context(servers.postgresql()).url
            environment["REDIS_URL"] = stack.enter_context(servers.redis()).url
        studio = stack.enter_context(Installation(scratch / "home", None, **environment))
        sana, omar = studio.people(sana="supervisor", omar="operator")
        studio.python(f"from benchmarks.archive import fill; fill({books})")
        long_book = int(studio.python("print(fabricate.book('Long', 1000).pk)"))
        make_captures(originals, scratch / "book", SPREADS_TO_ACCEPT + 3)
        studio.start()
        sana.wait_for_stage(long_book, "ready")
        time.sleep(5)

        time_queue("operator", omar)
        time_queue("supervisor", sana)
        chromium = stack.enter_context(browser.chromium())
        for name, paths in {
            "omar": ["work/", "books/"],
            "sana": ["books/", "books/?q=book+17", "dashboard/"],
        }.items():
            page = chromium.new_page(viewport={"width": 1366, "height": 768})
            browser.log_in(page, studio.address, name)
            for path in paths:
                time_page(
                    page,
                    f"`/{path}`, for {'an operator' if name == 'omar' else 'a supervisor'}",
                    f"{studio.address}/{path}",
                )
        sheet = f"{studio.address}/books/{long_book}/pages/"
        time_page(page, "Contact sheet of 2,000 pages", sheet)
        page.goto(sheet)
        timed["A frame while scrolling it"] = page.evaluate(SCROLL_SHEET)
        time_editor(studio, sana, page, scratch / "book")
    headings = ["PostgreSQL" if postgresql else "SQLite", "Median", "95th percentile"]
    save(f"team_{headings[0].lower()}", books=books, table=[headings, *map(row, timed)])


if __name__ == "__main__":
    main()
