"""Each kind of file gives the same picture and the same crops as its plain twin."""

import io
import struct
import subprocess
import zlib
from contextlib import nullcontext

import cv2
import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageCms

from harness.servers import find_program
from pageimprover import model, photographs
from pageimprover.crops import worst_corner_px
from pageimprover.errors import SeveralPagesError, UnreadablePhotographError
from tests.conftest import needing_program
from tests.pageimprover.test_photographs import STORED_AS, saved


@pytest.fixture
def plain(rendered):
    return Image.open(rendered[0] / "5.jpg").copy()


def assert_twins(file, twin, frame=0):
    found, wanted = (
        photographs.read_working_copy(file, frame),
        photographs.read_working_copy(saved(twin.convert("RGB"), "PNG")),
    )
    assert found.size == wanted.size
    assert np.abs(found.pixels.astype(int) - wanted.pixels).mean() < 3
    crops, twins = (model.load().predict(each).crops for each in (found, wanted))
    assert all(worst_corner_px(twins[side], crops[side]) < 20 for side in twins)


def linear_profile():
    """sRGB's primaries with no gamma, as RAW developers write."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    curve = profile.index(b"para")
    return profile[:curve] + b"curv".ljust(12, b"\0") + profile[curve + 12 :]


@pytest.mark.parametrize(
    ("mode", "form", "options"),
    [
        ("RGB", "JPEG", {"progressive": True}),
        ("RGB", "MPO", {"save_all": True, "append_images": [Image.new("RGB", (160, 120))]}),
        ("L", "JPEG", {}),
        ("CMYK", "JPEG", {}),
        ("CMYK", "TIFF", {}),
        ("P", "PNG", {}),
        ("RGBA", "PNG", {}),
        ("LA", "PNG", {}),
        ("1", "PNG", {}),
        ("1", "TIFF", {"compression": "group4"}),
        ("RGB", "TIFF", {"compression": "tiff_lzw"}),
        ("RGB", "TIFF", {"compression": "jpeg", "quality": 90}),
        ("RGB", "TIFF", {"big_tiff": True}),
        ("RGB", "JPEG2000", {}),
        ("RGB", "WEBP", {"quality": 95}),
        ("RGB", "AVIF", {"quality": 90, "speed": 10}),
        ("RGB", "BMP", {}),
        ("RGB", "PDF", {}),
        ("CMYK", "PDF", {}),
        ("1", "PDF", {}),
    ],
)
def test_modes_and_compressions(plain, mode, form, options):
    image = plain.quantize() if mode == "P" else plain.convert(mode, dither=Image.Dither.NONE)
    file = saved(image, form, **options)
    # PDFium turns ink into light by a press profile, so only the crops can be compared.
    twin = (
        Image.fromarray(photographs.read(file).pixels[..., ::-1])
        if (mode, form) == ("CMYK", "PDF")
        else image
    )
    assert np.corrcoef(*(np.ravel(each.convert("L")) for each in (twin, image)))[0, 1] > 0.97
    assert_twins(file, twin)


@pytest.mark.parametrize("orientation", range(2, 9))
def test_exif_orientations(plain, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    assert_twins(
        saved(plain.transpose(STORED_AS[orientation]), "JPEG", exif=exif, quality=95), plain
    )


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_sixteen_bits(plain, suffix, mode):
    twin = plain.convert(mode)
    deep = np.atleast_3d(twin)[..., ::-1].astype(np.uint16) * 257
    assert_twins(io.BytesIO(cv2.imencode(suffix, deep)[1]), twin)


def test_what_is_transparent_is_white(plain):
    see_through, twin = plain.convert("RGBA"), plain.copy()
    see_through.paste((0, 0, 0, 0), (0, 0, 30, 30))
    twin.paste("white", (0, 0, 30, 30))
    assert photographs.read(saved(see_through, "PNG")).pixels[:30, :30].min() == 255


def test_a_colour_profile_is_honoured(plain):
    profile = linear_profile().replace("sRGB".encode("utf-16-be"), b"\0l\0i\0n\0.")
    linear = ImageCms.profileToProfile(plain, ImageCms.createProfile("sRGB"), io.BytesIO(profile))
    assert np.mean(linear) < np.mean(plain) - 20
    assert_twins(saved(linear, "TIFF", icc_profile=profile), plain)


def test_heic(plain, tmp_path):
    plain.save(tmp_path / "in.png")
    with needing_program(lambda: nullcontext(find_program("heif-enc"))) as encoder:
        subprocess.run([encoder, "-q", "60", "in.png", "-o", "out.heic"], cwd=tmp_path, check=True)
    assert_twins(tmp_path / "out.heic", plain)


@pytest.mark.parametrize("form", ["TIFF", "PDF"])
def test_each_page_of_a_file_is_a_photograph(plain, form):
    pages = [plain, plain.transpose(Image.Transpose.FLIP_LEFT_RIGHT), plain.reduce(2)]
    file = saved(
        pages[0],
        form,
        save_all=True,
        append_images=pages[1:],
        **({"quality": 95} if form == "PDF" else {}),
    )
    assert photographs.count_pages(file) == 3
    with pytest.raises(SeveralPagesError):
        photographs.read(file)
    for frame, page in enumerate(pages, 1):
        assert_twins(file, page, frame)


@pytest.mark.parametrize(("placed", "shown"), [(0, 90), (90, 0), (270, 180)])
def test_a_pdf_page_is_turned_as_a_viewer_turns_it_and_not_compressed_again(plain, placed, shown):
    jpeg = saved(plain.transpose(Image.Transpose.ROTATE_90), "JPEG").getvalue()
    document, file = pdfium.PdfDocument.new(), io.BytesIO()
    image = pdfium.PdfImage.new(document)
    image.load_jpeg(io.BytesIO(jpeg), inline=True)
    image.set_matrix(
        pdfium.PdfMatrix().translate(-0.5, -0.5).scale(400, 400).rotate(placed).translate(200, 200)
    )
    page = document.new_page(400, 400)
    page.insert_obj(image)
    page.gen_content()
    page.set_rotation(shown)
    document.save(file)
    seen = page.render().to_pil().convert("L").resize((40, 40))
    assert (
        np.abs(np.asarray(seen, int) - np.asarray(plain.convert("L").resize((40, 40)))).mean() < 5
    )
    assert np.array_equal(
        photographs.read(file).pixels, photographs.read(io.BytesIO(jpeg)).turned(1).pixels
    )


@pytest.mark.parametrize(
    "filling", [b"", b"\xff\xd9", bytes(200_000)], ids=["cut", "closed", "zeros"]
)
@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
def test_a_jpeg_that_lost_its_second_half_is_never_filled_with_grey(plain, mode, filling):
    data = saved(plain.convert(mode), "JPEG").getvalue()
    with pytest.raises(UnreadablePhotographError, match="cut short"):
        photographs.read_working_copy(io.BytesIO(data[: len(data) // 2] + filling))


def test_harmless_padding_in_a_jpeg_is_accepted(plain):
    data = saved(plain, "JPEG", quality=95).getvalue()
    assert_twins(io.BytesIO(data[:-2] + b"\1" * 40 + data[-2:] + b"a phone's trailer"), plain)


@pytest.mark.parametrize("form", ["JPEG", "WEBP", "PNG"])
def test_damaged_exif_does_not_cost_the_picture(plain, form):
    assert_twins(saved(plain, form, exif=b"Exif\0\0nonsense", quality=95, dpi=(300, 300)), plain)


def test_half_a_pdf_is_refused(plain):
    with pytest.raises(UnreadablePhotographError, match="cut short"):
        photographs.read(io.BytesIO(saved(plain, "PDF").getvalue()[:9000]))


def test_the_preview_inside_a_raw_file_is_never_taken_for_the_photograph(plain):
    with pytest.raises(UnreadablePhotographError, match="camera RAW"):
        photographs.read(saved(plain, "TIFF", tiffinfo={50706: b"\1\4\0\0"}))


def test_a_pixel_bomb_is_refused_from_its_header():
    data = bytearray(saved(Image.new("1", (64, 64)), "PNG").getvalue())
    data[16:24] = struct.pack(">II", 30_000, 30_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(UnreadablePhotographError, match="300 megapixels"):
        photographs.read(io.BytesIO(data))
