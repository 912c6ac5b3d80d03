from django.db import models

BACKUP, VERIFY = "backup", "verify"


class Run(models.Model):
    """A backup or a verification."""

    kind = models.CharField(max_length=10)
    finished_at = models.DateTimeField(auto_now_add=True)
    files = models.PositiveIntegerField(help_text="How many were copied, or checked.")
    problems = models.JSONField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.kind}, {self.finished_at:%Y-%m-%d}"
