import os

import pytest
from axe_playwright_python.sync_playwright import Axe

from harness.browser import showing

PAGES = """
    login work books books/1 books/2 books/add books/1/details books/1/pages books/1/assign/review
    collections people account account/password dashboard missing
    books/1/photographs books/import bin budget status models exports presets
    books/2/preview books/2/figures books/2/numbers
"""
BOOKS = """
from review import outcomes
from accounts.models import User
book = fabricate.book("دیوانِ غالب", 8, [1, 2, 3], direction="rtl")
outcomes.flag(User.objects.first(), book.spreads.last(), "reshoot", "Blurred")
fabricate.book("A finished book", 3)
fabricate.book("A deleted book", 1, binned_at=book.stage_since)
book.questions.create(doubt="dark", text="This is dark.", spread=book.spreads.first())
"""


@pytest.mark.parametrize(("scheme", "size"), [("light", (1366, 768)), ("dark", (1920, 1080))])
def test_no_screen_has_a_serious_fault(installation, open_page, scheme, size):
    """Set SCREENSHOTS to a folder to keep a picture of each screen."""
    installation.people(sana="supervisor", omar="operator")
    installation.python(BOOKS)
    installation.start()
    page = open_page("sana", color_scheme=scheme)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    faults = []

    def check(name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{scheme}-{name.replace('/', '-')}.png")
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        for found in Axe().run(page).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                faults.append((name, found["id"], found["nodes"][0]["html"]))

    for path in PAGES.split():
        page.goto(f"{installation.address}/{path}/")
        page.wait_for_timeout(150)
        check(path)
    page.goto(f"{installation.address}/work/begin/")
    showing(page)
    check("editor")
    for key, dialog in {"?": "help", "h": "history", "m": "many", "u": "note"}.items():
        page.keyboard.press(key)
        page.locator(f"#{dialog}-dialog").wait_for()
        page.wait_for_load_state("networkidle")
        check(dialog)
        page.keyboard.press("Escape")
        page.wait_for_timeout(100)
    assert faults == []
