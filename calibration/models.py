from django.db import models

from books.models import Book


class Calibration(models.Model):
    """What a book's picks taught the model. The picks are the book's calibration items."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True)
    key = models.CharField(max_length=64, help_text="A digest of the picks, model and round.")
    model_digest = models.CharField(max_length=64)
    decoder = models.FileField(max_length=200)
    lesson = models.JSONField(default=dict)
    rounds = models.PositiveSmallIntegerField(default=0, help_text="Of learning from review.")
    remarks = models.JSONField(default=dict, help_text="On picks that go against the others.")
    queried = models.JSONField(default=list, help_text="The picks that were sent back for that.")

    def __str__(self) -> str:
        return f"Calibration of {self.book}"
