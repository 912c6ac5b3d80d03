import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("books", "0002_perspective_text_and_retouching"),
        ("exports", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="export",
            name="contents",
            field=models.JSONField(default=dict, help_text="Where the bytes of each download lie."),
        ),
        migrations.AddField(
            model_name="export",
            name="files",
            field=models.JSONField(default=list, help_text="The names of its downloads."),
        ),
        migrations.AddField(
            model_name="export",
            name="notes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="export",
            name="settings",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="export",
            name="snapshot",
            field=models.JSONField(
                default=dict, help_text="The book's details, masters and masks."
            ),
        ),
        migrations.AddField(
            model_name="exportpage",
            name="details",
            field=models.JSONField(default=dict, help_text="Its side, layout, number and origin."),
        ),
        migrations.AddField(
            model_name="exportpage",
            name="facts",
            field=models.JSONField(default=dict, help_text="About the file, once it is rendered."),
        ),
        migrations.AddField(
            model_name="exportpage",
            name="finish",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="exportpage",
            name="mask",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="exportpage",
            name="text_key",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="export",
            name="format",
            field=models.CharField(
                choices=[
                    ("images", "ZIP of pages"),
                    ("pdf", "PDF/A"),
                    ("iiif", "IIIF manifest and images"),
                    ("bagit", "BagIt, with masters, METS and ALTO"),
                    ("hathitrust", "HathiTrust package"),
                    ("ia", "Internet Archive package"),
                    ("crops", "Crops alone, as JSON and CSV"),
                    ("text", "The core text alone"),
                    ("figures", "Upright illustrations"),
                    ("masks", "Retouching masks, as training labels"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="exportpage",
            name="byte_count",
            field=models.BigIntegerField(help_text="Set once the page is done.", null=True),
        ),
        migrations.AlterField(
            model_name="exportpage",
            name="file",
            field=models.CharField(
                help_text="Named after all that decides its bytes.", max_length=200
            ),
        ),
        migrations.CreateModel(
            name="Preset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "size",
                    models.CharField(
                        choices=[
                            ("native", "Each page at its own size"),
                            ("uniform", "One size for the whole book"),
                            ("template", "Fitted into the width and height below"),
                        ],
                        default="native",
                        max_length=10,
                        verbose_name="size",
                    ),
                ),
                (
                    "width",
                    models.PositiveIntegerField(
                        default=2048,
                        validators=[
                            django.core.validators.MinValueValidator(64),
                            django.core.validators.MaxValueValidator(16000),
                        ],
                        verbose_name="width, px",
                    ),
                ),
                (
                    "height",
                    models.PositiveIntegerField(
                        default=2897,
                        validators=[
                            django.core.validators.MinValueValidator(64),
                            django.core.validators.MaxValueValidator(16000),
                        ],
                        verbose_name="height, px",
                    ),
                ),
                (
                    "margin",
                    models.FloatField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(25),
                        ],
                        verbose_name="margin, % of the width",
                    ),
                ),
                (
                    "file_type",
                    models.CharField(
                        choices=[
                            ("jpeg", "JPEG"),
                            ("png", "PNG"),
                            ("tiff", "TIFF"),
                            ("jp2", "JPEG 2000"),
                        ],
                        default="jpeg",
                        help_text="A format that cannot take it uses one that it can.",
                        max_length=4,
                        verbose_name="file type",
                    ),
                ),
                (
                    "quality",
                    models.PositiveSmallIntegerField(
                        default=95,
                        validators=[
                            django.core.validators.MinValueValidator(30),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="JPEG quality",
                    ),
                ),
                (
                    "colour",
                    models.CharField(
                        choices=[("colour", "Colour"), ("grey", "Grey"), ("bw", "Black and white")],
                        default="colour",
                        max_length=6,
                        verbose_name="colour",
                    ),
                ),
                (
                    "even_light",
                    models.BooleanField(
                        default=False, verbose_name="even out the light and the paper's tone"
                    ),
                ),
                (
                    "retouched",
                    models.BooleanField(default=True, verbose_name="apply accepted retouching"),
                ),
                (
                    "text",
                    models.CharField(
                        choices=[
                            ("trusted", "Only text that was read with confidence"),
                            ("all", "All that was read, even garbage"),
                            ("none", "No text"),
                        ],
                        default="trusted",
                        max_length=10,
                        verbose_name="text",
                    ),
                ),
                (
                    "institution",
                    models.CharField(
                        blank=True,
                        max_length=200,
                        verbose_name="institution that scanned the books",
                    ),
                ),
                (
                    "base_url",
                    models.CharField(
                        blank=True,
                        max_length=300,
                        validators=[django.core.validators.URLValidator(["http", "https"])],
                        verbose_name="address from which IIIF will be served",
                    ),
                ),
                (
                    "collection",
                    models.ForeignKey(
                        blank=True,
                        help_text="With none, any book may use it.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="presets",
                        to="books.collection",
                        verbose_name="collection",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
    ]
