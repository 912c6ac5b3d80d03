import pytest
from playwright.sync_api import expect

from harness.browser import showing
from harness.servers import wait_for


@pytest.fixture
def sana(installation):
    """The supervisor's API, on a book of eight routed spreads."""
    clients = installation.people(sana="supervisor", omar="operator", zara="operator")
    installation.python("fabricate.book('Diwan', 8, range(9))")
    installation.start()
    return clients[0]


def begin(page):
    expect(page.get_by_role("link", name="Begin")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("Enter")
    return showing(page)


def accept(page, spread, count):
    seen = [spread]
    for _ in range(count - 1):
        page.keyboard.press("Enter")
        seen.append(showing(page, seen[-1]))
    page.keyboard.press("Enter")
    return seen


def test_two_operators_clear_their_shares_by_keyboard(installation, open_page, sana):
    boss = open_page("sana")
    boss.get_by_role("link", name="Diwan").click()
    boss.get_by_role("link", name="Assign Review").click()
    for name in ("omar", "zara"):
        boss.get_by_role("checkbox", name=name).check()
    boss.get_by_role("button", name="Save").click()
    expect(boss.get_by_text("zara 50%")).to_be_visible()

    omar, zara = open_page("omar"), open_page("zara")
    first = begin(omar), begin(zara)
    assert accept(omar, first[0], 4) == [1, 2, 3, 4]
    expect(omar.locator("#idle")).to_contain_text("other people have open")
    expect(omar.locator("#idle")).not_to_contain_text("All done")
    assert accept(zara, first[1], 4) == [5, 6, 7, 8]
    expect(zara.locator("#idle")).to_contain_text("All done.")
    sana.wait_for_stage(1, "ready")
    assert [sana(f"spreads/{pk}/edits")[0]["author"] for pk in (4, 5)] == ["omar", "zara"]


def test_closing_the_tab_returns_its_sides(installation, open_page, sana):
    sana("collections", {"name": "Lithographs", "members": [2, 3]})
    sana("books/1", {"collection": 1}, "PATCH")
    omar, zara = open_page("omar"), open_page("zara")
    assert begin(omar) == 1
    assert accept(zara, begin(zara), 5) == [4, 5, 6, 7, 8]
    expect(zara.locator("#idle")).to_contain_text("other people have open: 3")
    omar.close()
    # Well inside the lease of a minute.
    zara.set_default_timeout(15_000)
    assert showing(zara) == 1


@pytest.mark.parametrize(("key", "winner"), [("Enter", "omar"), ("t", "sana")])
def test_a_stale_save_is_shown_and_loses_nothing(installation, open_page, sana, key, winner):
    sana("books/1/queues/review", {"shares": [{"operator": 2}]}, "PUT")
    omar = open_page("omar")
    begin(omar)
    theirs = [[90, 60], [400, 60], [400, 500], [90, 500]]
    sana("spreads/1/edits", {"revision": 0, "crops": {"left": theirs}})
    omar.keyboard.press("Shift+ArrowRight")
    omar.keyboard.press("Enter")
    expect(omar.locator("#blocked")).to_contain_text("sana saved 1.jpg after you opened it")
    assert sana("spreads/1")["sides"]["left"]["corners"] == theirs

    omar.reload()
    showing(omar)
    expect(omar.locator("#saving")).to_contain_text("Unsaved: 1")
    omar.keyboard.press("c")
    expect(omar.locator("#comparing")).to_be_visible()
    assert showing(omar, 2) == 1
    omar.keyboard.press(key)
    expect(omar.locator("#saving")).to_have_text("Saved")
    newest = sana("spreads/1/edits")[0]
    assert newest["author"] == winner
    assert newest["crops"]["left"][0] == ([86, 50] if winner == "omar" else theirs[0])


def test_saves_made_while_the_server_is_down_arrive_later(installation, open_page, sana):
    page = open_page("sana")
    page.goto(f"{installation.address}/work/begin/")
    showing(page)
    page.wait_for_load_state("networkidle")
    installation.stop(kill=True)
    accept(page, 1, 2)
    expect(page.locator("#saving")).to_contain_text("Unsaved: 2")
    installation.start()
    wait_for(lambda: sana("spreads/2")["revision"] == sana("spreads/1")["revision"] == 1)
    expect(page.locator("#saving")).to_have_text("Saved")
