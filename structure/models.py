from django.db import models

from accounts.models import User
from books.models import Book, Spread


class PageText(models.Model):
    """What Tesseract read on one version of a page."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="texts", db_index=False)
    key = models.CharField(max_length=64)
    words = models.FileField(max_length=200, blank=True)
    problem = models.TextField(blank=True, help_text="Why it could not be read.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["book", "key"], name="one_text")]

    def __str__(self) -> str:
        return self.key


class Outline(models.Model):
    """A book's page numbers, and where its core text begins and ends."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True)
    wanted = models.BooleanField(default=False, help_text="Read it, though it is not finished.")
    key = models.CharField(max_length=64, blank=True, help_text="The texts that the model read.")
    found = models.JSONField(default=dict, help_text="The model's boundaries.")
    confidence = models.FloatField(default=0)
    chosen = models.JSONField(default=dict, help_text="People's boundaries.")
    numbering = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Outline of {self.book}"


class Survey(models.Model):
    """Says which version of a spread's pages has been searched for illustrations."""

    spread = models.OneToOneField(Spread, models.CASCADE, primary_key=True)
    key = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Survey of {self.spread}"


class Figure(models.Model):
    spread = models.ForeignKey(Spread, models.CASCADE, related_name="figures")
    picture = models.CharField(max_length=50)
    corners = models.JSONField(help_text="In the photograph's pixels.")
    turn = models.PositiveSmallIntegerField(default=0, help_text="Clockwise, to bring it upright.")
    confidence = models.FloatField(null=True)
    removed = models.BooleanField(default=False)
    by = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)
    revision = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Figure on {self.spread}"


class PageTurn(models.Model):
    """A person has said that this page is to be turned, as a sideways plate is."""

    spread = models.ForeignKey(Spread, models.CASCADE, related_name="+")
    picture = models.CharField(max_length=50)
    side = models.CharField(max_length=5)
    turn = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["spread", "side"], name="one_page_turn")]

    def __str__(self) -> str:
        return f"{self.spread}, {self.side}"
