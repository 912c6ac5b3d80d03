from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save


class WorkConfig(AppConfig):
    name = "work"

    def ready(self) -> None:
        post_save.connect(_free_work_of_leaver, settings.AUTH_USER_MODEL)


def _free_work_of_leaver(instance: Any, **details: Any) -> None:
    from work.assignment import return_to_pool

    if not instance.is_active:
        return_to_pool(instance)
