"""How the installation is doing."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Count, Q, Sum

from books.models import Master
from upkeep.models import BACKUP, VERIFY, Run
from work.models import Job, Worker
from work.outages import OUTAGES

MOST_LISTED = 100


@dataclass(frozen=True)
class Status:
    workers: list[dict[str, Any]]
    queues: list[dict[str, Any]]
    failures: list[dict[str, Any]]
    masters: int
    master_bytes: int
    free_bytes: int
    last_good_backup: datetime | None
    backup_problems: list[str]
    last_verify: datetime | None
    verify_problems: list[str]

    @property
    def has_worker(self) -> bool:
        return any(worker["alive"] and worker["lane"] == "cpu" for worker in self.workers)


def status() -> Status:
    alive = set(Worker.objects.alive().values_list("name", flat=True))
    depths = Job.objects.filter(failed=False).values("kind").order_by("kind")
    troubled = Job.objects.troubled()
    causes = troubled.values("book", "book__title", "kind", "failed", "error").order_by("book")
    stored = Master.objects.aggregate(count=Count("pk"), size=Sum("byte_count", default=0))
    backups, verified = Run.objects.filter(kind=BACKUP), Run.objects.filter(kind=VERIFY).first()
    latest, good = backups.first(), backups.filter(problems=[]).first()
    return Status(
        workers=[{**each, "alive": each["name"] in alive} for each in Worker.objects.values()],
        queues=[
            *map(
                dict,
                depths.annotate(waiting=Count("pk", filter=Q(token=None)), running=Count("token")),
            )
        ],
        failures=[*map(dict, causes.annotate(jobs=Count("pk"))[:MOST_LISTED])],
        masters=stored["count"],
        master_bytes=stored["size"],
        free_bytes=shutil.disk_usage(settings.HOME).free,
        last_good_backup=good.finished_at if good else None,
        backup_problems=latest.problems[:MOST_LISTED] if latest else [],
        last_verify=verified.finished_at if verified else None,
        verify_problems=verified.problems[:MOST_LISTED] if verified else [],
    )


def health() -> dict[str, bool]:
    """Whether each part answers."""
    probes = {"database": Master.objects.exists, "storage": lambda: default_storage.exists("probe")}
    answers = dict.fromkeys(probes, True)
    for name, probe in probes.items():
        try:
            probe()
        except OUTAGES:
            answers[name] = False
    return answers
