from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("calibration", "0002_lesson"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="calibration",
            name="kinds",
        ),
        migrations.RemoveField(
            model_name="calibration",
            name="offset",
        ),
        migrations.AddField(
            model_name="calibration",
            name="queried",
            field=models.JSONField(
                default=list, help_text="The picks that were sent back for that."
            ),
        ),
        migrations.AddField(
            model_name="calibration",
            name="remarks",
            field=models.JSONField(default=dict, help_text="On picks that go against the others."),
        ),
        migrations.AddField(
            model_name="calibration",
            name="rounds",
            field=models.PositiveSmallIntegerField(default=0, help_text="Of learning from review."),
        ),
        migrations.AlterField(
            model_name="calibration",
            name="key",
            field=models.CharField(
                help_text="A digest of the picks, model and round.", max_length=64
            ),
        ),
    ]
