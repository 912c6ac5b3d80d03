from typing import Any

from django.db import migrations, models


def gather_lessons(apps: Any, schema_editor: Any) -> None:
    for learned in apps.get_model("calibration", "Calibration").objects.all():
        offsets = {"offset": learned.offset, "plain_offset": {}}
        learned.lesson = {"kinds": learned.kinds, "trust": 1.0, **offsets}
        learned.save(update_fields=["lesson"])


class Migration(migrations.Migration):
    dependencies = [("calibration", "0001_initial")]

    operations = [
        migrations.AddField("calibration", "lesson", models.JSONField(default=dict)),
        migrations.RunPython(gather_lessons, migrations.RunPython.noop),
    ]
