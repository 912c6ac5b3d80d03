"""Invisible text over a PDF's page, in a font of one blank glyph that stands for any letter."""

import io
import re
import unicodedata
import zlib
from collections.abc import Callable

from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib.tables._g_l_y_f import Glyph

from pageimprover.formats.volume import Leaf
from pageimprover.text.ocr import lines_of

EM, ADVANCE, ASCENT, DESCENT = 1000, 500, 800, -200


def add_font(add: Callable[..., str]) -> str:
    builder, file, names = FontBuilder(EM, isTTF=True), io.BytesIO(), [".notdef", "blank"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({32: "blank"})
    builder.setupGlyf({name: Glyph() for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (ADVANCE, 0)))
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    builder.setupNameTable({"familyName": "Blank", "styleName": "Regular", "psName": "Blank"})
    builder.setupPost()
    builder.save(file)
    descriptor = add(
        f"/Type/FontDescriptor/FontName/Blank/Flags 5/FontBBox[0 {DESCENT} {ADVANCE} {ASCENT}]"
        f"/ItalicAngle 0/Ascent {ASCENT}/Descent {DESCENT}/CapHeight {ASCENT}/StemV 80"
        f"/FontFile2 {add(f'/Length1 {file.tell()}', file.getvalue())}"
    )
    glyphs = add("/Filter/FlateDecode", zlib.compress(b"\0\1" * 2**16))
    inner = add(
        f"/Type/Font/Subtype/CIDFontType2/BaseFont/Blank/DW {ADVANCE}/CIDToGIDMap {glyphs}"
        f"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        f"/FontDescriptor {descriptor}"
    )
    return add(
        f"/Type/Font/Subtype/Type0/BaseFont/Blank/Encoding/Identity-H/DescendantFonts[{inner}]"
        f"/ToUnicode {add('', _identity_map())}"
    )


def layer(leaf: Leaf, scale: float) -> str:
    """`scale` is in points a pixel. Words go in as they lie, from left to right, as print does."""
    shown = []
    for line in lines_of(leaf.words()):
        boxes = [[length * scale for length in leaf.pixel_box(word)] for word in line]
        top, foot = min(box[1] for box in boxes), max(box[1] + box[3] for box in boxes)
        size = max(foot - top, 1)
        baseline = leaf.facts.height * scale - foot - size * DESCENT / EM
        for (left, _, width, _), word in sorted(
            zip(boxes, line, strict=True), key=lambda pair: pair[0]
        ):
            letters = _as_seen(word.text).encode("utf-16-be")
            stretch = 100 * max(width, 0.1) / (len(letters) / 2 * size * ADVANCE / EM)
            shown.append(
                f"/Text {size:.2f} Tf {stretch:.2f} Tz "
                f"1 0 0 1 {left:.2f} {baseline:.2f} Tm<{letters.hex()}>Tj"
            )
            shown.append("1 Tz<0020>Tj")
    return "\n".join(["BT 3 Tr", *shown, "ET"]) if shown else ""


def _as_seen(word: str) -> str:
    if not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in word):
        return word
    return "".join(reversed(re.findall(r"[\dA-Za-z]+|.", word)))


def _identity_map() -> bytes:
    """A range may differ only in its last byte, and a block holds at most 100."""
    ranges = [f"<{high:02X}00><{high:02X}FF><{high:02X}00>" for high in range(256)]
    blocks = (
        f"64 beginbfrange\n{' '.join(ranges[at : at + 64])}\nendbfrange\n"
        for at in range(0, 256, 64)
    )
    return (
        "/CIDInit/ProcSet findresource begin 12 dict begin begincmap\n"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(UCS)/Supplement 0>>def\n"
        "/CMapName/Adobe-Identity-UCS def/CMapType 2 def\n"
        f"1 begincodespacerange\n<0000><FFFF>\nendcodespacerange\n{''.join(blocks)}"
        "endcmap CMapName currentdict/CMap defineresource pop end end"
    ).encode()
