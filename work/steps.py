"""What each kind of job must provide to the worker."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Generic, TypeVar

from books.models import Book
from work.models import Job

Result = TypeVar("Result")


class Step(ABC, Generic[Result]):
    """One batch of jobs. Running a job twice must do no harm."""

    kind: ClassVar[str]
    priority: ClassVar[int]
    batch_size: ClassVar[int] = 1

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
        Job.objects.bulk_create(
            Job(kind=cls.kind, book=book, subject=subject, priority=cls.priority)
            for subject in subjects
            if subject not in queued
        )

    @classmethod
    def is_pending(cls, book: Book) -> bool:
        return book.jobs.filter(kind=cls.kind, failed=False).exists()
