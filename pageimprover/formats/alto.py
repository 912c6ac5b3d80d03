"""A page's words and their places, as ALTO 4."""

import numpy as np

from pageimprover.formats.markup import maker, to_bytes
from pageimprover.formats.volume import Leaf
from pageimprover.text.ocr import Word, lines_of

alto = maker("http://www.loc.gov/standards/alto/ns-v4#")


def alto_of(leaf: Leaf, image_name: str) -> bytes:
    def place(words: list[Word]) -> dict[str, str]:
        boxes = np.array([leaf.pixel_box(word) for word in words])
        start = boxes[:, :2].min(axis=0)
        extent = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) - start
        values = (f"{value:.0f}" for value in (*start, *extent))
        return dict(zip(("HPOS", "VPOS", "WIDTH", "HEIGHT"), values, strict=True))

    def spaced(words: list[Word]) -> list[object]:
        strings = (
            alto.String(place([w]), CONTENT=w.text, WC=f"{w.confidence / 100:.2f}") for w in words
        )
        return [each for string in strings for each in (alto.SP(), string)][1:]

    words = leaf.words()
    lines = [alto.TextLine(place(line), *spaced(line)) for line in lines_of(words)]
    page = alto.Page(
        {"PRINTED_IMG_NR": leaf.label} if leaf.label else {},
        alto.PrintSpace(*([alto.TextBlock(place(words), *lines, ID="text")] if words else [])),
        ID=f"page{leaf.place}",
        PHYSICAL_IMG_NR=str(leaf.place),
        WIDTH=str(leaf.facts.width),
        HEIGHT=str(leaf.facts.height),
    )
    source = alto.sourceImageInformation(alto.fileName(image_name))
    return to_bytes(
        alto.alto(alto.Description(alto.MeasurementUnit("pixel"), source), alto.Layout(page))
    )
