import io
import zipfile

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from harness.browser import showing
from harness.installation import PASSWORD
from pageimprover.crops import Rectangle
from pageimprover.cutting import cut
from pageimprover.photographs import read


def likeness(one, other):
    small = (np.asarray(image.convert("L").resize((60, 80))).ravel() for image in (one, other))
    return np.corrcoef(*small)[0, 1]


def test_from_a_dropped_folder_to_the_downloaded_zip(installation, open_page, folder, labels):
    (folder / "11.jpg").write_bytes(b"")
    (folder / "notes.txt").write_text("not a page")
    page = open_page()
    page.set_default_timeout(90_000)
    page.goto(installation.start())
    page.get_by_label("Login name").fill("sana")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Add a book").click()
    page.wait_for_load_state()

    devtools = page.context.new_cdp_session(page)
    dropped = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send(
            "Input.dispatchDragEvent", {"type": step, "x": 680, "y": 200, "data": dropped}
        )
    expect(page.locator("#chosen")).to_have_text("Files to send: 11. Other files: 1.")
    page.get_by_label("The right page").check()
    page.get_by_role("button", name="Upload").click()

    page.get_by_role("link", name="Calibrate").wait_for()
    expect(page.locator(".notice.error")).to_contain_text("11.jpg It is empty")
    page.get_by_role("link", name="Calibrate").click()
    spread, done = 0, page.get_by_text("All done.")
    for left in range(5, 0, -1):
        spread = showing(page, spread)
        expect(page.locator("#place")).to_have_text(f"Calibration: {left} left")
        page.keyboard.press("Enter")
    while True:
        done.or_(page.get_by_text("Review:")).wait_for()
        if done.is_visible():
            break
        spread = showing(page, spread)
        page.keyboard.press("Enter")
        page.locator(f'#editor:not([data-showing="{spread}"])').wait_for()
    page.get_by_role("link", name="Leave the editor").click()
    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Book.zip").click()

    assert download.value.suggested_filename == "Book.zip"
    with zipfile.ZipFile(download.value.path()) as zipped:
        pages = [Image.open(io.BytesIO(zipped.read(name))) for name in zipped.namelist()]
    expected = [
        Image.fromarray(cut(read(folder / name), Rectangle.fit(sides[side]))[..., ::-1])
        for name, sides in labels.items()
        for side in sorted(sides, reverse=True)
    ]
    for number, found in enumerate(pages):
        assert np.allclose(found.size, expected[number].size, rtol=0.04)
        assert np.argmax([likeness(found, each) for each in expected]) == number
