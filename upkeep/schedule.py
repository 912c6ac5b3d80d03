"""What the scheduler does by the calendar."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from books.models import Master
from pageimprover.errors import PageImproverError
from upkeep.backups import back_up
from upkeep.models import BACKUP, VERIFY, Run
from upkeep.verifying import verify
from work.outages import OUTAGES


def do_what_is_due() -> None:
    if not Master.objects.exists():
        return
    if settings.BACKUP_FOLDER and _is_due(BACKUP, timedelta(days=1)):
        try:
            back_up(Path(settings.BACKUP_FOLDER))
        except (PageImproverError, *OUTAGES) as error:
            Run.objects.create(kind=BACKUP, files=0, problems=[str(error)])
    if _is_due(VERIFY, timedelta(weeks=1)):
        verify()


def _is_due(kind: str, period: timedelta) -> bool:
    last = Run.objects.filter(kind=kind).first()
    return not last or timezone.now() - last.finished_at > (
        period / 24 if last.problems else period
    )
