import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("books", "0002_perspective_text_and_retouching"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Marks",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model_digest", models.CharField(max_length=64)),
                ("patches", models.JSONField()),
                (
                    "master",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="books.master",
                    ),
                ),
                (
                    "spread",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="marks",
                        to="books.spread",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Retouching",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "accepted",
                    models.JSONField(
                        help_text="The indices of the proposed marks that are removed."
                    ),
                ),
                (
                    "whole",
                    models.JSONField(
                        default=list, help_text="Those removed with their doubtful ink."
                    ),
                ),
                ("strokes", models.JSONField()),
                (
                    "mask",
                    models.FileField(
                        blank=True,
                        help_text="Named after its SHA-256.",
                        max_length=200,
                        upload_to="",
                    ),
                ),
                ("mask_bytes", models.PositiveIntegerField(default=0)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "marks",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="retouch.marks",
                    ),
                ),
            ],
            options={
                "ordering": ["revision"],
            },
        ),
        migrations.AddConstraint(
            model_name="marks",
            constraint=models.UniqueConstraint(fields=("spread", "master"), name="one_marks"),
        ),
        migrations.AddConstraint(
            model_name="retouching",
            constraint=models.UniqueConstraint(fields=("marks", "revision"), name="one_retouching"),
        ),
    ]
