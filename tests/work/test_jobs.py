import uuid
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from harness import fabricate
from work import jobs, outages
from work.models import Job
from work.runner import Runner
from work.steps import Step

pytestmark = pytest.mark.django_db


class StandIn(Step):
    kind, priority, batch_size = "stand-in", 0, 3

    def __init__(self, book, subjects):
        self.batches.append(subjects)

    def compute(self, subject):
        if subject in self.faults:
            raise self.faults[subject]
        return subject

    def save(self, subject, result):
        self.saved.append(result)


@pytest.fixture
def book(monkeypatch):
    for name, value in {"batches": [], "saved": [], "faults": {}}.items():
        monkeypatch.setattr(StandIn, name, value, raising=False)
    made = fabricate.book("Diwan", 1)
    StandIn.queue(made, [1, 2, 3, 4])
    return made


def drain():
    while Runner([StandIn]).run_batch():
        pass


def fall_silent():
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
    jobs.recover_abandoned()


def test_jobs_run_once_each_in_batches_and_by_priority(book):
    StandIn.queue(book, [4, 5])
    Job.objects.filter(subject=5).update(priority=9)
    drain()
    assert StandIn.batches == [[1, 2, 5], [3, 4]]
    assert not Job.objects.exists()


def test_a_job_that_keeps_failing_is_set_aside_and_can_be_retried(book):
    StandIn.faults[2] = ValueError("bad")
    drain()
    assert sorted(StandIn.saved) == [1, 3, 4]
    assert list(Job.objects.values_list("failed", "attempts", "error")) == [
        (True, 3, "ValueError: bad")
    ]
    StandIn.faults.clear()
    jobs.retry_failed(book)
    drain()
    assert StandIn.saved[-1] == 2


def test_an_outage_is_no_attempt(book):
    StandIn.faults[2] = OSError(28, "No space left on device")
    for _ in range(5):
        Job.objects.update(not_before=timezone.now())
        drain()
    assert list(Job.objects.values_list("subject", "failed", "attempts")) == [(2, False, 0)]


def test_a_dead_workers_batch_is_retried_singly(book):
    jobs.claim(uuid.uuid4(), {"stand-in": 3})
    jobs.recover_abandoned()
    assert jobs.waiting().count() == 1
    fall_silent()
    drain()
    assert StandIn.batches == [[1], [2], [3], [4]]


def test_a_worker_that_lost_its_jobs_commits_nothing(book, monkeypatch):
    monkeypatch.setattr(StandIn, "__init__", lambda *arguments: fall_silent())
    Runner([StandIn]).run_batch()
    assert (StandIn.saved, Job.objects.count()) == ([], 4)


def test_a_huge_book_takes_turns_with_a_small_one_that_came_later(book):
    StandIn.queue(book, range(5, 100))
    Runner([StandIn]).run_batch()
    StandIn.queue(fabricate.book("Small", 1), range(1000, 1006))
    drain()
    assert [batch[0] >= 1000 for batch in StandIn.batches[:6]] == [
        False,
        False,
        True,
        False,
        True,
        False,
    ]


def test_a_database_outage_is_no_attempt(book, monkeypatch):
    failures = iter([OperationalError("gone")] * 2)

    def falter(original):
        def call(*arguments, **options):
            if error := next(failures, None):
                raise error
            return original(*arguments, **options)

        return call

    monkeypatch.setattr(StandIn, "save", falter(StandIn.save))
    monkeypatch.setattr(jobs, "hand_back", falter(jobs.hand_back))
    monkeypatch.setattr(outages.connection, "close", lambda: None)
    Runner([StandIn]).run_batch()
    assert set(Job.objects.values_list("token", "attempts")) == {(None, 0)}
