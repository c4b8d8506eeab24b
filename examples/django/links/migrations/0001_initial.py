from django.db import migrations, models

import links.models


class Migration(migrations.Migration):
    initial = True
    operations = [
        migrations.CreateModel(
            name="ShortLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", links.models.CodeField(blank=True, max_length=255)),
                ("url", models.TextField()),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={"db_table": "short_links"},
        )
    ]
