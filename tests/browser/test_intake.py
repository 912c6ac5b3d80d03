import re

import cv2
import pytest
from playwright.sync_api import expect

from harness.servers import wait_for


@pytest.mark.long
def test_a_thousand_files_resume_after_the_tab_is_closed(installation, open_page, tmp_path):
    (source := tmp_path / "Big").mkdir()
    for number in range(1, 1201):
        (source / f"{number}.jpg").write_bytes(b"%d" % number)
    (sana,) = installation.people(sana="supervisor")
    installation.start()

    def begin():
        page, sent = open_page("sana"), []
        page.on("request", lambda request: request.method == "PUT" and sent.append(request.url))
        page.goto(f"{installation.address}/books/add/")
        page.locator("#folder").set_input_files(source)
        expect(page.locator("#chosen")).to_contain_text("1200")
        page.get_by_label("The left page").check()
        page.get_by_role("button", name="Upload").click()
        return page, sent

    page, _ = begin()
    expect(page.locator("#count")).to_have_text(re.compile(r"^[3-9]\d\d /"), timeout=60_000)
    page.close()
    page, sent = begin()
    page.wait_for_url("**/books/1/", timeout=120_000)
    assert 0 < len(sent) <= 900
    assert sana("books/1")["spread_count"] == 1200


def test_a_book_is_mended_binned_and_restored(installation, open_page, folder):
    cv2.imwrite(folder / "6.jpg", cv2.imread(folder / "6.jpg") // 3)
    spare = (folder / "10.jpg").rename(folder.parent / "spare.jpg")
    (sana,) = installation.people(sana="supervisor")
    installation.run("add", "Diwan", folder, "--direction=ltr", "--wait")
    installation.start()
    page = open_page("sana")
    page.get_by_role("link", name="Diwan").click()
    expect(page.locator("#questions")).to_contain_text("dark beside its neighbours")

    def press(name, file=None):
        with page.expect_navigation():
            if file:
                with page.expect_file_chooser() as chooser:
                    page.get_by_role("button", name=name).click()
                chooser.value.set_files(file)
            else:
                page.get_by_role("button", name=name).click()

    page.get_by_role("link", name="Mend", exact=True).click()
    press("Replace ticked", spare)
    page.goto(f"{installation.address}/books/1/photographs/")
    page.get_by_label("2 2.jpg").check()
    page.get_by_label("After number").fill("4")
    press("Move ticked")
    page.get_by_label("9 9.jpg").check()
    press("Exclude")
    page.get_by_label("After number").fill("0")
    press("Insert a file", folder / "9.jpg")
    page.get_by_label("After number").fill("0")
    press("Insert a file", (folder / "9.jpg").rename(folder / "first.jpg"))
    page.get_by_label("Turn", exact=True).select_option("Upside down")
    press("Turn all")
    rows = sana("books/1/photographs")["results"]
    assert [row["name"][0] for row in rows] == list("f134256789")
    assert ({row["turn"] for row in rows}, rows[-1]["excluded"]) == ({2}, True)
    wait_for(lambda: sana("books/1")["stage"] == "calibrating" and not sana("books/1/questions"))

    page.goto(f"{installation.address}/books/1/details/")
    press("Delete the book")
    assert sana("books")["count"] == 0
    press("Restore")
    expect(page.get_by_role("heading", name="Diwan")).to_be_visible()


def test_the_api_can_be_browsed_and_tried_with_no_other_host(installation, open_page):
    installation.people(sana="supervisor")
    installation.start()
    page, asked = open_page("sana"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{installation.address}/api/")
    page.get_by_text("/api/people/me/").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"sana"')
    assert all(url.startswith((installation.address, "data:")) for url in asked)
