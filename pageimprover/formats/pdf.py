"""PDF/A-2b, written a page at a time, so that a long book takes no more memory than a short one."""

import io
import zlib
from collections.abc import Iterator

from PIL import ExifTags, Image, ImageCms

from pageimprover.checksums import sha256_of
from pageimprover.formats import pdf_text
from pageimprover.formats.markup import maker, to_bytes
from pageimprover.formats.volume import MATTER_NAMES, Leaf, Package, Volume
from pageimprover.numbering import ARABIC, LOWER_ROMAN, UPPER_ROMAN
from pageimprover.reading.decoding import SRGB

ASSUMED_PPI = 300
_STYLES = {ARABIC: "/D", LOWER_ROMAN: "/r", UPPER_ROMAN: "/R"}
_LONGEST_POINTS = 14_400


def package(volume: Volume) -> Package:
    return {f"{volume.stem}.pdf": _Writer(volume).write()}


class _Writer:
    def __init__(self, volume: Volume) -> None:
        self.volume, self._out = volume, [b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n"]
        self._offsets, self._length = [0], len(self._out[0])
        self._profiles: dict[bytes, str] = {}
        self._tree = self._reserve()
        self._font = pdf_text.add_font(self.add)

    def write(self) -> Iterator[bytes]:
        paired = self.volume.paired
        # A book that opens on a spread needs no blank before it.
        opens_alone = paired[0] is not None
        leaves, pages = paired if opens_alone else paired[1:], []
        for index, leaf in enumerate(leaves):
            following = leaf or leaves[index + 1]
            assert following
            pages.append(self._page(following, is_blank=leaf is None))
            yield from self._out
            self._out.clear()
        self.add(f"/Type/Pages/Count {len(pages)}/Kids[{' '.join(pages)}]", at=self._tree)
        page_of = {leaf.place: page for leaf, page in zip(leaves, pages, strict=True) if leaf}
        direction = "R2L" if self.volume.direction == "rtl" else "L2R"
        srgb = self._profile(ImageCms.ImageCmsProfile(SRGB).tobytes())
        root = self.add(
            f"/Type/Catalog/Pages {self._tree}"
            f"/PageLayout/TwoPage{'Right' if opens_alone else 'Left'}"
            f"/ViewerPreferences<</Direction/{direction}/DisplayDocTitle true>>"
            f"/Metadata {self.add('/Type/Metadata/Subtype/XML', _xmp(self.volume))}"
            "/OutputIntents[<</Type/OutputIntent/S/GTS_PDFA1/OutputConditionIdentifier(sRGB)"
            f"/DestOutputProfile {srgb}>>]{_labels(leaves)}{self._outlines(page_of)}"
            + "".join(f"/Lang({tag})" for tag in self.volume.languages[:1])
        )
        author = f"/Author{_string(self.volume.author)}" if self.volume.author else ""
        info = self.add(f"/Title{_string(self.volume.title)}{author}")
        name = sha256_of(f"{self.volume.title}{self.volume.made_at}")[:32]
        table = "".join(f"{offset:010} 00000 n \n" for offset in self._offsets[1:])
        yield from self._out
        yield (
            f"xref\n0 {len(self._offsets)}\n0000000000 65535 f \n{table}trailer\n"
            f"<</Size {len(self._offsets)}/Root {root}/Info {info}/ID[<{name}><{name}>]>>\n"
            f"startxref\n{self._length}\n%%EOF\n"
        ).encode()

    def add(self, entries: str, stream: bytes | None = None, at: str = "") -> str:
        """Writes a dictionary or a stream, and gives the reference to it."""
        at = at or self._reserve()
        number = int(at.split()[0])
        length = "" if stream is None else f"/Length {len(stream)}"
        body = [] if stream is None else [b"\nstream\n", stream, b"\nendstream"]
        pieces = [f"{number} 0 obj\n<<{entries}{length}>>".encode(), *body, b"\nendobj\n"]
        self._offsets[number] = self._length
        self._length += sum(map(len, pieces))
        self._out += pieces
        return at

    def _reserve(self) -> str:
        self._offsets.append(0)
        return f"{len(self._offsets) - 1} 0 R"

    def _page(self, leaf: Leaf, is_blank: bool) -> str:
        size = leaf.facts.width, leaf.facts.height
        scale = min(72 / (leaf.facts.ppi or ASSUMED_PPI), _LONGEST_POINTS / max(size))
        width, height = (f"{max(length * scale, 3):.3f}" for length in size)
        page = f"/Type/Page/Parent {self._tree}/MediaBox[0 0 {width} {height}]"
        if is_blank:
            return self.add(f"{page}/Resources<<>>")
        drawing = f"q {width} 0 0 {height} 0 0 cm/Page Do Q\n{pdf_text.layer(leaf, scale)}"
        return self.add(
            f"{page}/Resources<</XObject<</Page {self._image(leaf)}>>/Font<</Text {self._font}>>>>"
            f"/Contents {self.add('/Filter/FlateDecode', zlib.compress(drawing.encode()))}"
        )

    def _image(self, leaf: Leaf) -> str:
        """Both JPEG and Group 4 go in as they are."""
        data = self.volume.read(leaf.file.name)
        image = Image.open(io.BytesIO(data))
        entries = f"/Type/XObject/Subtype/Image/Width {image.width}/Height {image.height}"
        if tags := getattr(image, "tag_v2", None):
            (start,), (length,) = (
                tags[ExifTags.Base.StripOffsets],
                tags[ExifTags.Base.StripByteCounts],
            )
            fax = f"/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns {image.width}>>"
            return self.add(
                f"{entries}/BitsPerComponent 1/ColorSpace/DeviceGray{fax}",
                data[start : start + length],
            )
        space = "/DeviceGray" if image.mode == "L" else "/DeviceRGB"
        if profile := image.info.get("icc_profile"):
            space = f"[/ICCBased {self._profile(profile)}]"
        return self.add(f"{entries}/BitsPerComponent 8/ColorSpace{space}/Filter/DCTDecode", data)

    def _profile(self, profile: bytes) -> str:
        if profile not in self._profiles:
            channels = 1 if profile[16:20] == b"GRAY" else 3
            self._profiles[profile] = self.add(f"/N {channels}", profile)
        return self._profiles[profile]

    def _outlines(self, page_of: dict[int, str]) -> str:
        if not (parts := self.volume.parts):
            return ""
        root, items = self._reserve(), [self._reserve() for _ in parts]
        for index, (part, leaves) in enumerate(parts.items()):
            links = "".join(f"/Prev {item}" for item in items[:index][-1:])
            links += "".join(f"/Next {item}" for item in items[index + 1 :][:1])
            target = f"/Dest[{page_of[leaves[0].place]}/Fit]"
            self.add(
                f"/Title{_string(MATTER_NAMES[part])}/Parent {root}{links}{target}", at=items[index]
            )
        self.add(f"/Type/Outlines/First {items[0]}/Last {items[-1]}/Count {len(items)}", at=root)
        return f"/Outlines {root}"


def _labels(leaves: list[Leaf | None]) -> str:
    if not any(leaf and leaf.label for leaf in leaves):
        return ""
    ranges, expected = [], None
    for index, leaf in enumerate(leaves):
        style, value = leaf.number if leaf and leaf.label else ("", 0)
        if (style, value) != expected:
            ranges.append(f"{index}<</S{_STYLES[style]}/St {value}>>" if style else f"{index}<<>>")
        expected = (style, value + bool(style))
    return f"/PageLabels<</Nums[{' '.join(ranges)}]>>"


def _string(text: str) -> str:
    return f"<FEFF{text.encode('utf-16-be').hex()}>"


def _xmp(volume: Volume) -> bytes:
    x = maker("adobe:ns:meta/", "x")
    rdf = maker("http://www.w3.org/1999/02/22-rdf-syntax-ns#", "rdf")
    dc, xmp = (
        maker("http://purl.org/dc/elements/1.1/", "dc"),
        maker("http://ns.adobe.com/xap/1.0/", "xmp"),
    )
    level = maker("http://www.aiim.org/pdfa/ns/id/", "pdfaid")
    default = {"{http://www.w3.org/XML/1998/namespace}lang": "x-default"}
    description = rdf.Description(
        {"{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about": ""},
        level.part("2"),
        level.conformance("B"),
        dc.title(rdf.Alt(rdf.li(volume.title, default))),
        *([dc.creator(rdf.Seq(rdf.li(volume.author)))] if volume.author else []),
        xmp.CreatorTool("PageImprover"),
    )
    packet = to_bytes(x.xmpmeta(rdf.RDF(description)), declaration=False)
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'.encode()
        + packet
        + b'<?xpacket end="w"?>'
    )
