import gzip
import json

import lightgbm
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import fabricate
from pageimprover.matter.bands import decode, find_bands, load
from pageimprover.matter.features import positional_features
from pageimprover.matter.headings import KINDS, headings_in
from pageimprover.matter.parts import Bands
from pageimprover.network.sessions import start_session
from pageimprover.numbering import label_of, number_pages, with_blanks
from pageimprover.rendering.sample import SENTENCES
from pageimprover.training import matter as training
from pageimprover.training.trees import Output, write_trees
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


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_a_pamphlet_keeps_its_text(count):
    bands = find_bands(book_texts()[5 : 5 + count], load())
    assert bands.back - bands.core >= max(count - 2, 1)


def test_a_book_in_a_language_that_was_not_trained_on_is_read_by_its_headings_and_shape():
    rng, letters = np.random.default_rng(0), list("ابپتٹجچحخدرسشعغفقکگلمنوہی")
    words = ["".join(rng.choice(letters, rng.integers(2, 7))) for _ in range(900)]
    prose = [" ".join(words[n % 900] for n in rng.zipf(1.2, 160)) for _ in range(64)]
    index = " ".join(f"{word} {rng.integers(60)}، {rng.integers(60)}" for word in words[:60])
    front = [" ".join(words[:6]), "", f"دیباچہ {prose[0]}", prose[1], prose[2][:200], ""]
    texts = [*front, f"باب اول {prose[3]}", *prose[4:], f"اشاریہ {index}", index[::-1]]
    bands = find_bands(texts, load())
    assert (bands.core, bands.back) == (6, 67)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("CHAPTER THE FIRST. It was", "first chapter"),
        ("Drittes Kapitel. Es war", "chapter"),
        ("APPENDIX A. Tables", "appendix"),
        ("الباب الأول في", "first chapter"),
        ("in the appendix there is", None),
        ("Part of it was lost", None),
    ],
)
def test_a_heading_is_told_from_the_same_word_in_a_sentence(text, kind):
    assert [KINDS[i] for i in np.flatnonzero(headings_in(text)[0])] == [kind] * bool(kind)


@pytest.mark.parametrize(
    ("opening", "later", "is_back"),
    [
        ("APPENDIX.", "", True),
        ("31 Appendix B.", "", True),
        ("Appendix and liver lie", "", False),
        ("APPENDIX.", "CHAPTER IX.", False),
    ],
)
def test_a_long_appendix_is_back_matter_unless_a_chapter_follows(opening, later, is_back):
    texts = book_texts()
    texts[28], texts[33] = f"{opening} {texts[28]}", f"{later} {texts[33]}"
    assert (find_bands(texts, load()).back == 28) == is_back


def test_written_trees_answer_as_lightgbm_does(tmp_path):
    table = np.random.default_rng(0).normal(size=(400, 5)).astype(np.float32)
    rows = lightgbm.Dataset(table, table[:, 0] * table[:, 3] > 0)
    booster = lightgbm.train(training.BOOSTING | {"feature_fraction": 1}, rows, 20)
    write_trees([Output(booster, 0), Output(booster, 0.5, 2)], "table", path := tmp_path / "trees")
    found = start_session(path.read_bytes()).run(None, {"table": table})[0]
    assert not found[:, 0].any()
    assert np.allclose(found[:, 1], booster.predict(table, raw_score=True) / 2 + 2, atol=1e-4)


def test_training_gives_a_model_that_the_command_takes(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "ROUNDS", 60)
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
