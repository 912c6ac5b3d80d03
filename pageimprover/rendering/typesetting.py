"""Pages set in Latin, Naskh and Nastaliq type, whose text and dots are known."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont, features

from pageimprover.arrays import Array
from pageimprover.errors import PageImproverError
from pageimprover.rendering.sample import SENTENCES


@dataclass(frozen=True)
class Script:
    font: str
    language: str
    direction: str
    leading: float
    sentences: tuple[str, ...]


SCRIPTS = {
    "latin": Script("NotoSerif-Regular.ttf", "eng", "ltr", 1.5, SENTENCES),
    "naskh": Script(
        "NotoNaskhArabic-Regular.ttf",
        "ara",
        "rtl",
        1.9,
        (
            "يفتح الكتاب برفق حتى لا ينكسر ظهره",
            "توضع المصابيح على الجانبين بعيدا عن العدسة",
            "تقلب الورقة من زاويتها العليا ثم تترك قليلا لتستقر",
            "الهامش جزء من الصفحة وفيه تعليقات القراء",
            "تحفظ الصورة الأصلية كما التقطت دون تغيير",
            "يبقى الورق المصنوع من القطن زمنا طويلا",
            "تبين الأرقام في أسفل الصفحات صحة الترتيب",
        ),
    ),
    "nastaliq": Script(
        "NotoNastaliqUrdu-Regular.ttf",
        "urd",
        "rtl",
        2.5,
        (
            "کتاب کو آہستہ سے کھولیں تاکہ جلد نہ ٹوٹے",
            "روشنی دونوں طرف سے برابر پڑنی چاہیے",
            "ہر ورق کو اوپر کے کونے سے پکڑ کر پلٹیں",
            "حاشیے میں اکثر پڑھنے والوں کی تحریر ملتی ہے",
            "اصل تصویر میں کوئی تبدیلی نہیں کی جاتی",
            "پرانے کاغذ پر نمی کے نشان پڑ جاتے ہیں",
            "صفحوں کے نمبر دیکھ کر ترتیب کی جانچ کریں",
        ),
    ),
}


def typeset(
    script: Script, rng: Generator, size: tuple[int, int], type_px: int
) -> tuple[Array, str]:
    """The share of each pixel that is inked, and the text."""
    try:
        font = ImageFont.truetype(script.font, type_px)
    except OSError as error:
        raise PageImproverError(f"Install the Noto fonts: {script.font} is missing.") from error
    if not features.check("raqm"):
        raise PageImproverError("Install FriBiDi, which Pillow needs to set Arabic script.")
    page, margin = Image.new("L", size), size[0] // 9
    draw, lines = ImageDraw.Draw(page), []
    words: list[str] = []
    for y in np.arange(1.5 * margin, size[1] - margin, type_px * script.leading):
        line: list[str] = []
        while True:
            words = words or script.sentences[rng.integers(len(script.sentences))].split()
            if line and font.getlength(" ".join([*line, words[0]])) > size[0] - 2 * margin:
                break
            line.append(words.pop(0))
        x, anchor = (size[0] - margin, "rs") if script.direction == "rtl" else (margin, "ls")
        lines.append(" ".join(line))
        draw.text((x, y), lines[-1], 255, font, anchor, direction=script.direction)
    return np.asarray(page) * np.float32(1 / 255), "\n".join(lines)


def find_dots(ink: Array, largest_area: float) -> Array:
    """Numbers each small, separate piece of ink from 1: dots and other diacritics."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    return np.where(((areas >= 3) & (areas <= largest_area))[labels.astype(int)], labels, 0)
