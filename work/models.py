from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from books.models import Book, Spread

SILENCE_ALLOWED = timedelta(seconds=20)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gte=Now() - SILENCE_ALLOWED)


class Worker(models.Model):
    """A worker or scheduler, as it last reported itself."""

    name = models.CharField(max_length=300, primary_key=True)
    lane = models.CharField(max_length=20)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    class Meta:
        ordering = ["lane", "name"]

    def __str__(self) -> str:
        return self.name


class JobQuerySet(models.QuerySet["Job"]):
    def troubled(self) -> Self:
        """Given up, or waiting out an outage. One that will soon be tried again is neither."""
        return self.exclude(error="").filter(Q(failed=True) | Q(attempts=0))


class Job(models.Model):
    """Something for a worker to do. The row is deleted with the commit of its result."""

    kind = models.CharField(max_length=20)
    book = models.ForeignKey(Book, models.CASCADE, related_name="jobs")
    subject = models.BigIntegerField(help_text="The id of the spread, or other row, to work on.")
    priority = models.SmallIntegerField(help_text="The highest goes first.")
    turn = models.BigIntegerField(default=0, help_text="Books of one priority take turns by this.")
    worker = models.CharField(max_length=300, blank=True)
    token = models.UUIDField(null=True, db_index=True)
    heartbeat = models.DateTimeField(null=True)
    not_before = models.DateTimeField(default=timezone.now)
    attempts = models.SmallIntegerField(default=0)
    failed = models.BooleanField(default=False)
    error = models.TextField(blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["book", "kind", "subject"], name="one_job")]
        indexes = [models.Index(fields=["-priority", "turn", "id"], name="jobs_in_order")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"


class Kind(models.TextChoices):
    CALIBRATION = "calibration", _("Calibration")
    REVIEW = "review", _("Review")
    RETOUCH = "retouch", _("Retouching")
    AUDIT = "audit", _("Audit")


class Priority(models.IntegerChoices):
    LOW = -1, _("Low")
    NORMAL = 0, _("Normal")
    HIGH = 1, _("High")
    URGENT = 2, _("Urgent")


class Queue(models.Model):
    """One kind of work for people on one book. It can be assigned before it has any items."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="queues")
    kind = models.CharField(max_length=20, choices=Kind)
    priority = models.SmallIntegerField(_("priority"), choices=Priority, default=Priority.NORMAL)
    due = models.DateField(_("due"), null=True, blank=True)
    barred = models.ManyToManyField(User, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["book", "kind"], name="one_queue_a_kind")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.book}"

    @property
    def editor(self) -> str:
        """The name of the URL at which this work is done."""
        return "retouch-book" if self.kind == Kind.RETOUCH else "work-on-book"


class Share(models.Model):
    """An operator's part of a queue. What no share covers is left in the pool."""

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="shares")
    operator = models.ForeignKey(User, models.CASCADE, related_name="shares")
    percent = models.FloatField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["queue", "operator"], name="one_share_each")]

    def __str__(self) -> str:
        return f"{self.operator} {self.percent:.0f}%"


class State(models.TextChoices):
    OPEN = "open", _("Open")
    ESCALATED = "escalated", _("With a supervisor")
    RESHOOT = "reshoot", _("Waiting for a reshoot")
    DONE = "done", _("Done")


UNFINISHED = (State.OPEN, State.ESCALATED, State.RESHOOT)


class ItemQuerySet(models.QuerySet["Item"]):
    def of(self, book: Book, kind: str) -> Self:
        return self.filter(queue__book=book, queue__kind=kind)

    def about_crops(self) -> Self:
        return self.exclude(queue__kind=Kind.RETOUCH)

    def unfinished(self) -> Self:
        return self.filter(state__in=UNFINISHED)

    def held(self) -> Self:
        return self.filter(lease_until__gt=timezone.now())

    def free(self) -> Self:
        return self.filter(Q(lease_until=None) | Q(lease_until__lte=timezone.now()))


class Item(models.Model):
    """The sides of one spread that wait for a person."""

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="items", db_index=False)
    spread = models.ForeignKey(Spread, models.CASCADE, related_name="items")
    reasons = models.JSONField(help_text="From each side that is asked for to why.")
    side_count = models.PositiveSmallIntegerField()
    automatic = models.BooleanField(default=True, help_text="False if a person asked for it.")
    after_revision = models.PositiveIntegerField(default=0, help_text="Only later edits settle it.")
    state = models.CharField(max_length=20, choices=State, default=State.OPEN)
    created_at = models.DateTimeField(default=timezone.now)
    skipped_at = models.DateTimeField(null=True)
    note = models.TextField(blank=True)
    noted_by = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)

    assignee = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)
    holder = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)
    tab = models.UUIDField(null=True, help_text="The browser tab or program that has the lease.")
    lease_until = models.DateTimeField(null=True)

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["queue", "spread"], name="one_item_a_spread")
        ]
        indexes = [
            models.Index(
                fields=["state", "assignee", "queue", "created_at", "side_count"], name="items_due"
            ),
            models.Index(fields=["queue", "state", "assignee"], name="items_of_queue"),
        ]

    def __str__(self) -> str:
        return f"{self.queue}, {self.spread}"
