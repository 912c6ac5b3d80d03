import io
import json
import os
import re
import zipfile

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from harness import typeset
from harness.browser import showing


def look_at(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(500)
        page.screenshot(path=f"{folder}/{name}.png")
    found = Axe().run(page).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []


def begin(installation, open_page, shots, details=""):
    installation.people(sana="supervisor")
    installation.python(
        f"from harness.typeset import *; book_of({shots}, reads_text=False, {details})"
    )
    installation.start()
    page = open_page("sana")
    page.set_default_timeout(60_000)
    page.goto(f"{installation.address}/books/1/")
    return page


def export(page, form, name):
    page.get_by_label("Format").select_option(form)
    with page.expect_navigation():
        page.locator("#export").click()
    with page.expect_download() as download:
        page.locator(".notice", has_text=name).locator(".download").first.click()
    return download.value.path()


def test_from_a_proposed_mark_through_the_brush_to_the_export(installation, open_page):
    page = begin(installation, open_page, "[[stamped(page(1)), page(2)]]")
    page.get_by_role("link", name="Details").click()
    page.get_by_label("Retouch stamps").check()
    page.get_by_role("button", name="Save").click()
    page.locator("#work").click()
    showing(page)
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("each mark")
    page.keyboard.press("w")
    expect(page.locator("#mark")).to_contain_text("to be removed whole")
    page.keyboard.press("y")
    expect(page.locator("#mark")).to_have_text("Mark 1 of 1: to be removed")
    page.keyboard.press("2")
    for _ in range(4):
        page.keyboard.press("]")
    box = page.locator("#before").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.73, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.73, box["y"] + box["height"] - 5, steps=4)
    page.mouse.up()
    showing(page)
    look_at(page, "retouch")
    page.keyboard.press("Enter")
    page.get_by_text("All done.").wait_for()
    page.get_by_role("link", name="Leave the editor").click()

    with zipfile.ZipFile(export(page, "images", "ZIP of pages")) as zipped:
        first = np.asarray(Image.open(io.BytesIO(zipped.read("0001.jpg"))))[..., ::-1]
    stamped = typeset.stamped(typeset.page(1))
    assert typeset.redness(first[:, :205]) < 0.2 * typeset.redness(stamped[:, :205])
    assert typeset.redness(first[:, 250:]) > 0.7 * typeset.redness(stamped[:, 250:])


def test_a_moved_boundary_and_a_turned_figure_reach_the_exports(installation, open_page):
    shots = "[[page(1)], [page(2), illustrated(page(3))], [page(4), page(5)]]"
    page = begin(installation, open_page, shots, "direction='rtl'")
    page.get_by_role("link", name="Contact sheet").click()
    page.locator("#boundary-core").drag_to(page.locator("[data-number='3']"))
    expect(page.locator("[data-part=front]")).to_have_count(2)
    page.locator("#boundary-back").drag_to(page.locator("[data-number='5']"))
    expect(page.locator("[data-part=back]")).to_have_count(1)
    look_at(page, "bands")

    page.goto(f"{installation.address}/books/1/numbers/")
    page.get_by_role("button", name="Suggest").click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#labels")).to_have_text("Saved: – i 1 2 3")
    page.goto(f"{installation.address}/books/1/preview/")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("figcaption")).to_have_text(["i", "1"])
    look_at(page, "preview")

    page.goto(f"{installation.address}/books/1/figures/")
    page.locator("#gallery li").wait_for()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("r")
    expect(page.locator("#gallery")).to_contain_text("turned 90°")
    look_at(page, "gallery")
    page.keyboard.press("b")
    page.get_by_label("Left").fill("30")
    look_at(page, "box")
    with page.expect_response(re.compile("/api/figures/")):
        page.keyboard.press("Enter")

    page.goto(f"{installation.address}/books/1/")
    with zipfile.ZipFile(export(page, "figures", "Upright illustrations")) as zipped:
        (figure,) = json.loads(zipped.read("figures.json"))
    assert (figure["page"], figure["degrees_clockwise"], figure["left"]) == (3, 90, 0.3)
    with zipfile.ZipFile(export(page, "iiif", "IIIF manifest")) as zipped:
        assert [
            len(part["items"]) for part in json.loads(zipped.read("manifest.json"))["structures"]
        ] == [2, 2, 1]
    look_at(page, "exports")


def test_a_corner_moves_by_itself_when_perspective_is_corrected(installation, open_page):
    page = begin(installation, open_page, "[[page(1), page(2)]]", "perspective=True")
    (api,) = installation.people(root="administrator")
    before = np.array(api("spreads/1")["sides"]["left"]["corners"])
    page.goto(f"{installation.address}/spreads/1/")
    showing(page)
    for key in ("3", "3", *["Shift+ArrowLeft"] * 6):
        page.keyboard.press(key)
    look_at(page, "perspective")
    with page.expect_response(re.compile("/edits/")):
        page.keyboard.press("Enter")
    moved = np.array(api("spreads/1")["sides"]["left"]["corners"]) - before
    assert moved.round().tolist() == [[0, 0], [-50, 0], [0, 0], [0, 0]]
