"""Gets Django ready for a command, the studio or a worker."""

import gc
import os
import shutil
import tempfile
import time
from contextlib import closing, suppress

import django

ABANDONED_SECONDS = 24 * 3600


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pageimprover_site.settings")
    # Nothing that is made now becomes garbage, so looking for any would only take time.
    gc.disable()
    django.setup()
    import pageimprover_site.celery  # noqa: F401

    gc.freeze()
    gc.enable()


def use_home_for_temporary_files() -> None:
    """The system's folder for them may be in memory, and whole books pass through it."""
    from django.conf import settings

    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
    for path in (settings.HOME / "uploads").iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def open_installation() -> None:
    """Set Django up, and create or upgrade the database if it needs that."""
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    set_up_django()
    with FileLock(settings.HOME / "migration.lock"), closing(connection):
        if connection.vendor == "postgresql":
            # Other machines may be starting too. Closing the connection lets them go on.
            connection.cursor().execute("SELECT pg_advisory_lock(1)")
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
