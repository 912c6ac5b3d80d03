"""A book of flat, typeset spreads whose pages say their numbers, already cropped."""

import io
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from books import intake, services
from books.models import Book
from geometry.models import Proposal
from harness import fabricate
from pageimprover.arrays import Pixels
from pageimprover.crops import LEFT, PAGE, RIGHT, Rectangle
from pageimprover.photographs import encode_jpeg
from pageimprover.predictions import Prediction, Side
from pageimprover.rendering import marks
from pageimprover.rendering.sample import SENTENCES
from review import outcomes

PAGE_SIZE, BORDER = (500, 700), 30
WORD_AT = (60, 400)
"""Where "Harbour" stands on each page."""


def page(number: int, width: int = PAGE_SIZE[0]) -> Pixels:
    """A strip at its foot gives its number in grey, for readers that cannot read."""
    image = Image.new("RGB", (width, PAGE_SIZE[1]), (238, 236, 230))
    draw = ImageDraw.Draw(image)
    draw.text((60, 80), f"Page {number}", "black", ImageFont.load_default(48))
    draw.text(
        (60, 200), SENTENCES[number][:30].rpartition(" ")[0], "black", ImageFont.load_default(26)
    )
    draw.text(WORD_AT, "Harbour", "black", ImageFont.load_default(40))
    draw.rectangle((0, 660, width, 700), (20 * number,) * 3)
    return np.asarray(image)[..., ::-1]


def number_on(image: Image.Image) -> int:
    return round(np.asarray(image.convert("L"))[-image.height // 40, image.width // 2] / 20)


def book_of(shots: list[list[Pixels]], direction: str = "ltr", **details: Any) -> Book:
    """Each shot is one page, or two in reading order."""
    book = services.create_book(None, details.pop("title", "Atlas"), direction, **details)
    for index, pages in enumerate(shots):
        row = np.hstack(pages[::-1] if direction == "rtl" else pages)
        pixels = np.pad(row, ((BORDER,) * 2, (BORDER,) * 2, (0, 0)), constant_values=50)
        intake.add_photograph(book, f"{index}.jpg", io.BytesIO(encode_jpeg(pixels, 97)))
        spread, (height, width) = book.spreads.get(name=f"{index}.jpg"), pages[0].shape[:2]
        spread.height, spread.width = pixels.shape[:2]
        spread.save()
        names = (LEFT, RIGHT) if pages[1:] else (PAGE,)
        crops = [
            Rectangle(BORDER + width * (place + 0.5), BORDER + height / 2, width, height)
            for place in (0, 1)
        ]
        proposed = Prediction(
            {name: Side(crop, crop) for name, crop in zip(names, crops, strict=False)}
        )
        Proposal.objects.create(
            spread=spread, master=spread.master, ink=0.1, proposed=proposed.to_json()
        )
    intake.finish(book)
    Book.objects.filter(pk=book.pk).update(stage="ready")
    book.refresh_from_db()
    return book


def numbered_book(direction: str, **details: Any) -> Book:
    """A cover, a spread, a fold-out and two more spreads: eight pages."""
    shots = [[page(1)], [page(2), page(3)], [page(4, 1200)], [page(5), page(6)], [page(7), page(8)]]
    book = book_of(shots, direction, **details)
    fold_out = book.spreads.get(position=3)
    corners = Prediction.from_json(fold_out.proposal.proposed).crops[PAGE].corners
    outcomes.save(fabricate.person("folder"), fold_out, 0, "foldout", {PAGE: corners})
    return book


def stamped(pixels: Pixels) -> Pixels:
    """With a red stamp across its last word."""
    density = np.zeros(pixels.shape, np.float32)
    stamp = marks.stamp(np.random.default_rng(3), np.full((9, 9, 3), 255, np.uint8)).max(axis=2)
    face = cv2.resize(stamp / stamp.max(), (150, 150), interpolation=cv2.INTER_AREA)
    density[400:550, 130:280] = face[..., None] * (1.3, 1.3, 0.2)
    return marks.lay_on(pixels, density)


def redness(pixels: Pixels) -> int:
    return int((pixels[..., 2].astype(int) - pixels[..., 1] > 45).sum())


def illustrated(pixels: Pixels) -> Pixels:
    """With a drawing of a house and trees under its heading."""
    rng, drawn = np.random.default_rng(0), pixels.copy()
    plate = drawn[260:620, 60:440]
    plate[:] = np.linspace((235, 200, 150), (230, 225, 215), 360)[:, None]
    plate[250:] = rng.normal((60, 130, 80), 25, (110, 380, 3)).clip(0, 255)
    for x in (50, 320):
        cv2.line(plate, (x, 280), (x, 170), (30, 50, 80), 12)
        for spot in rng.normal((x, 140), 22, (90, 2)).astype(int):
            cv2.circle(plate, spot.tolist(), 9, (30, int(rng.integers(70, 150)), 40), -1)
    cv2.rectangle(plate, (120, 180), (250, 290), (150, 170, 200), -1)
    cv2.fillPoly(plate, [np.array([(105, 180), (265, 180), (185, 110)])], (40, 50, 140))
    cv2.rectangle(plate, (170, 235), (200, 290), (30, 40, 60), -1)
    return drawn
