import json
import shutil

import cv2
import numpy as np
import pytest

from pageimprover import model
from pageimprover.calibrating.picks import Candidate, suggest
from pageimprover.crops import Rectangle, passes
from pageimprover.errors import ModelContractError, PageImproverError
from pageimprover.routing import doubts_about


def test_both_passes_find_the_page(folder, labels):
    side = model.load().predict(cv2.imread(folder / "5.jpg")).side("left")
    truth = Rectangle.fit(labels["5.jpg"]["left"])
    assert passes(truth, side.direct)
    assert passes(truth, side.mirrored)
    assert 0 < side.disagreement_px < 87


def test_a_cover_is_one_page(folder):
    prediction = model.load().predict(cv2.imread(folder / "1.jpg", cv2.IMREAD_GRAYSCALE))
    assert prediction.kind == "single"
    with pytest.raises(PageImproverError, match="not 'left'"):
        prediction.side("left")


@pytest.mark.parametrize("level", [0, 128])
def test_a_photograph_of_nothing_goes_to_a_person(level):
    prediction = model.load().predict(np.full((400, 600, 3), level, np.uint8))
    assert all(doubt.is_routed() for doubt in doubts_about([prediction])[0].values())


def test_a_failed_imread_gets_a_clear_error():
    with pytest.raises(PageImproverError, match="array"):
        model.load().predict(None)


def test_changed_weights_are_refused(tmp_path):
    copy = shutil.copytree(model.BUILT_IN, tmp_path / "model")
    with (copy / "decoder.onnx").open("ab") as file:
        file.write(b"\0")
    with pytest.raises(ModelContractError, match="digest"):
        model.load(copy)


def test_weights_for_another_input_are_refused(tmp_path):
    copy = shutil.copytree(model.BUILT_IN, tmp_path / "model")
    contract = json.loads((copy / "contract.json").read_text())
    contract["input"]["type"] = "float32"
    (copy / "contract.json").write_text(json.dumps(contract))
    with pytest.raises(ModelContractError, match="input"):
        model.load(copy)


def test_the_weights_keep_to_their_budget():
    assert sum(file.stat().st_size for file in model.BUILT_IN.iterdir()) < 24e6


def test_picks_span_the_body_and_avoid_covers_and_blanks():
    book = [Candidate("spread", 0.0 if index % 3 == 0 else 0.1) for index in range(100)]
    book[0] = book[-1] = book[52] = Candidate("single", 0.1)
    picks = suggest(book)
    assert len(picks) == 5
    assert 10 <= picks[0] < 15
    assert picks[-1] > 90
    assert min(np.diff(picks)) > 15
    assert all(book[index] == Candidate("spread", 0.1) for index in picks)


@pytest.mark.parametrize("length", range(7))
def test_a_short_book_uses_what_it_has(length):
    assert len(suggest([Candidate("spread", 0.1)] * length)) == min(length, 5)
