"""Gets Django ready for a command, the studio or a worker."""

import os

import django


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pageimprover_site.settings")
    django.setup()
    import pageimprover_site.celery  # noqa: F401


def open_installation() -> None:
    """Set Django up, and create or upgrade the database if it needs that."""
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    set_up_django()
    with FileLock(settings.HOME / "migration.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
