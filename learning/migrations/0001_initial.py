import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("books", "0002_perspective_text_and_retouching"),
        ("geometry", "0002_registered_models"),
    ]

    operations = [
        migrations.CreateModel(
            name="Sealing",
            fields=[
                (
                    "book",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="books.book",
                    ),
                ),
                ("sealed", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Training",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("books", models.JSONField()),
                ("rounds", models.PositiveSmallIntegerField(default=0)),
                ("decoder", models.FileField(blank=True, max_length=200, upload_to="")),
                (
                    "collection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="training",
                        to="books.collection",
                    ),
                ),
                (
                    "host",
                    models.ForeignKey(
                        help_text="Its jobs are this book's.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trainings",
                        to="books.book",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("outcome", models.JSONField(null=True)),
                (
                    "active",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="geometry.registeredmodel",
                    ),
                ),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="books.book",
                    ),
                ),
                (
                    "candidate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="geometry.registeredmodel",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
