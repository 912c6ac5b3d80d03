from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

from harness.installation import PASSWORD
from harness.servers import find_program


@contextmanager
def chromium() -> Iterator[Browser]:
    program = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


def log_in(page: Page, address: str, username: str) -> None:
    page.goto(f"{address}/login/")
    page.get_by_label("Login name").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def showing(page: Page, other_than: int = 0) -> int:
    """Wait until the editor has a photograph on the screen, and give its spread's id."""
    editor = page.locator(
        f'#editor[data-showing]:not([data-showing=""],[data-showing="{other_than}"])'
    )
    return int(editor.get_attribute("data-showing") or 0)
