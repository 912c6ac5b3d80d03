from django.core.validators import URLValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from books.models import Book, Collection, Master, Spread, between
from pageimprover.finishing import encoding, pages


class Format(models.TextChoices):
    IMAGES = "images", _("ZIP of pages")
    PDF = "pdf", _("PDF/A")
    IIIF = "iiif", _("IIIF manifest and images")
    BAGIT = "bagit", _("BagIt, with masters, METS and ALTO")
    HATHITRUST = "hathitrust", _("HathiTrust package")
    INTERNET_ARCHIVE = "ia", _("Internet Archive package")
    CROPS = "crops", _("Crops alone, as JSON and CSV")
    TEXT = "text", _("The core text alone")
    FIGURES = "figures", _("Upright illustrations")
    MASKS = "masks", _("Retouching masks, as training labels")


class Size(models.TextChoices):
    NATIVE = "native", _("Each page at its own size")
    UNIFORM = "uniform", _("One size for the whole book")
    TEMPLATE = "template", _("Fitted into the width and height below")


class Text(models.TextChoices):
    TRUSTED = "trusted", _("Only text that was read with confidence")
    ALL = "all", _("All that was read, even garbage")
    NONE = "none", _("No text")


FILE_TYPES = {
    encoding.JPEG: "JPEG",
    encoding.PNG: "PNG",
    encoding.TIFF: "TIFF",
    encoding.JP2: "JPEG 2000",
}
COLOURS = {pages.COLOUR: _("Colour"), pages.GREY: _("Grey"), pages.BITONAL: _("Black and white")}
SETTINGS = (
    *("size", "width", "height", "margin", "file_type", "quality", "colour", "even_light"),
    *("retouched", "text", "institution", "base_url"),
)


class Preset(models.Model):
    """Export settings under a name. An unsaved one holds the defaults."""

    name = models.CharField(_("name"), max_length=100)
    collection = models.ForeignKey(
        Collection, models.CASCADE, "presets", null=True, blank=True,
        verbose_name=_("collection"), help_text=_("With none, any book may use it."),
    )  # fmt: skip
    size = models.CharField(_("size"), max_length=10, choices=Size, default=Size.NATIVE)
    width = models.PositiveIntegerField(
        _("width, px"), default=2048, validators=between(64, 16_000)
    )
    height = models.PositiveIntegerField(
        _("height, px"), default=2897, validators=between(64, 16_000)
    )
    margin = models.FloatField(_("margin, % of the width"), default=0, validators=between(0, 25))
    file_type = models.CharField(
        _("file type"), max_length=4, choices=FILE_TYPES, default=encoding.JPEG,
        help_text=_("A format that cannot take it uses one that it can."),
    )  # fmt: skip
    quality = models.PositiveSmallIntegerField(
        _("JPEG quality"), default=95, validators=between(30, 100)
    )
    colour = models.CharField(_("colour"), max_length=6, choices=COLOURS, default=pages.COLOUR)
    even_light = models.BooleanField(_("even out the light and the paper's tone"), default=False)
    retouched = models.BooleanField(_("apply accepted retouching"), default=True)
    text = models.CharField(_("text"), max_length=10, choices=Text, default=Text.TRUSTED)
    institution = models.CharField(
        _("institution that scanned the books"), max_length=200, blank=True
    )
    base_url = models.CharField(
        _("address from which IIIF will be served"),
        max_length=300,
        blank=True,
        validators=[URLValidator(["http", "https"])],
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Export(models.Model):
    """A snapshot of a book's pages as they were when it was asked for."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="exports")
    format = models.CharField(max_length=20, choices=Format)
    created_at = models.DateTimeField(auto_now_add=True)
    fingerprint = models.CharField(max_length=64)
    page_count = models.PositiveIntegerField()
    unreviewed = models.BooleanField()
    left_out = models.JSONField(help_text="The names of photographs that had no crops.")
    settings = models.JSONField(default=dict)
    snapshot = models.JSONField(default=dict, help_text="The book's details, masters and masks.")
    ready = models.BooleanField(default=False)
    files = models.JSONField(default=list, help_text="The names of its downloads.")
    contents = models.JSONField(default=dict, help_text="Where the bytes of each download lie.")
    notes = models.JSONField(default=list)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.book} as {self.format}"

    @property
    def pages_done(self) -> int:
        return self.pages.exclude(byte_count=None).count()

    @property
    def own_file(self) -> str:
        """Holds, end to end, everything in its downloads that is not a page or a master."""
        return f"pages/{self.book_id}/export-{self.pk}"


class ExportPage(models.Model):
    export = models.ForeignKey(Export, models.CASCADE, related_name="pages")
    number = models.PositiveIntegerField()
    spread = models.ForeignKey(Spread, models.CASCADE, related_name="+")
    master = models.ForeignKey(Master, models.PROTECT, related_name="+", db_index=False)
    frame = models.PositiveIntegerField()
    turn = models.PositiveSmallIntegerField()
    corners = models.JSONField()
    finish = models.JSONField(default=dict)
    mask = models.CharField(max_length=200, blank=True)
    text_key = models.CharField(max_length=64, blank=True)
    details = models.JSONField(default=dict, help_text="Its side, layout, number and origin.")
    file = models.CharField(max_length=200, help_text="Named after all that decides its bytes.")
    facts = models.JSONField(default=dict, help_text="About the file, once it is rendered.")
    byte_count = models.BigIntegerField(null=True, help_text="Set once the page is done.")

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"{self.export}, page {self.number}"
