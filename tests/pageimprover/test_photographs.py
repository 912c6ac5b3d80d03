import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms

from pageimprover import photographs
from pageimprover.crops import Rectangle
from pageimprover.errors import UnreadablePhotographError
from pageimprover.finishing.pages import Finish, finish_page

FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "JPEG2000"]
UPRIGHT = Image.fromarray(
    cv2.resize(np.random.default_rng(0).integers(30, 225, (4, 6, 3), np.uint8), (601, 403))
)
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def saved(image, form, **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return io.BytesIO(file.getvalue())


def assert_shows(photograph, expected):
    assert photograph.size == expected.size
    wanted = np.asarray(expected.convert("RGB").resize(photograph.pixels.shape[1::-1]))
    assert np.abs(photograph.pixels[..., ::-1].astype(int) - wanted).mean() < 3


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("longest", [None, 140])
def test_each_format_is_read(form, longest):
    assert_shows(photographs.read(saved(UPRIGHT, form), longest), UPRIGHT)


@pytest.mark.parametrize("form", ["JPEG", "JPEG2000"])
def test_decoding_is_reduced_where_the_format_allows(form):
    assert 140 <= photographs.read(saved(UPRIGHT, form), 140).pixels.shape[1] <= 301


@pytest.mark.parametrize("form", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(9))
def test_exif_orientation_is_applied_once(form, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    stored = UPRIGHT.transpose(STORED_AS[orientation]) if orientation > 1 else UPRIGHT
    assert_shows(photographs.read(saved(stored, form, exif=exif), 140), UPRIGHT)


@pytest.mark.parametrize("form", ["PNG", "TIFF", "JPEG2000"])
def test_sixteen_bits_are_scaled_and_not_clipped(form):
    grey = UPRIGHT.convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    assert_shows(photographs.read(saved(deep, form)), grey)


@pytest.mark.parametrize("form", FORMATS)
def test_half_a_file_is_refused(form):
    data = saved(UPRIGHT, form).getvalue()
    with pytest.raises(UnreadablePhotographError):
        photographs.read_working_copy(io.BytesIO(data[: len(data) // 2]))


@pytest.mark.parametrize("data", [b"", b"<html>"])
def test_what_is_no_picture_is_refused(data):
    with pytest.raises(UnreadablePhotographError, match=r"empty|not a JPEG"):
        photographs.read(io.BytesIO(data))


def test_a_page_keeps_the_colour_profile_and_loses_the_gps_position():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    exif = Image.Exif()
    exif.get_ifd(0x8825)[1] = "N"
    master = saved(UPRIGHT, "JPEG", icc_profile=profile, exif=exif)
    page = Image.open(
        io.BytesIO(
            finish_page(photographs.read(master), Rectangle(300, 200, 200, 300, 0.1), Finish())[0]
        )
    )
    assert (page.size, page.info["icc_profile"], dict(page.getexif())) == ((200, 300), profile, {})
