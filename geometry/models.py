from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from books.models import Book, Collection, Master, Spread
from pageimprover.captures import Capture
from pageimprover.crops import SINGLE_SIDES, SPREAD_SIDES
from pageimprover.predictions import SINGLE, SPREAD


class Layout(models.TextChoices):
    TWO_PAGES = SPREAD, _("Two pages")
    ONE_PAGE = SINGLE, _("Single page")
    FOLD_OUT = "foldout", _("Fold-out")
    NOT_A_PAGE = "none", _("Not a page")


SIDES_OF_LAYOUT: dict[str, tuple[str, ...]] = {
    Layout.TWO_PAGES: SPREAD_SIDES,
    Layout.ONE_PAGE: SINGLE_SIDES,
    Layout.FOLD_OUT: SINGLE_SIDES,
    Layout.NOT_A_PAGE: (),
}


class Proposal(models.Model):
    """What the model made of a photograph, before and after the book's calibration."""

    spread = models.OneToOneField(Spread, models.CASCADE, primary_key=True)
    master = models.ForeignKey(Master, models.PROTECT, related_name="+")
    model_digest = models.CharField(max_length=64)
    proposed = models.JSONField()
    ink = models.FloatField()
    traits = models.JSONField(default=list, help_text="What picks are chosen by.")
    calibrated = models.JSONField(null=True)
    lesson = models.CharField(max_length=64, blank=True, help_text="The key of the calibration.")

    def __str__(self) -> str:
        return f"Proposal for {self.spread}"


class Measures(models.Model):
    """How a photograph is exposed and focused, to be compared with its neighbours."""

    spread = models.OneToOneField(Spread, models.CASCADE, primary_key=True)
    paper = models.FloatField()
    blown = models.FloatField()
    sharpness = models.FloatField(null=True)
    pattern = models.BinaryField()

    def __str__(self) -> str:
        return f"Measures of {self.spread}"

    @property
    def capture(self) -> Capture:
        return Capture(self.paper, self.blown, self.sharpness, bytes(self.pattern))


class Batch(models.Model):
    """One change applied to many spreads, to be undone as one."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="batches")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    undone = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.author}, {self.created_at:%Y-%m-%d %H:%M}"


class Action(models.TextChoices):
    ACCEPT = "accept", _("Accepted")
    CORRECT = "correct", _("Corrected")
    BATCH = "batch", _("Changed with other spreads")
    TURN = "turn", _("Turned the photograph")
    REPLACE = "replace", _("Replaced the photograph")
    RESTORE = "restore", _("Restored an earlier version")


class Edit(models.Model):
    """All that people have set on a spread, as of one revision. Never changed or deleted."""

    spread = models.ForeignKey(Spread, models.CASCADE, related_name="edits", db_index=False)
    master = models.ForeignKey(Master, models.PROTECT, related_name="+", db_index=False)
    turn = models.PositiveSmallIntegerField(default=0)
    revision = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    action = models.CharField(max_length=20, choices=Action)
    created_at = models.DateTimeField(auto_now_add=True)
    batch = models.ForeignKey(Batch, models.RESTRICT, related_name="edits", null=True)
    restored = models.PositiveIntegerField(null=True, help_text="The revision that it repeats.")
    layout = models.CharField(max_length=10, choices=Layout, blank=True)
    crops = models.JSONField(help_text="The corners of the sides that people have set.")
    seen = models.JSONField(help_text="The revision at which a person last looked at each side.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["spread", "revision"], name="one_revision")]

    def __str__(self) -> str:
        return f"{self.spread}, revision {self.revision}"


class RegisteredModel(models.Model):
    """A geometry model besides the built-in one."""

    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=200)
    origin = models.TextField()
    contract = models.JSONField()
    file = models.FileField(max_length=200, help_text="Its folder, as a ZIP.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Activation(models.Model):
    """From now on, a collection's new books use this model. None is the built-in one."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="activations")
    model = models.ForeignKey(RegisteredModel, models.PROTECT, related_name="+", null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.model} for {self.collection}"


class BookModel(models.Model):
    """The model that a book began with, and keeps."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True)
    model = models.ForeignKey(RegisteredModel, models.PROTECT, related_name="+", null=True)

    def __str__(self) -> str:
        return f"{self.model} for {self.book}"
