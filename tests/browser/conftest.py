import pytest

from harness import browser as browsers
from tests.conftest import needing_program

# A test clicks sooner than a person can. This makes it wait until the page's modules have run.
WAIT_FOR_SCRIPTS = """
const untouchable = new CSSStyleSheet();
untouchable.replaceSync("body { pointer-events: none }");
document.adoptedStyleSheets = [untouchable];
addEventListener("DOMContentLoaded", () => (document.adoptedStyleSheets = []));
"""


@pytest.fixture
def open_page(installation):
    """Each call gives a page in a browser profile of its own, logged in if a name is given."""
    errors = []

    def watch(page):
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda m: "Content Security" in m.text and errors.append(m.text))

    with needing_program(browsers.chromium) as chromium:

        def make(username=None, **options):
            context = chromium.new_context(viewport={"width": 1366, "height": 768}, **options)
            context.on("page", watch)
            context.add_init_script(WAIT_FOR_SCRIPTS)
            page = context.new_page()
            if username:
                browsers.log_in(page, installation.address, username)
            return page

        yield make
    assert errors == []
