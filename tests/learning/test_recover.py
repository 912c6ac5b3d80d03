import json

import cv2
import numpy as np

from harness.photographs import write_finished
from pageimprover.crops import Rectangle, worst_corner_px
from pageimprover.recovering.matching import without_padding
from pageimprover.recovering.recovery import Recovery
from tests.helpers import command


def test_toned_resized_padded_and_shuffled_pages_are_found_and_strangers_are_not(
    folder, labels, tmp_path, monkeypatch
):
    printed = {name: sides for name, sides in labels.items() if name not in ("1.jpg", "2.jpg")}
    origins = write_finished(folder, printed, tmp_path / "finished", np.random.default_rng(0))
    (folder / "7.jpg").unlink()
    cv2.imwrite(tmp_path / "finished/blank.png", np.full((700, 500), 230, np.uint8))
    (tmp_path / "finished/torn.jpg").write_bytes(b"\xff\xd8")
    arguments = ("recover", folder, tmp_path / "finished", "--out", tmp_path / "labels.json")
    lines = {line["file"]: line for line in command(*arguments).lines}

    assert "blank" in lines.pop("blank.png")["reason"]
    assert "damaged" in lines.pop("torn.jpg")["reason"]
    found = {
        name: (line["photograph"], line["side"]) for name, line in lines.items() if "side" in line
    }
    assert found == {name: origin for name, origin in origins.items() if origin[0] != "7.jpg"}
    recovered = json.loads((tmp_path / "labels.json").read_text())
    errors = [
        worst_corner_px(Rectangle.fit(labels[n][s]), Rectangle.fit(recovered[n][s]))
        for n, s in found.values()
    ]
    assert np.median(errors) < 5
    assert "overlay-3.jpg" in (tmp_path / ".labels-recovery/index.html").read_text()

    monkeypatch.delattr(Recovery, "_find")
    assert len(command(*arguments).lines) == 18
    assert "Choose another name" in command(*arguments[:4], folder / "3.jpg").stderr


def test_padding_goes_even_where_the_paper_beside_it_is_as_white():
    page = np.full((300, 200), 200, np.uint8)
    page[100:, 150:] = 255
    assert without_padding(np.pad(page, 30, constant_values=255)).shape == page.shape
    bleached = np.pad(page, ((0, 0), (0, 30)), constant_values=255)
    assert without_padding(bleached).shape == bleached.shape
