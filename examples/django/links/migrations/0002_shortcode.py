from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("links", "0001_initial")]
    operations = [
        migrations.RunSQL(
            sql="""
                CREATE EXTENSION IF NOT EXISTS shortcode;
                CREATE UNIQUE INDEX short_links_code ON short_links (lower(code COLLATE "C"));
                SELECT shortcode.define_space('links',
                    '{"target": "short_links", "ignore_case": true}');
            """,
            reverse_sql="SELECT shortcode.drop_space('links'); DROP INDEX short_links_code;",
        )
    ]
