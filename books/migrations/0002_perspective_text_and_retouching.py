import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("books", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="book",
            name="perspective",
            field=models.BooleanField(
                default=False,
                help_text="For a phone or a cradle: each corner of a crop then moves by itself.",
                verbose_name="correct perspective",
            ),
        ),
        migrations.AddField(
            model_name="book",
            name="reads_text",
            field=models.BooleanField(default=True, verbose_name="read the text (OCR)"),
        ),
        migrations.AddField(
            model_name="book",
            name="retouch",
            field=models.BooleanField(
                default=False,
                help_text="Stamps are provenance. The photographs themselves are never changed.",
                verbose_name="retouch stamps and stains",
            ),
        ),
        migrations.AddField(
            model_name="collection",
            name="rig_picks",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(5),
                ],
                verbose_name="picks for later books",
            ),
        ),
        migrations.AlterField(
            model_name="book",
            name="stage",
            field=models.CharField(
                choices=[
                    ("receiving", "Receiving photographs"),
                    ("proposing", "Proposing crops"),
                    ("empty", "No usable photographs"),
                    ("calibrating", "Waiting for calibration"),
                    ("adapting", "Learning from the picks"),
                    ("review", "In review"),
                    ("retouch", "Being retouched"),
                    ("ready", "Ready"),
                    ("audit", "In audit"),
                    ("approved", "Approved"),
                ],
                default="receiving",
                max_length=20,
            ),
        ),
    ]
