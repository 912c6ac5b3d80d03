from django.db import models

from accounts.models import User
from books.models import Book, Spread
from pageimprover import captures
from pageimprover.estimates import Estimate


class Tally(models.Model):
    """How many sides a person did on a day at one pace: medians without reading every edit."""

    UNTIMED = -1

    day = models.DateField()
    operator = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    tenths = models.SmallIntegerField(help_text="Tenths of a second a side.")
    sides = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["operator", "tenths", "day"], name="one_tally")
        ]

    def __str__(self) -> str:
        return f"{self.operator}, {self.day}"


class Policy(models.Model):
    """The installation's one row of review settings."""

    percent = models.FloatField(null=True, help_text="The share of each book to review.")

    def __str__(self) -> str:
        return f"Review {self.percent}%"

    @classmethod
    def current(cls) -> Policy:
        return cls.objects.first() or cls()

    @property
    def budget(self) -> float | None:
        return None if self.percent is None else self.percent / 100


class Audit(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="audits")
    created_at = models.DateTimeField(auto_now_add=True)
    current = models.BooleanField(default=True, help_text="False once the book's crops move on.")
    workers = models.ManyToManyField(User, "audits_of_work", help_text="Whose work is audited.")
    population = models.PositiveIntegerField(help_text="Sides that nobody had looked at.")
    sampled = models.PositiveIntegerField()
    checked = models.PositiveIntegerField(default=0)
    passed = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Audit of {self.book}"

    @property
    def estimate(self) -> Estimate | None:
        if self.checked < self.sampled:
            return None
        return Estimate.from_sample(self.passed, self.checked, self.population)


class AuditedSide(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="sides")
    spread = models.ForeignKey(Spread, models.CASCADE, related_name="+")
    side = models.CharField(max_length=5)
    corners = models.JSONField(help_text="The crop that would have shipped.")
    passed = models.BooleanField(null=True)
    rank = models.FloatField(null=True, help_text="The least budget that would have routed it.")

    def __str__(self) -> str:
        return f"{self.spread}, {self.side}"


class Decision(models.Model):
    """A supervisor's sign-off on a book, or their sending it back."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="decisions")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    approved = models.BooleanField()
    note = models.TextField(blank=True)
    audit = models.ForeignKey(Audit, models.RESTRICT, null=True, related_name="+")
    stands = models.BooleanField(help_text="True for an approval until the book is changed.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.by} on {self.book}"


class Doubt(models.TextChoices):
    ORDER = "order"
    COUNT = "count"
    SIDEWAYS = "sideways"
    DUPLICATE = "duplicate"
    SHOT_TWICE = captures.SHOT_TWICE
    BLURRED = captures.BLURRED
    DARK = captures.DARK
    BLOWN = captures.BLOWN


class Question(models.Model):
    """Something about a book's captures that a person must mend, or say is right."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="questions", db_index=False)
    key = models.TextField(help_text="Names what was doubted, so that it is asked only once.")
    doubt = models.CharField(max_length=20, choices=Doubt)
    text = models.TextField()
    spread = models.ForeignKey(Spread, models.CASCADE, related_name="+", null=True)
    twin = models.ForeignKey(Spread, models.CASCADE, related_name="+", null=True)
    to_turn = models.JSONField(default=list, help_text="The spreads that seem to lie sideways.")
    kept_by = models.ForeignKey(User, models.PROTECT, related_name="+", null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["book", "key"], name="one_question")]

    def __str__(self) -> str:
        return self.text

    @property
    def spreads(self) -> list[Spread]:
        return [spread for spread in (self.twin, self.spread) if spread]
