from django.db import models

from accounts.models import User
from books.models import Master, Spread


class Marks(models.Model):
    """What the model proposed on a photograph. Like every mask, as it lay before any turn."""

    spread = models.ForeignKey(Spread, models.CASCADE, related_name="marks", db_index=False)
    master = models.ForeignKey(Master, models.PROTECT, related_name="+", db_index=False)
    model_digest = models.CharField(max_length=64)
    patches = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["spread", "master"], name="one_marks")]

    def __str__(self) -> str:
        return f"Marks on {self.spread}"


class Retouching(models.Model):
    """All that a person decided about those marks, as of one revision. Never changed."""

    marks = models.ForeignKey(Marks, models.CASCADE, related_name="revisions", db_index=False)
    revision = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    accepted = models.JSONField(help_text="The indices of the proposed marks that are removed.")
    whole = models.JSONField(default=list, help_text="Those removed with their doubtful ink.")
    strokes = models.JSONField()
    mask = models.FileField(max_length=200, blank=True, help_text="Named after its SHA-256.")
    mask_bytes = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["revision"]
        constraints = [models.UniqueConstraint(fields=["marks", "revision"], name="one_retouching")]

    def __str__(self) -> str:
        return f"{self.marks}, revision {self.revision}"
