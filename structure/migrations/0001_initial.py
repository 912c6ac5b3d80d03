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
            name="Outline",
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
                (
                    "wanted",
                    models.BooleanField(
                        default=False, help_text="Read it, though it is not finished."
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        blank=True, help_text="The texts that the model read.", max_length=64
                    ),
                ),
                ("found", models.JSONField(default=dict, help_text="The model's boundaries.")),
                ("confidence", models.FloatField(default=0)),
                ("chosen", models.JSONField(default=dict, help_text="People's boundaries.")),
                ("numbering", models.JSONField(default=list)),
                ("revision", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Survey",
            fields=[
                (
                    "spread",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="books.spread",
                    ),
                ),
                ("key", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Figure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("picture", models.CharField(max_length=50)),
                ("corners", models.JSONField(help_text="In the photograph's pixels.")),
                (
                    "turn",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Clockwise, to bring it upright."
                    ),
                ),
                ("confidence", models.FloatField(null=True)),
                ("removed", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "spread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="figures",
                        to="books.spread",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PageText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("words", models.FileField(blank=True, max_length=200, upload_to="")),
                ("problem", models.TextField(blank=True, help_text="Why it could not be read.")),
                (
                    "book",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="texts",
                        to="books.book",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("book", "key"), name="one_text")],
            },
        ),
        migrations.CreateModel(
            name="PageTurn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("picture", models.CharField(max_length=50)),
                ("side", models.CharField(max_length=5)),
                ("turn", models.PositiveSmallIntegerField()),
                (
                    "spread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="books.spread",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("spread", "side"), name="one_page_turn")
                ],
            },
        ),
    ]
