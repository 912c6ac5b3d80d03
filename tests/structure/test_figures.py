import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from harness import typeset
from pageimprover.figures import orientation
from pageimprover.figures.finding import overlap
from pageimprover.figures.orientation import Orienter
from pageimprover.training.drawings import drawings_in
from pageimprover.training.figures import turning_head
from pageimprover_site.processing import work_off
from structure.steps import FindFigures
from tests.helpers import at, command, exported, members, picture, save

PLATE = (0.12, 260 / 700, 0.88, 620 / 700)


def test_the_command_names_the_correction(tmp_path, monkeypatch):
    # The model has never seen so plain a drawing: it is right about it, but not sure.
    bold = replace(orientation.load(), threshold=0.5)
    monkeypatch.setattr(orientation, "load", lambda folder: bold)
    drawing = typeset.illustrated(typeset.page(1))[260:620, 60:440]
    for turns in range(4):
        cv2.imwrite(tmp_path / f"{turns}.png", np.rot90(drawing, turns))
    result = command("orient", *(tmp_path / f"{turns}.png" for turns in range(5)))
    assert [line.get("correction") for line in result.lines] == [
        "upright",
        "rotate_90_clockwise",
        "rotate_180",
        "rotate_90_counterclockwise",
        None,
    ]
    assert result.exit_code == 1


@pytest.mark.parametrize(("chance", "turn"), [(0.989, 0), (0.991, 2)])
def test_below_the_threshold_a_figure_is_left_upright(chance, turn):
    assert Orienter(lambda pixels: np.array([1 - chance, 0, chance, 0]), 0.99).orient(None) == (
        turn,
        chance,
    )


def test_figures_are_found_mended_and_exported_and_a_persons_stay(api, supervisor):
    book = typeset.book_of(
        [[typeset.page(1), typeset.illustrated(typeset.page(2))]], reads_text=False
    )
    client, listed = api(supervisor), f"/api/books/{book.pk}/figures/"
    work_off(book, more=[FindFigures])
    (figure,) = client.get(listed).json()
    assert (figure["page"], figure["turn"], overlap(figure["box"], PLATE) > 0.7) == (2, 0, True)

    path = f"/api/figures/{figure['id']}/"
    (figure,) = client.post(path, {"revision": 0, "turn": 1, "box": PLATE}).json()
    assert client.post(path, {"revision": 0, "turn": 2}).status_code == 409
    assert figure["offers_page_turn"]
    assert picture(members(exported(book))["0002.jpg"]).size == (500, 700)
    client.post(path, {"revision": 1, "turn_page": True})
    assert picture(members(exported(book))["0002.jpg"]).size == (700, 500)

    save(supervisor, book, 1, crops={"right": at(book, 1).crop("right").corners + 6})
    work_off(book, more=[FindFigures])
    files = members(exported(book, "figures"))
    assert [
        (row["page"], row["degrees_clockwise"]) for row in json.loads(files["figures.json"])
    ] == [(2, 90)]
    assert picture(files["0001.jpg"]).size == (360, 380)


def test_the_turning_head_learns_each_turn_and_is_tried_on_unseen_books():
    rng = np.random.default_rng(0)
    summaries = rng.normal(0, 3, (80, 1, 12)) + np.eye(4, 12) + rng.normal(0, 0.2, (80, 4, 12))
    books, no_lettering = [f"book {n % 8}" for n in range(60)], np.zeros((60, 4))
    head = turning_head(summaries, no_lettering, books)
    assert head["turn"].argmax(1).tolist() == [0, 1, 2, 3]
    assert head["trial"][:2].tolist() == [60, 1]
    assert turning_head(rng.normal(size=(80, 4, 40)), no_lettering, books)["trial"][1] < 0.5


@pytest.mark.parametrize("turns", range(4))
def test_a_diagram_is_set_upright_by_its_labels(turns):
    diagram = np.full((500, 500, 3), 235, np.uint8)
    for radius in (70, 150, 230):
        cv2.circle(diagram, (250, 250), radius, (30, 30, 30), 2)
    for row, name in enumerate(["Saturn", "Jupiter", "Terra", "Mercury", "Fig. 12"]):
        place = (205, 75 + 90 * row)
        cv2.putText(diagram, name, place, cv2.FONT_HERSHEY_COMPLEX, 0.8, (20, 20, 20), 1, 16)
    assert orientation.load().chances(np.ascontiguousarray(np.rot90(diagram, turns)))[turns] > 0.8


def test_drawings_are_trimmed_and_those_with_nothing_to_see_are_passed_over(tmp_path):
    clear = np.zeros((300, 300, 4), np.uint8)
    cv2.imwrite(tmp_path / "empty.png", clear)
    clear[50:250, 100:200] = (0, 0, 90, 255)
    cv2.imwrite(tmp_path / "door.png", clear)
    cv2.imwrite(tmp_path / "icon.png", clear[::20, ::20])
    assert [each.shape for each in drawings_in(tmp_path)] == [(464, 240, 3)]
