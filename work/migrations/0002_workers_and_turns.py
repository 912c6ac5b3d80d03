from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("books", "0002_perspective_text_and_retouching"),
        ("work", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("lane", models.CharField(max_length=20)),
                ("seen_at", models.DateTimeField()),
            ],
            options={
                "ordering": ["lane", "name"],
            },
        ),
        migrations.RemoveIndex(
            model_name="job",
            name="jobs_in_order",
        ),
        migrations.AddField(
            model_name="job",
            name="turn",
            field=models.BigIntegerField(
                default=0, help_text="Books of one priority take turns by this."
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="worker",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AlterField(
            model_name="queue",
            name="kind",
            field=models.CharField(
                choices=[
                    ("calibration", "Calibration"),
                    ("review", "Review"),
                    ("retouch", "Retouching"),
                    ("audit", "Audit"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["-priority", "turn", "id"], name="jobs_in_order"),
        ),
    ]
