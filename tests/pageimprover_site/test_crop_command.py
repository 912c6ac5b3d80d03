import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from pageimprover.crops import UNIT_SQUARE, Rectangle, passes
from pageimprover.cutting import cut
from pageimprover.photographs import read
from pageimprover_site.cli import main


def crop(*arguments):
    result = CliRunner().invoke(main, ["crop", *map(str, arguments)], catch_exceptions=False)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def inset(corners):
    return Rectangle.fit(corners).from_unit((UNIT_SQUARE - 0.5) * 0.9 + 0.5).tolist()


def test_a_folder_is_one_book_in_natural_order(folder):
    result, lines = crop(folder)
    assert result.exit_code == 0
    assert [line["file"] for line in lines] == [f"{n}.jpg" for n in range(1, 11)]
    assert set(lines[0]) == {"file", "kind", "suggested", "pick", "page"}
    assert set(lines[1]["left"]) == {"corners", "disagreement_px", "routed", "reasons"}
    assert [line["suggested"] for line in lines].count(True) == 5
    assert not lines[0]["suggested"]


def test_the_book_follows_an_operator_who_crops_inside_the_leaf(folder, labels, tmp_path):
    wanted = {name: {s: inset(c) for s, c in sides.items()} for name, sides in labels.items()}

    def passing(lines):
        return [
            passes(Rectangle.fit(corners), Rectangle.fit(line[side]["corners"]))
            for line in lines[2:]
            for side, corners in wanted[line["file"]].items()
        ]

    before = crop(folder)[1]
    picks = {line["file"]: wanted[line["file"]] for line in before if line["suggested"]}
    (tmp_path / "picks.json").write_text(json.dumps(picks))
    after = crop(folder, "--picks", tmp_path / "picks.json")[1]

    assert not any(passing(before))
    assert all(passing(after))
    assert {line["file"] for line in after if line["pick"]} == set(picks)
    assert after[0] == before[0]


@pytest.mark.parametrize(("direction", "first"), [("ltr", "left"), ("RTL", "right")])
def test_pages_are_written_in_reading_order(folder, tmp_path, direction, first):
    lines = crop(folder, "--out", tmp_path / "out", "--direction", direction)[1]
    assert len(list((tmp_path / "out").iterdir())) == 19
    expected = cut(read(folder / "3.jpg"), Rectangle.fit(lines[2][first]["corners"]))
    assert np.abs(cv2.imread(tmp_path / "out" / "0004.jpg") - expected.astype(int)).mean() < 2


def test_a_pdf_is_one_book(folder, tmp_path):
    first, *others = (Image.open(folder / f"{n}.jpg") for n in (1, 2, 3))
    first.save(tmp_path / "scan.pdf", save_all=True, append_images=others)
    lines = crop(tmp_path / "scan.pdf", "--out", tmp_path / "out", "--direction", "ltr")[1]
    assert [line["file"] for line in lines] == ["scan.pdf/1", "scan.pdf/2", "scan.pdf/3"]
    assert len(list((tmp_path / "out").iterdir())) == 5


def test_direction_is_never_guessed(folder, tmp_path):
    result, _ = crop(folder, "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert "--direction" in result.stderr


def test_photographs_are_never_written_over(folder):
    result, _ = crop(folder, "--out", folder, "--direction", "ltr")
    assert "already holds" in result.stderr


def test_an_unreadable_photograph_does_not_stop_the_others(folder):
    (folder / "4.jpg").write_bytes((folder / "4.jpg").read_bytes()[:5000])
    result, lines = crop(folder / "4.jpg", folder / "gone.jpg", folder / "5.jpg")
    assert result.exit_code == 1
    assert "cut short" in lines[0]["error"]
    assert "No such file" in lines[1]["error"]
    assert lines[2]["kind"] == "spread"


@pytest.mark.parametrize(
    ("picks", "cause"),
    [
        ("[]", "must map"),
        ('{"99.jpg": {"page": [[0,0],[90,0],[90,90],[0,90]]}}', "not among"),
        ('{"3.jpg": {"page": [[0,0],[0,90],[90,90],[90,0]]}}', "top left, top right"),
        ('{"3.jpg": {"page": [[0,0],[9000,0],[9000,9000],[0,9000]]}}', "outside"),
    ],
)
def test_bad_picks_are_refused_with_their_cause(folder, tmp_path, picks, cause):
    (tmp_path / "picks.json").write_text(picks)
    result, lines = crop(folder, "--picks", tmp_path / "picks.json")
    assert (result.exit_code, lines) == (1, [])
    assert cause in result.stderr
