import cv2
import numpy as np
import pytest

from pageimprover import model, photographs
from pageimprover.captures import Capture, faults
from pageimprover.photographs import Photograph

SPOILERS = {
    "blurred": lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 2),
    "dark": lambda pixels: pixels // 2,
    "blown": lambda pixels: cv2.convertScaleAbs(pixels, alpha=1.8),
}


@pytest.fixture
def shots(rendered):
    return [photographs.read_working_copy(rendered[0] / f"{n}.jpg").pixels for n in range(1, 11)]


def found(shots):
    copies = [Photograph.from_array(pixels) for pixels in shots]
    crops = (list(model.load().predict(copy).crops.values()) for copy in copies)
    return list(faults(list(map(Capture.measure, copies, crops, strict=True))))


def test_a_sound_book_raises_nothing(shots):
    assert found(shots) == []


@pytest.mark.parametrize("fault", SPOILERS)
def test_a_bad_frame_stands_out_from_its_neighbours(shots, fault):
    shots[5] = SPOILERS[fault](shots[5])
    assert found(shots) == [(5, fault, None)]


def test_a_spread_shot_twice_is_found_though_the_book_moved(shots):
    nudge = cv2.getRotationMatrix2D((300, 200), 1, 1) + np.array([[0, 0, 7], [0, 0, -4]])
    again = cv2.warpAffine(shots[5], nudge, shots[5].shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    shots.insert(6, cv2.convertScaleAbs(again, alpha=0.95))
    assert found(shots) == [(6, "shot_twice", 5)]
