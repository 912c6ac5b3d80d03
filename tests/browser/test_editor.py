import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import showing
from harness.servers import wait_for
from pageimprover.crops import Rectangle


@pytest.fixture
def sana(installation):
    (client,) = installation.people(sana="supervisor")
    installation.python("fabricate.book('Diwan', 6, [1, 2, 3, 4])")
    installation.start()
    return client


@pytest.fixture
def page(installation, open_page, sana):
    opened = open_page("sana")
    opened.goto(f"{installation.address}/work/begin/")
    showing(opened)
    return opened


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved(sana, spread, revision=1):
    wait_for(lambda: sana(f"spreads/{spread}")["revision"] == revision, 10)
    return sana(f"spreads/{spread}")


def crop(spread, side):
    found = Rectangle.fit(spread["sides"][side]["corners"])
    shape = found.centre_x, found.centre_y, found.width, found.height, np.degrees(found.angle)
    return pytest.approx(shape, abs=0.06)


def preview(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.locator("#previews canvas").first.evaluate("canvas => canvas.toDataURL()")


def test_keys_move_resize_rotate_and_undo(page, sana):
    before = preview(page)
    press(page, "ArrowDown Shift+ArrowDown a Shift+ArrowLeft 2 e Shift+E Escape ArrowUp z")
    assert preview(page) != before
    press(page, "Enter")
    spread = saved(sana, 1)
    assert crop(spread, "left") == (257, 307, 366, 500, 0)
    assert crop(spread, "right") == (640, 300, 360, 500, 0.7)

    showing(page, 1)
    press(page, "z")
    assert showing(page, 2) == 1
    assert saved(sana, 1, 2)["sides"]["left"]["source"] == "proposed"
    press(page, "y Enter")
    assert crop(saved(sana, 1, 3), "left") == (240, 280, 360, 500, 0)


def test_keys_work_under_an_urdu_layout(page, sana):
    devtools = page.context.new_cdp_session(page)
    for key, code in [("۲", "Digit2"), ("د", "KeyD"), ("ArrowRight", "ArrowRight"), ("؟", "Slash")]:
        devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press(page, "Escape")
    page.get_by_role("button", name="Save").click()
    assert crop(saved(sana, 1), "right") == (640.5, 300, 361, 500, 0)


def test_the_mouse_moves_resizes_and_rotates(page, sana):
    box = page.locator("#canvas").bounding_box()
    scale = (box["width"] - 34) / 900

    def on_screen(x, y):
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return middle[0] + (x - 450) * scale, middle[1] + (y - 300) * scale

    def drag(start, end, magnified=False):
        page.mouse.move(*on_screen(*start))
        page.mouse.down()
        page.mouse.move(*on_screen(*end), steps=3)
        assert page.locator("#magnifier").is_visible() == magnified
        page.mouse.up()
        page.evaluate("new Promise(requestAnimationFrame)")

    drag((80, 50), (100, 80), magnified=True)
    drag((640, 300), (650, 310))
    knob = 60 - 22 / scale
    drag((650, knob), (650 + (310 - knob) * np.tan(np.radians(5)), knob))
    press(page, "Enter")
    spread = saved(sana, 1)
    assert crop(spread, "left") == (270, 315, 340, 470, 0)
    assert crop(spread, "right") == (650, 310, 360, 500, 5)


def test_zooming_in_fetches_the_full_resolution(page):
    with page.expect_response("**/full.jpg") as response:
        press(page, "Equal Equal")
    assert response.value.ok


def test_each_outcome_has_its_key(page, sana):
    press(page, "n")
    assert showing(page, 1) == 2
    press(page, "2 o Enter")
    assert crop(saved(sana, 2), "page") == (640, 300, 360, 500, 0)
    assert showing(page, 2) == 3
    press(page, "x Enter")
    assert saved(sana, 3)["layout"] == "none"
    assert showing(page, 3) == 4
    press(page, "r")
    page.keyboard.type("Blurred")
    press(page, "Enter")
    assert showing(page, 4) == 1
    expect(page.locator("#saving")).to_have_text("Saved")
    (item,) = sana("spreads/4")["items"]
    assert (item["state"], item["note"]) == ("reshoot", "Blurred")


def test_a_nudge_goes_to_the_pages_ticked_on_the_sheet_and_is_undone_as_one(
    installation, page, sana
):
    page.goto(f"{installation.address}/books/1/pages/")
    page.get_by_label("Select 9").click()
    page.get_by_label("Select 11").click(modifiers=["Shift"])
    page.locator("#sheet a").nth(3).click()
    assert showing(page) == 2
    press(page, "Shift+ArrowLeft m")
    expect(page.locator("#many-pages img")).to_have_count(3)
    press(page, "Enter")
    expect(page.locator("#message")).to_contain_text("Applied")
    assert crop(saved(sana, 6), "right") == (634, 300, 360, 500, 0)
    assert sana("spreads/4")["revision"] == 0
    press(page, "z")
    expect(page.locator("#message")).to_contain_text("Undone")
    assert crop(saved(sana, 6, 2), "right") == (640, 300, 360, 500, 0)

    press(page, "h")
    page.get_by_role("button", name="Restore").first.click()
    assert crop(saved(sana, 2, 3), "right") == (634, 300, 360, 500, 0)
