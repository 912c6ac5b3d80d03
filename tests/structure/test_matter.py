import gzip
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import fabricate
from pageimprover.matter.bands import decode
from pageimprover.matter.features import positional_features
from pageimprover.matter.parts import Bands
from pageimprover.numbering import label_of, number_pages, with_blanks
from pageimprover.rendering.sample import SENTENCES
from pageimprover.training import matter as training
from pageimprover_site.processing import work_off
from review import mending
from structure import outlines, steps
from tests.helpers import command

FRONT = [
    "A TREATISE ON BOOKS. BY A BINDER. LONDON: Printed for J. Smith. 1790.",
    "",
    "PREFACE. The author begs the reader's indulgence for this work.",
    "CONTENTS. Chap. I. Of paper, 1. Chap. II. Of light, 19. Chap. III. Of dust, 33.",
]
BACK = [
    "INDEX. Air, 4, 19. Boards, 7, 31, 33. Dust, 33, 35. Folds, 2, 9, 11. Glare, 20.",
    "Lamps, 19, 21. Leaves, 3, 5, 8. Margins, 12, 14. Paper, 1, 6. Rags, 6. Wood, 7.",
]


def book_texts():
    rng = np.random.default_rng(0)
    core = [" ".join(rng.permutation(SENTENCES)) for _ in range(40)]
    return [*FRONT, f"CHAPTER I. {core[0]}", *core[1:], *BACK]


@given(st.integers(2, 2000))
def test_the_positional_features_are_those_of_the_card(count):
    pages = pd.Series(range(1, count + 1))
    wanted = [pd.qcut(pages, q, labels=False, duplicates="drop") + 1 for q in (10, 5, 4, 2)]
    wanted += [(pages / count) * 100 <= n for n in range(10, 101, 10)]
    assert np.array_equal(positional_features(count), np.transpose(wanted))


@given(st.integers(0, 6), st.integers(0, 30), st.integers(0, 6))
def test_decoding_keeps_the_order_and_any_part_may_be_absent(front, core, back):
    labels = [0] * front + [1] * core + [2] * back
    scores = np.eye(5)[labels].reshape(-1, 5) * 9
    if core > 8:
        scores[front + core // 2] = (9, 0, 0, 0, 0)
    bands = decode(scores)
    assert [("front", "core", "back").index(bands.part_of(i)) for i in range(len(labels))] == labels


@given(st.lists(st.booleans(), max_size=12), st.sampled_from(["ltr", "rtl"]))
def test_facing_pages_stay_paired_with_no_needless_blank(are_spreads, direction):
    pair = ["left", "right"][:: 1 if direction == "ltr" else -1]
    sides = [side for is_spread in are_spreads for side in (pair if is_spread else ["page"])]
    placed = with_blanks(sides, direction)
    assert [index for index in placed if index is not None] == list(range(len(sides)))
    for at, index in enumerate(placed):
        assert sides[placed[at + 1]] == pair[0] if index is None else sides[index] != pair[at % 2]


def test_numbers_run_by_range_and_pass_over_fold_outs():
    numbers = number_pages(8, {1: ("roman", 3), 3: ("arabic", 1), 7: ("none", 1)}, [4])
    assert list(map(label_of, numbers)) == ["", "iii", "iv", "1", "", "2", "3", ""]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_command_labels_a_book(tmp_path, encoding):
    for number, text in enumerate(book_texts(), 1):
        (tmp_path / f"{number}.TXT").write_text(text, encoding)
    lines = command("matter", tmp_path).lines
    assert "".join(line["label"][0] for line in lines) == "f" * 4 + "c" * 40 + "bb"
    assert lines[9]["file"] == "10.TXT"


def test_a_book_with_no_text_is_all_core_and_says_that_it_is_unsure(tmp_path):
    for number in range(9):
        (tmp_path / f"{number}.txt").touch()
    assert {(line["label"], line["confidence"]) for line in command("matter", tmp_path).lines} == {
        ("core", 0)
    }


def test_training_gives_a_model_that_the_command_takes(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "MEMBERS", 1)
    pages = [{"text": t, "label": Bands(4, 44).part_of(i)} for i, t in enumerate(book_texts())]
    with gzip.open(tmp_path / "made.jsonl.gz", "wt") as file:
        file.writelines(
            json.dumps({"id": str(n), "language": "en", "pages": pages}) + "\n" for n in range(12)
        )
    assert (
        command("train-matter", "--volumes", tmp_path, "--out", tmp_path / "model").lines[0][
            "macro F1"
        ]
        == 1
    )


def test_a_persons_boundary_outlasts_the_model_and_mending(api, supervisor, monkeypatch):
    book = fabricate.book("Diwan", 6)
    client, path = api(supervisor), f"/api/books/{book.pk}/outline/"
    monkeypatch.setattr(steps.texts.ocr, "installed_languages", set)
    monkeypatch.setattr(steps, "find_bands", lambda files: Bands(2, 4, 0.8))
    assert client.post(path, {"revision": 0, "core": 7}).status_code == 200
    assert client.post(path, {"revision": 0, "core": 2}).status_code == 409
    assert client.post(path, {"revision": 1, "back": 3}).status_code == 400
    work_off(book, more=[steps.ReadText, steps.LabelMatter])
    assert [client.get(path).json()[key] for key in ("core", "back", "confidence")] == [7, 7, 0.8]
    mending.set_excluded(book, [book.spreads.get(position=n).pk for n in (1, 4)], True)
    assert client.get(path).json()["core"] == 5


def test_picks_leave_the_front_matter_once_it_is_known(db):
    book = fabricate.book("Diwan", 40)
    book.stage = "proposing"
    book.save()
    work_off(book)
    outlines.change(book, 0, core=41)
    assert work_off(book).stage == "calibrating"
    assert [
        n > 20 for n in book.spreads.filter(items__isnull=False).values_list("position", flat=True)
    ] == [True] * 5
