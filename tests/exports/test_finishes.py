import io

import cv2
import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image, ImageCms

from books.services import change_book
from exports.models import Preset
from exports.services import is_out_of_date
from harness import fabricate, typeset
from pageimprover import photographs
from pageimprover.crops import UNIT_SQUARE, Quadrilateral, Rectangle
from pageimprover.finishing.pages import Finish, finish_page
from pageimprover.photographs import Photograph
from tests.helpers import exported, members, moved, picture, save

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
WHOLE = Rectangle(60, 40, 120, 80)


def pages(book, **settings):
    return [picture(data) for data in members(exported(book, settings=settings)).values()]


@pytest.mark.parametrize("scale", [1, 0.4, 1.3])
@pytest.mark.parametrize("skew", [0, 25])
def test_a_page_registers_back_onto_its_photograph(scale, skew):
    rng = np.random.default_rng(0)
    pixels = cv2.resize(
        rng.integers(0, 255, (75, 100, 3), np.uint8), (1200, 900), interpolation=cv2.INTER_CUBIC
    )
    corners = Rectangle(600.3, 450.6, 700.4, 600.2, 0.04).corners
    corners[:2, 0] += skew, -skew
    crop = (Quadrilateral if skew else Rectangle).fit(corners)
    page = photographs.read(
        io.BytesIO(finish_page(Photograph.from_array(pixels), crop, Finish("png", scale=scale))[0])
    )
    sift = cv2.SIFT.create(1500, enable_precise_upscale=True)
    (own, described), (theirs, wanted) = (
        sift.detectAndCompute(p, None) for p in (page.pixels, pixels)
    )
    pairs = cv2.BFMatcher(crossCheck=True).match(described, wanted)
    start, end = (
        np.array([(own[m.queryIdx].pt, theirs[m.trainIdx].pt) for m in pairs]).swapaxes(0, 1) + 0.5
    )
    view = cv2.findHomography(start, end, cv2.USAC_MAGSAC, 1)[0]
    assert (
        np.abs(cv2.perspectiveTransform(UNIT_SQUARE[None] * page.size, view)[0] - corners).max() < 1
    )


@pytest.mark.parametrize("file_type", ["tiff", "png", "jp2"])
@pytest.mark.parametrize("orientation", [1, 6])
def test_sixteen_bits_and_the_profile_are_kept(file_type, orientation):
    rgb, master = np.random.default_rng(0).integers(0, 65536, (80, 120, 3), np.uint16), io.BytesIO()
    stored = np.rot90(rgb, orientation // 6)
    tifffile.imwrite(master, stored, iccprofile=PROFILE, extratags=[(274, "H", 1, orientation)])
    data, _ = finish_page(
        photographs.read(master, faithful=True), WHOLE, Finish(file_type, ppi=400)
    )
    assert (
        cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)[..., ::-1] == rgb
    ).all()
    assert PROFILE in data or picture(data).info["icc_profile"] == PROFILE
    assert picture(data).info["dpi"] == pytest.approx((400, 400), abs=0.1)


def test_a_jpeg_gets_eight_bits_the_profile_and_no_place_or_camera_resolution():
    exif, master = Image.Exif(), io.BytesIO()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    Image.new("RGB", (120, 80)).save(master, "JPEG", exif=exif, dpi=(72, 72), icc_profile=PROFILE)
    page = picture(finish_page(photographs.read(master, faithful=True), WHOLE, Finish())[0])
    assert (page.info["icc_profile"], page.info.get("dpi"), dict(page.getexif())) == (
        PROFILE,
        None,
        {},
    )
    deep = Photograph.from_array(np.full((80, 120), 257 * 99, np.uint16))
    assert picture(finish_page(deep, WHOLE, Finish())[0]).getpixel((9, 9)) == 99


def test_evening_the_light_leaves_a_picture_dark():
    pixels = (np.linspace(0.7, 1, 600)[:, None] * (170, 210, 235) * np.ones((800, 1, 1))).astype(
        np.uint8
    )
    pixels[200:600, 100:500] //= 3
    data, _ = finish_page(
        Photograph.from_array(pixels), Rectangle(300, 400, 600, 800), Finish("png", even_light=True)
    )
    even = np.asarray(picture(data))
    assert np.ptp(even[:150]) < 10
    assert even[250:550, 150:450].max() < 100


def test_sizes(db):
    book = typeset.numbered_book("ltr", page_height_mm=700 / 300 * 25.4, reads_text=False)
    assert {page.info["dpi"] for page in pages(book)} == {(300, 300)}
    assert [page.size for page in pages(book, size="uniform", margin=10)][2:4] == [
        (600, 800),
        (1440, 940),
    ]
    fitted = pages(book, size="template", width=1000, height=1000, colour="bw", file_type="tiff")
    assert {(page.size, page.mode) for page in fitted} == {((1000, 1000), "1")}
    assert [round(page.info["dpi"][0]) for page in fitted][2:4] == [428, 250]
    words = np.argwhere(~np.asarray(fitted[0])[500:700])
    assert words[:, 1].min() == pytest.approx((1000 - 714) / 2 + 60 * 1.428, abs=8)


def test_a_preset_is_found_by_name_and_an_export_goes_out_of_date(api, supervisor, collection):
    books = [
        fabricate.book(title, 1, doubts, collection=collection)
        for title, doubts in (("A", []), ("B", [1]))
    ]
    Preset.objects.create(name="Grey PNG", collection=collection, colour="grey", file_type="png")
    answer = (
        api(supervisor)
        .post("/api/exports/", {"books": [b.pk for b in books], "preset": "grey png "})
        .json()
    )
    assert "waits for review" in answer["refused"][str(books[1].pk)]
    export = exported(books[0], preset="Grey PNG")
    assert picture(members(export)["0001.png"]).mode == "L"
    assert not is_out_of_date(export)
    export.book = change_book(books[0], ppi=400)
    assert is_out_of_date(export)
    wrong = api(supervisor).post(
        f"/api/books/{books[0].pk}/exports/", {"settings": {"color": "grey"}}
    )
    assert "colour" in wrong.json()["detail"]


def test_a_book_can_correct_perspective(supervisor):
    book = fabricate.book("Phone", 1, perspective=True)
    corners = moved("left", 0)
    corners[0, 0] += 30
    assert np.allclose(
        save(supervisor, book, 1, crops={"left": corners}).crop("left").corners, corners, atol=0.01
    )
    book.stage = "ready"
    assert (
        np.asarray(picture(members(exported(book, unreviewed=True))["0001.jpg"]))[3:-3, 3:-3].min()
        > 150
    )
