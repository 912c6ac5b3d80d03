from typing import Any, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from pageimprover.checksums import sha256_of
from pageimprover.searching import fold


class Direction(models.TextChoices):
    LTR = "ltr", _("Left to right")
    RTL = "rtl", _("Right to left")


class Stage(models.TextChoices):
    RECEIVING = "receiving", _("Receiving photographs")
    PROPOSING = "proposing", _("Proposing crops")
    EMPTY = "empty", _("No usable photographs")
    CALIBRATING = "calibrating", _("Waiting for calibration")
    ADAPTING = "adapting", _("Learning from the picks")
    REVIEW = "review", _("In review")
    RETOUCH = "retouch", _("Being retouched")
    READY = "ready", _("Ready")
    AUDIT = "audit", _("In audit")
    APPROVED = "approved", _("Approved")


UNREAD_STAGES = (Stage.RECEIVING, Stage.PROPOSING)
MACHINE_STAGES = (Stage.PROPOSING, Stage.ADAPTING)
FINISHED_STAGES = (Stage.RETOUCH, Stage.READY, Stage.AUDIT, Stage.APPROVED)


def between(least: int, most: int) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class CollectionQuerySet(models.QuerySet["Collection"]):
    def open_to(self, user: User) -> Self:
        return self.all() if user.is_supervisor else self.filter(members=user)


class Collection(models.Model):
    name = models.CharField(_("name"), max_length=200, unique=True)
    direction = models.CharField(
        _("usual reading direction"), max_length=3, choices=Direction, blank=True
    )
    rig_picks = models.PositiveSmallIntegerField(
        _("picks for later books"), null=True, blank=True, validators=between(1, 5)
    )
    members = models.ManyToManyField(User, "collections", blank=True, verbose_name=_("members"))

    objects = CollectionQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class BookQuerySet(models.QuerySet["Book"]):
    def in_care_of(self, user: User) -> Self:
        """The books that a person may add photographs to."""
        return self.all() if user.is_supervisor else self.filter(collection__members=user)

    def matching(self, query: str) -> Self:
        words = fold(query).split()[:20]
        return self.filter(*(models.Q(search_text__contains=word) for word in words))


class ShelvedBooks(models.Manager["Book"]):
    def get_queryset(self) -> models.QuerySet[Book]:
        return super().get_queryset().filter(binned_at=None)


ShelvedBookManager = ShelvedBooks.from_queryset(BookQuerySet)
DETAILS = (
    *("title", "volume", "author", "identifier", "language", "collection", "direction"),
    *(
        "expected_pages",
        "page_width_mm",
        "page_height_mm",
        "ppi",
        "perspective",
        "reads_text",
        "retouch",
        "notes",
    ),
)


class Book(models.Model):
    title = models.CharField(_("title"), max_length=500)
    volume = models.CharField(_("volume"), max_length=50, blank=True)
    author = models.CharField(_("author"), max_length=500, blank=True)
    identifier = models.CharField(_("shelf mark or identifier"), max_length=200, blank=True)
    language = models.CharField(_("language"), max_length=100, blank=True)
    notes = models.TextField(_("notes"), max_length=10_000, blank=True)
    direction = models.CharField(_("reading direction"), max_length=3, choices=Direction)
    collection = models.ForeignKey(
        Collection, models.PROTECT, "books", null=True, blank=True, verbose_name=_("collection")
    )
    expected_pages = models.PositiveIntegerField(
        _("expected pages, with covers"), null=True, blank=True, validators=between(1, 100_000)
    )
    page_width_mm = models.FloatField(
        _("page width, mm"), null=True, blank=True, validators=between(5, 5000)
    )
    page_height_mm = models.FloatField(
        _("page height, mm"), null=True, blank=True, validators=between(5, 5000)
    )
    ppi = models.PositiveIntegerField(
        _("pixels an inch"), null=True, blank=True, validators=between(10, 10_000)
    )
    perspective = models.BooleanField(
        _("correct perspective"),
        default=False,
        help_text=_("For a phone or a cradle: each corner of a crop then moves by itself."),
    )
    reads_text = models.BooleanField(_("read the text (OCR)"), default=True)
    retouch = models.BooleanField(
        _("retouch stamps and stains"),
        default=False,
        help_text=_("Stamps are provenance. The photographs themselves are never changed."),
    )

    key = models.CharField(max_length=64, editable=False, db_index=True)
    search_text = models.TextField(editable=False, blank=True)
    receiving = models.BooleanField(default=True)
    changed = models.BooleanField(default=False, db_index=True)
    mended = models.BooleanField(default=False, help_text="Its order or extent has changed.")
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.RECEIVING)
    stage_since = models.DateTimeField(auto_now_add=True)
    spread_count = models.PositiveIntegerField(default=0)
    passed_over = models.JSONField(default=list, blank=True)
    turn = models.PositiveSmallIntegerField(default=0, help_text="Given to each new photograph.")
    order_chosen = models.BooleanField(default=False, help_text="A person settled the order.")
    cameras = models.JSONField(default=list, blank=True, help_text="The interleaved folders.")
    binned_at = models.DateTimeField(null=True, blank=True)

    objects = ShelvedBookManager()
    with_bin = models.Manager["Book"]()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(binned_at=None), name="one_book_a_key"
            )
        ]

    def __str__(self) -> str:
        return f"{self.title}, {self.volume}" if self.volume else self.title

    def save(self, **options: Any) -> None:
        self.key = self.own_key
        self.search_text = fold(
            f"{self} {self.author} {self.identifier} {self.language} {self.notes}"
        )
        super().save(**options)

    @property
    def own_key(self) -> str:
        """A book is told from the others by its identifier, or else by its title and volume."""
        name = f"identifier {self.identifier}" if self.identifier else f"title {self}"
        return sha256_of(name.casefold())


class Master(models.Model):
    """An uploaded file, kept byte for byte under its SHA-256 and never rewritten."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    byte_count = models.BigIntegerField()
    file = models.FileField()

    def __str__(self) -> str:
        return self.sha256


class Spread(models.Model):
    """One photograph's place in a book."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="spreads")
    name = models.TextField()
    position = models.PositiveIntegerField()
    placed = models.BooleanField(default=False, help_text="False until its upload is finished.")
    excluded = models.BooleanField(default=False)
    master = models.ForeignKey(Master, models.PROTECT, related_name="+")
    frame = models.PositiveIntegerField(default=0, help_text="Its page in a TIFF or PDF of many.")
    turn = models.PositiveSmallIntegerField(default=0, help_text="Quarter turns clockwise.")
    captured_at = models.CharField(max_length=21, blank=True)
    recheck = models.TextField(blank=True, help_text="Why a person must look, however sure we are.")
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["position"]
        indexes = [
            models.Index(fields=["book", "position"], name="spreads_in_order"),
            models.Index(fields=["book"], condition=~models.Q(error=""), name="unreadable_spreads"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def picture(self) -> str:
        """Names the pixels that crops are drawn on."""
        return f"{self.master_id[:24]}-{self.frame}-{self.turn}"

    @property
    def small_image(self) -> str:
        return self.image_url("small") if self.width else ""

    def image_url(self, size: str) -> str:
        return reverse("photograph", args=[self.pk, self.picture, size])


class Upload(models.Model):
    """A file that a book was given. It keeps a master that a reshoot has replaced."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="uploads", db_index=False)
    name = models.CharField(max_length=500)
    master = models.ForeignKey(Master, models.PROTECT, related_name="uploads")
    spread = models.ForeignKey(Spread, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["book", "name", "master"], name="one_upload")
        ]

    def __str__(self) -> str:
        return self.name
