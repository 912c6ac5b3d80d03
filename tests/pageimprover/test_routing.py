import itertools

import cv2
import numpy as np
import pytest

from pageimprover import model
from pageimprover.calibrating.lesson import blend
from pageimprover.calibrating.picks import Candidate, suggest, where_it_changes
from pageimprover.crops import UNIT_SQUARE, Rectangle, passes
from pageimprover.framing import View
from pageimprover.margins import spare_print
from pageimprover.network import contract
from pageimprover.network.cuda import SharedTrunk
from pageimprover.network.outlines import edge_blur
from pageimprover.parallel import map_in_order
from pageimprover.photographs import Photograph
from pageimprover.predictions import Prediction, Side
from pageimprover.routing import doubts_about

LEAF = Rectangle(250, 350, 500, 700)


def single(crop=LEAF, **signals):
    return Prediction({"page": Side(crop, crop, signals=signals)})


def test_each_signal_routes_with_its_own_reason():
    apart = Prediction({"page": Side(LEAF, Rectangle(290, 350, 500, 700))})
    book = [single()] * 20
    book[2:12:3] = [apart, single(blur=400), single(gap=400), single(Rectangle(250, 350, 400, 700))]
    book[14] = Prediction({"page": Side(LEAF, LEAF, skew=(0.02, 0, -0.02, 0) * 2)})
    doubts = [each["page"] for each in doubts_about(book)]
    assert [index for index, doubt in enumerate(doubts) if doubt.is_routed()] == [2, 5, 8, 11, 14]
    for index, words in {
        2: "mirror image",
        5: "unsure where",
        8: "adapted",
        11: "pages around",
        14: "out of square",
    }.items():
        assert [words in reason for reason in doubts[index].reasons] == [True]


def test_blur_grows_with_the_doubt_about_a_strip_at_the_edge():
    def blur(doubt):
        mask = np.zeros((96, 176), np.float32)
        mask[8:88, 90:160], mask[8:88, 160:166] = 1, doubt
        return edge_blur(mask, UNIT_SQUARE * (70, 80) + (90, 8))

    assert blur(0) < 10 < blur(0.05) < blur(0.4) < 150


def test_a_budget_takes_the_most_doubtful_and_never_drops_lost_print():
    doubts = [
        each["page"]
        for each in doubts_about([single(cut=99), *(single(blur=n) for n in range(1, 10))])
    ]
    assert [index for index, doubt in enumerate(doubts) if doubt.is_routed(0.3)] == [0, 8, 9]
    assert [doubt.is_routed(0) for doubt in doubts] == [True] + [False] * 9


@pytest.mark.parametrize(("left", "outcome"), [(40, "kept"), (66, "widened"), (130, "routed")])
def test_a_crop_that_would_cut_print_is_widened_or_routed(left, outcome):
    pixels = np.full((700, 500, 3), 235, np.uint8)
    words = itertools.cycle(
        [
            "every",
            "margin",
            "was",
            "kept",
            "so",
            "that",
            "a",
            "scribe",
            "could",
            "add",
            "some",
            "words",
        ]
    )
    for y in range(120, 600, 22):
        line = " ".join(itertools.islice(words, 7))
        cv2.putText(pixels, line, (60, y), 0, 0.6, (20, 20, 20), 2)
    crop = Rectangle(250 + left / 2, 350, 500 - left, 700)
    side = spare_print(single(crop), single(), View.of(Photograph.from_array(pixels))).side("page")
    edge = side.crop.corners[0, 0]
    assert (
        "routed" if "cut" in side.signals else "widened" if edge < left - 1 else "kept"
    ) == outcome
    assert outcome == "routed" or edge <= 62


def test_picks_find_a_moved_camera_and_one_more_is_asked_for_a_second_change():
    places = [0] * 30 + [3] * 8 + [0] * 62
    book = [Candidate("spread", 0.1, [place, 0, 0, 0, 0, 0, 0]) for place in places]
    assert any(30 <= pick < 38 for pick in suggest(book))
    assert where_it_changes(book, suggest(book)) is None
    assert 30 <= where_it_changes(book, [10, 50, 90]) < 38
    assert min(suggest(book, body=range(50, 90))) >= 50


def test_a_small_book_is_looked_at_again_closer(folder, labels):
    spread = cv2.imread(folder / "5.jpg")
    wide = cv2.copyMakeBorder(spread, 900, 300, 400, 1500, cv2.BORDER_CONSTANT, value=(70, 90, 60))
    prediction = model.load().predict(wide)
    assert prediction.window[2] < wide.shape[1] / 2
    for side, corners in labels["5.jpg"].items():
        assert passes(Rectangle.fit(np.add(corners, (400, 900))), prediction.side(side).crop)


def test_the_gpu_code_gives_the_same_features_in_batches(folder):
    geometry = model.load()
    tiles = [geometry.layout.make_tile(cv2.imread(folder / f"{n}.jpg"))[None] for n in (3, 4, 5)]
    shared = SharedTrunk(contract.read_verified(model.BUILT_IN).trunk, "cpu")
    for tile, stages in zip(tiles, map_in_order(shared, tiles), strict=True):
        for found, wanted in zip(stages, geometry.run_trunk(tile), strict=True):
            assert np.abs(found - wanted).mean() < 0.03 * np.abs(wanted).mean()


def test_pages_that_all_differ_in_size_are_not_routed_for_it():
    scales = np.random.default_rng(0).uniform(0.8, 1.2, 40)
    book = [single(Rectangle(250, 350, 400 * scale, 600 * scale)) for scale in scales]
    assert sum(each["page"].is_routed() for each in doubts_about(book)) <= 4


def test_an_edge_drawn_inside_the_leaf_is_not_routed_for_its_blur():
    assert blend(single(blur=20), single(blur=400), 1).side("page").signals["blur"] == 20
