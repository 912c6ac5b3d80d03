"""The database as lines of JSON, which any later release can load into SQLite or PostgreSQL."""

import base64
import gzip
import itertools
import json
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from pageimprover.errors import PageImproverError

FORMAT = 1
BORROWED_APPS = ("auth", "axes", "contenttypes", "sessions")
REBUILT = ("work.worker", "exports.export", "exports.exportpage")
ROWS_AT_ONCE = 1000


def kept_models(registry: Apps = apps) -> list[type[models.Model]]:
    return [
        model
        for model in registry.get_models(include_auto_created=True)
        if model._meta.app_label not in BORROWED_APPS and model._meta.label_lower not in REBUILT
    ]


def named_files() -> set[str]:
    """Every stored file that cannot be made again."""
    return {
        name
        for model in kept_models()
        for field in model._meta.concrete_fields
        if isinstance(field, models.FileField)
        for name in model._base_manager.values_list(field.name, flat=True).iterator()
        if name
    }


def dump(path: Path) -> set[str]:
    """Writes one moment's rows, holding up no writer, and gives the files that they name."""
    leaves = MigrationExecutor(connection).loader.graph.leaf_nodes()
    begin = "BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    # `atomic` would take SQLite's write lock. Closing the connection ends the transaction.
    with closing(connection), gzip.open(path, "wt", 3, encoding="ascii") as out:
        connection.cursor().execute(begin)
        files = named_files()
        print(
            json.dumps({"format": FORMAT, "migrations": leaves, "files": sorted(files)}), file=out
        )
        for model in kept_models():
            columns = [field.attname for field in model._meta.concrete_fields]
            rows = model._base_manager.order_by("pk").values_list(*columns).iterator()
            while some := list(itertools.islice(rows, ROWS_AT_ONCE)):
                line = {"model": model._meta.label_lower, "columns": columns, "rows": some}
                print(json.dumps(line, default=_as_text), file=out)
    return files


def files_of(path: Path) -> list[str]:
    header = next(_lines(path))
    known = MigrationExecutor(connection).loader.graph.nodes
    ours = [tuple(leaf) for leaf in header["migrations"] if leaf[0] not in BORROWED_APPS]
    if header["format"] != FORMAT or not all(leaf in known for leaf in ours):
        raise PageImproverError(f"{path} was made by a later release. Upgrade this one first.")
    return header["files"]


def is_empty() -> bool:
    return not any(m._base_manager.exists() for m in kept_models() if m._meta.app_label != "upkeep")


def load(path: Path) -> None:
    """Into an empty database. An older dump is loaded as it was, and then migrated."""
    lines, executor = _lines(path), MigrationExecutor(connection)
    then = dict(next(lines)["migrations"])
    ours = executor.loader.migrated_apps - set(BORROWED_APPS)
    registry = executor.migrate([(app, then.get(app)) for app in sorted(ours)]).apps
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            if "upkeep" in then:
                registry.get_model("upkeep.run").objects.all().delete()
            for line in lines:
                cursor.executemany(*_insertion(registry.get_model(line["model"]), line))
            for statement in connection.ops.sequence_reset_sql(no_style(), kept_models(registry)):
                cursor.execute(statement)
    finally:
        call_command("migrate", verbosity=0)


def _insertion(model: Any, line: dict[str, Any]) -> tuple[str, list[list[Any]]]:
    """Plain SQL, since the ORM would give each row a new date."""
    fields, quote = list(map(model._meta.get_field, line["columns"])), connection.ops.quote_name
    names = ", ".join(quote(field.column) for field in fields)
    rows = [
        [
            f.get_db_prep_save(f.to_python(value), connection)
            for f, value in zip(fields, row, strict=True)
        ]
        for row in line["rows"]
    ]
    places = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})", rows


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with gzip.open(path, "rt") as file:
            yield from map(json.loads, file)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise PageImproverError(f"{path} is damaged: {error}") from error


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
