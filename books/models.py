from typing import Any, Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import User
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
    READY = "ready", _("Ready")
    AUDIT = "audit", _("In audit")
    APPROVED = "approved", _("Approved")


MACHINE_STAGES = (Stage.PROPOSING, Stage.ADAPTING)
FINISHED_STAGES = (Stage.READY, Stage.AUDIT, Stage.APPROVED)


class CollectionQuerySet(models.QuerySet["Collection"]):
    def open_to(self, user: User) -> Self:
        return self.all() if user.is_supervisor else self.filter(members=user)


class Collection(models.Model):
    name = models.CharField(_("name"), max_length=200, unique=True)
    direction = models.CharField(
        _("usual reading direction"), max_length=3, choices=Direction, blank=True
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


class Book(models.Model):
    title = models.CharField(_("title"), max_length=500, unique=True)
    author = models.CharField(_("author"), max_length=500, blank=True)
    identifier = models.CharField(_("shelf mark or identifier"), max_length=200, blank=True)
    notes = models.TextField(_("notes"), max_length=10_000, blank=True)
    direction = models.CharField(_("reading direction"), max_length=3, choices=Direction)
    collection = models.ForeignKey(
        Collection, models.PROTECT, "books", null=True, blank=True, verbose_name=_("collection")
    )
    search_text = models.TextField(editable=False, blank=True)
    receiving = models.BooleanField(default=True)
    changed = models.BooleanField(default=False, db_index=True)
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.RECEIVING)
    stage_since = models.DateTimeField(auto_now_add=True)
    spread_count = models.PositiveIntegerField(default=0)
    passed_over = models.JSONField(default=list, blank=True)

    objects = BookQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    def save(self, **options: Any) -> None:  # type: ignore[override]
        self.search_text = fold(f"{self.title} {self.author} {self.identifier} {self.notes}")
        super().save(**options)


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
    name = models.CharField(max_length=500)
    position = models.PositiveIntegerField()
    master = models.ForeignKey(Master, models.PROTECT, related_name="+")
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["book", "name"], name="one_spread_a_name")]
        indexes = [
            models.Index(fields=["book", "position"], name="spreads_in_order"),
            models.Index(fields=["book"], condition=~models.Q(error=""), name="unreadable_spreads"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height
