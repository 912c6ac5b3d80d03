from django.db import models
from django.utils.translation import gettext_lazy as _

from books.models import Book, Master, Spread


class Format(models.TextChoices):
    IMAGES = "images", _("ZIP of JPEG pages")


class Export(models.Model):
    """A snapshot of a book's pages as they were when it was asked for."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="exports")
    format = models.CharField(max_length=20, choices=Format)
    created_at = models.DateTimeField(auto_now_add=True)
    fingerprint = models.CharField(max_length=64)
    page_count = models.PositiveIntegerField()
    unreviewed = models.BooleanField()
    left_out = models.JSONField(help_text="The names of photographs that had no crops.")
    ready = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.book} as {self.format}"

    @property
    def pages_done(self) -> int:
        return self.pages.exclude(byte_count=None).count()


class ExportPage(models.Model):
    export = models.ForeignKey(Export, models.CASCADE, related_name="pages")
    number = models.PositiveIntegerField()
    spread = models.ForeignKey(Spread, models.CASCADE, related_name="+")
    master = models.ForeignKey(Master, models.PROTECT, related_name="+", db_index=False)
    frame = models.PositiveIntegerField()
    turn = models.PositiveSmallIntegerField()
    corners = models.JSONField()
    file = models.CharField(max_length=200, help_text="Named after the master and the crop.")
    byte_count = models.BigIntegerField(null=True, help_text="Set once the page is rendered.")

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"{self.export}, page {self.number}"
