import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pageimprover.calibrating.offset import Offset
from pageimprover.crops import (
    UNIT_SQUARE,
    Quadrilateral,
    Rectangle,
    mirror,
    passes,
    worst_corner_px,
)
from pageimprover.cutting import cut
from pageimprover.estimates import Estimate
from pageimprover.neighbours import deviations_px
from pageimprover.network.outlines import find_outline
from pageimprover.network.tile import Layout
from pageimprover.photographs import Photograph

lengths = st.floats(100, 3000)
rectangles = st.builds(Rectangle, lengths, lengths, lengths, lengths, st.floats(-0.3, 0.3))
FRAME = Rectangle(1500, 1500, 2048, 2897)


def shifted(crop, dx, dy=0):
    return Rectangle.fit(crop.corners + np.array([dx, dy]))


@given(rectangles)
def test_fitting_a_rectangles_corners_gives_it_back(crop):
    assert np.allclose(Rectangle.fit(crop.corners).corners, crop.corners)


@given(rectangles, rectangles, st.floats(0.1, 10))
def test_the_measure_ignores_scale_and_mirroring(one, other, scale):
    alike = [Rectangle.fit(mirror(crop.corners * scale, 5000)) for crop in (one, other)]
    assert worst_corner_px(*alike) == pytest.approx(worst_corner_px(one, other), abs=1e-4)


def test_the_measure_is_in_finishing_frame_pixels():
    small = Rectangle(500, 500, 512, 2897 / 8)
    assert worst_corner_px(small, shifted(small, 12, 8)) == pytest.approx(80)
    assert passes(FRAME, shifted(FRAME, 79.9))
    assert not passes(FRAME, shifted(FRAME, 80.1))


@given(rectangles, rectangles, st.sampled_from(["left", "right"]))
def test_an_offset_carries_one_crop_onto_the_other(predicted, drawn, side):
    moved = Offset.between(side, predicted, drawn).apply(side, predicted)
    assert np.allclose(moved.corners, drawn.corners)


def test_inner_margins_pool_across_sides_and_an_outlier_does_not_count():
    offsets = [
        Offset.between(side, FRAME, shifted(FRAME, dx))
        for side, dx in [("left", -50), ("right", 50)] * 2 + [("right", -900)]
    ]
    pooled = Offset.pooled(offsets)
    assert pooled.apply("left", FRAME).centre_x == pytest.approx(1450)
    assert pooled.apply("right", FRAME).centre_x == pytest.approx(1550)


@given(rectangles, st.lists(st.floats(-0.07, 0.07), min_size=8, max_size=8))
def test_a_quadrilateral_keeps_its_corners(crop, shifts):
    corners = crop.corners + np.reshape(shifts, (4, 2)) * min(crop.width, crop.height)
    fitted = Quadrilateral.fit(corners)
    assert np.allclose(fitted.corners, corners, atol=0.01)
    assert np.allclose(fitted.to_unit(corners), UNIT_SQUARE, atol=1e-4)


@given(st.floats(400, 600), st.floats(200, 400), st.floats(300, 450), st.floats(-0.1, 0.1))
def test_a_mask_gives_back_the_crop_that_drew_it(x, width, height, angle):
    crop, size = Rectangle(x, 300, width, height, angle), (1000, 600)
    outline = find_outline(Layout().draw_masks({"left": crop.corners}, size)[1])
    assert np.abs(outline * size / Layout().mask_size - crop.corners).max() < 2


def test_a_level_crop_is_an_exact_copy():
    pixels = np.random.default_rng(0).integers(0, 255, (100, 200, 3), np.uint8)
    page = cut(Photograph.from_array(pixels), Rectangle(60, 50, 80, 60))
    assert np.array_equal(page, pixels[20:80, 20:100])


@given(st.floats(-0.7, 0.7))
def test_a_turned_crop_brings_each_point_to_its_place(angle):
    crop, pixels = Rectangle(200, 200, 100, 160, angle), np.zeros((400, 400, 3), np.uint8)
    x, y = crop.from_unit(np.array([0.2, 0.1])).round().astype(int)
    pixels[y - 2 : y + 2, x - 2 : x + 2] = 255
    found = np.argwhere(cut(Photograph.from_array(pixels), crop)[..., 0] > 127).mean(axis=0) + 0.5
    assert np.abs(found - (16, 20)).max() < 1.5


def test_the_odd_crop_out_deviates_most():
    crops = [shifted(FRAME, 30 * index) for index in range(12)]
    crops[7] = Rectangle(1500, 1500, 1800, 2897)
    deviations = deviations_px(crops)
    assert deviations.pop(7) > 200
    assert max(deviations) == 0


def test_the_interval_is_wilsons_and_closes_on_a_census():
    estimate = Estimate.from_sample(27, 30)
    assert (estimate.low, estimate.high) == pytest.approx((0.7438, 0.9654), abs=1e-4)
    assert Estimate.from_sample(27, 30, 40).low > estimate.low
    assert Estimate.from_sample(27, 30, 30) == Estimate(0.9, 0.9, 0.9)
