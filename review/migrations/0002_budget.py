from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "percent",
                    models.FloatField(help_text="The share of each book to review.", null=True),
                ),
            ],
        ),
        migrations.AddField(
            model_name="auditedside",
            name="rank",
            field=models.FloatField(
                help_text="The least budget that would have routed it.", null=True
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="to_turn",
            field=models.JSONField(
                default=list, help_text="The spreads that seem to lie sideways."
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="doubt",
            field=models.CharField(
                choices=[
                    ("order", "Order"),
                    ("count", "Count"),
                    ("sideways", "Sideways"),
                    ("duplicate", "Duplicate"),
                    ("shot_twice", "Shot Twice"),
                    ("blurred", "Blurred"),
                    ("dark", "Dark"),
                    ("blown", "Blown"),
                ],
                max_length=20,
            ),
        ),
    ]
