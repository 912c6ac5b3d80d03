from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=10)),
                ("finished_at", models.DateTimeField(auto_now_add=True)),
                (
                    "files",
                    models.PositiveIntegerField(help_text="How many were copied, or checked."),
                ),
                ("problems", models.JSONField()),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]
