"""What each kind of job must provide to the worker."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from django.db.models import Max, Min

from books.changes import CPU
from books.models import Book
from work.models import Job

BULK, BACKGROUND = 0, -10


class Step[Result](ABC):
    """One batch of jobs. Running a job twice must do no harm."""

    kind: ClassVar[str]
    priority: ClassVar[int] = BULK
    cost: ClassVar[int] = 1
    """About how long a job takes, in photographs proposed."""
    batch_size: ClassVar[int] = 1
    lane: ClassVar[str] = CPU
    spare_threads: ClassVar[int] = 0
    """Beyond one to a core, for a step that often waits for the storage."""
    feeds_another: ClassVar[bool] = False
    """Whether the next step may start on each batch, and need not wait for the whole book."""

    @abstractmethod
    def __init__(self, book: Book, subjects: list[int]) -> None:
        """Read from the database all that `compute` needs."""

    @abstractmethod
    def compute(self, subject: int) -> Result:
        """The slow part. It runs on a thread, and must not use the database."""

    @abstractmethod
    def save(self, subject: int, result: Result) -> None:
        """Runs with the book locked, and only if the job is still this worker's."""

    @classmethod
    def queue(cls, book: Book, subjects: Iterable[int]) -> None:
        queued = set(book.jobs.filter(kind=cls.kind).values_list("subject", flat=True))
        if not (fresh := [subject for subject in subjects if subject not in queued]):
            return
        # A book joins at the head of the line, and each of its jobs stands behind its last.
        line = Job.objects.filter(priority=cls.priority, failed=False)
        head = line.aggregate(turn=Min("turn"))["turn"] or 0
        last = line.filter(book=book).aggregate(turn=Max("turn"))["turn"] or head
        Job.objects.bulk_create(
            Job(
                kind=cls.kind,
                book=book,
                subject=subject,
                priority=cls.priority,
                turn=last + place * cls.cost,
            )
            for place, subject in enumerate(fresh, 1)
        )

    @classmethod
    def is_pending(cls, book: Book) -> bool:
        return book.jobs.filter(kind=cls.kind, failed=False).exists()
