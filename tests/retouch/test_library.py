import json
import shutil

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import typeset
from pageimprover import installed
from pageimprover.evaluating import marks as evaluation
from pageimprover.retouching import proposing
from pageimprover.retouching.filling import rebuild
from pageimprover.retouching.labels import REMOVE
from pageimprover.retouching.patches import Patch, layer_of
from tests.helpers import command

places = st.lists(st.tuples(st.integers(-9, 150), st.integers(-9, 150)), min_size=1, max_size=4)
strokes = st.fixed_dictionaries(
    {
        "brush": st.sampled_from(["remove", "keep", "ignore"]),
        "radius": st.integers(1, 200),
        "points": places,
    }
)


@given(
    st.integers(0, 99),
    st.tuples(st.integers(1, 140), st.integers(1, 140)),
    st.sampled_from([np.uint8, np.uint16]),
    st.sampled_from([(), (3,)]),
    st.lists(strokes, max_size=4),
)
def test_nothing_outside_the_mask_changes_and_keep_is_kept(seed, shape, depth, channels, painted):
    rng = np.random.default_rng(seed)
    page = rng.integers(0, np.iinfo(depth).max, shape + channels, depth)
    keep = {"brush": "keep", "radius": 5, "points": [(0, 0), shape[::-1]]}
    layer = layer_of(
        shape[::-1], [Patch(0, 0, *[rng.random(shape) < rng.random()] * 2)], [*painted, keep]
    )
    rebuilt = rebuild(page, layer == REMOVE)
    assert (rebuilt.dtype, rebuilt.shape) == (page.dtype, page.shape)
    assert np.array_equal(rebuilt[layer != REMOVE], page[layer != REMOVE])
    kept = layer_of(shape[::-1], [], [keep]) > 0
    assert np.array_equal(rebuilt[kept], page[kept])


@given(st.integers(-4, 4))
def test_a_patch_turns_with_its_picture(quarters):
    patch = Patch(3, 5, *[np.array([[True, False, True], [False, False, True]])] * 2)
    turned = np.rot90(layer_of((20, 10), [patch]), -quarters)
    assert np.array_equal(layer_of(turned.shape[::-1], [patch.turned((20, 10), quarters)]), turned)


def test_the_fill_has_the_tone_and_grain_of_the_paper():
    rng = np.random.default_rng(0)
    paper = np.linspace(180, 220, 400) + rng.normal(0, 4, (300, 400))
    page, mask = paper.astype(np.uint8), np.zeros((300, 400), bool)
    page[90:210:12], mask[110:190, 150:250] = 30, True
    filled = (
        rebuild(np.where(mask, 90, page).astype(np.uint8), mask)[mask]
        - np.linspace(180, 220, 400)[150:250][None].repeat(80, 0).ravel()
    )
    assert abs(filled.mean()) < 2
    assert 3 < filled.std() < 5.5


def test_the_command_removes_a_stamp_and_keeps_the_print_under_it(tmp_path):
    clean, stamped = typeset.page(1), typeset.stamped(typeset.page(1))
    cv2.imwrite(page := tmp_path / "page.png", stamped)
    assert command("retouch", page, "--out", page).exit_code == 2
    command("retouch", page, "--out", tmp_path / "out.png", "--mask-out", tmp_path / "mask.png")
    out, mask = cv2.imread(tmp_path / "out.png"), cv2.imread(tmp_path / "mask.png", 0) > 0
    assert np.array_equal(out[~mask], stamped[~mask])
    assert not mask[clean.max(axis=2) < 100].any()
    assert typeset.redness(out) < 0.2 * typeset.redness(stamped)
    command("retouch", page, "--mask", tmp_path / "mask.png", "--out", tmp_path / "again.tif")
    assert np.array_equal(cv2.imread(tmp_path / "again.tif"), out)
    assert proposing.load().propose(np.ascontiguousarray(clean)) == []


def test_weights_that_erase_a_diacritic_cannot_be_activated(tmp_path, monkeypatch):
    folder = shutil.copytree(installed.WEIGHTS / "marks", tmp_path / "weights")
    (tmp_path / "pages").mkdir()
    cv2.imwrite(tmp_path / "pages" / "1.png", np.full((700, 500, 3), 230, np.uint8))
    monkeypatch.setenv("PAGEIMPROVER_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(evaluation, "TYPESET_PAGES", 1)
    monkeypatch.setattr(
        proposing.MarkModel,
        "propose",
        lambda self, page: [Patch(200, 200, *np.ones((2, 90, 90), bool))],
    )
    vetoed = command(
        "train-marks",
        "--measure-only",
        "--out",
        folder,
        "--pages",
        tmp_path / "pages",
        "--stamps",
        tmp_path / "pages",
    )
    assert (vetoed.exit_code, vetoed.lines[0]["erased"] > 0) == (1, True)
    assert "vetoed" in command("fetch", "marks", folder).stderr
    (folder / "veto.json").write_text(
        json.dumps({**vetoed.lines[0], "erased": 0, "sha256": "other"})
    )
    assert "have not been put" in command("fetch", "marks", folder).stderr
    assert not installed.fetched("marks")


@pytest.mark.parametrize(("kind", "megabytes"), [("marks", 8), ("figures", 20), ("matter", 8)])
def test_the_weights_keep_to_their_budgets(kind, megabytes):
    assert (
        0
        < sum(file.stat().st_size for file in (installed.WEIGHTS / kind).iterdir())
        < megabytes * 1e6
    )


def test_a_folder_is_retouched_into_an_empty_one_and_a_bad_page_stops_no_other(tmp_path):
    (pages := tmp_path / "pages").mkdir()
    cv2.imwrite(pages / "1.png", stamped := typeset.stamped(typeset.page(1)))
    (pages / "2.jpg").write_bytes(b"")
    result = command("retouch", pages, "--out", tmp_path / "clean")
    assert (result.exit_code, "2.jpg: It is empty" in result.stderr) == (1, True)
    assert typeset.redness(cv2.imread(tmp_path / "clean/1.png.png")) < typeset.redness(stamped) / 5
    assert "not an empty folder" in command("retouch", pages, "--out", pages).stderr
