from django.db import models

from books.models import Book, Collection
from geometry.models import RegisteredModel


class Sealing(models.Model):
    """Whether a book is kept out of training, to measure on. It is settled once."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True)
    sealed = models.BooleanField()

    def __str__(self) -> str:
        return f"Sealing of {self.book}"


class Training(models.Model):
    """A run that is under way."""

    collection = models.OneToOneField(Collection, models.CASCADE, related_name="training")
    host = models.ForeignKey(
        Book, models.CASCADE, related_name="trainings", help_text="Its jobs are this book's."
    )
    books = models.JSONField()
    rounds = models.PositiveSmallIntegerField(default=0)
    decoder = models.FileField(max_length=200, blank=True)

    def __str__(self) -> str:
        return f"Training for {self.collection}"


class Trial(models.Model):
    """A candidate beside the model that was active, on one sealed book."""

    candidate = models.ForeignKey(RegisteredModel, models.CASCADE, related_name="trials")
    active = models.ForeignKey(RegisteredModel, models.CASCADE, related_name="+", null=True)
    book = models.ForeignKey(Book, models.CASCADE, related_name="trials")
    outcome = models.JSONField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.candidate} on {self.book}"
