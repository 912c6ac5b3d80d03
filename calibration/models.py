from django.db import models

from books.models import Book


class Calibration(models.Model):
    """What a book's picks taught the model. The picks are the book's calibration items."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True)
    key = models.CharField(max_length=64, help_text="A digest of the picks and the model.")
    model_digest = models.CharField(max_length=64)
    decoder = models.FileField(max_length=200)
    offset = models.JSONField()
    kinds = models.JSONField()

    def __str__(self) -> str:
        return f"Calibration of {self.book}"
