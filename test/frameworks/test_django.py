import json
import shutil

import pytest
from every_recipe import URL, EveryRecipe
from recipes import OWNER, Recipe

from support import column, raises_sqlstate, value

MIGRATION = "links/migrations/0002_shortcode.py"

SAVE_TWICE = """
from django.db import DatabaseError
from links.models import ShortLink

link = ShortLink.objects.create(url="https://example.com/")
print(ShortLink.objects.get().code)
try:
    link.save()
except DatabaseError as error:
    print(error.__cause__.sqlstate)
"""


class TestDjango(EveryRecipe):
    recipe = Recipe("django")
    runner = "python3 run.py runner.py"
    example = "python3 run.py example.py"
    python_programs = ["python3"]

    def diff_schema(self, app):
        assert "No changes detected" in app.run("python3 manage.py makemigrations")
        app.do("up")

    @pytest.mark.parametrize("null, sqlstate", [(True, "23502"), (False, "22P02")])
    def test_second_save_cannot_erase_a_code_that_was_not_read_back(self, app, null, sqlstate):
        app.edit("links/models.py", "db_returning = True", "db_returning = False")
        app.edit("links/models.py", "max_length=255", f"max_length=255, null={null}")
        (app.folder / "save_twice.py").write_text(SAVE_TWICE)
        with app.database.connect(OWNER) as connection:
            connection.execute("ALTER TABLE short_links ALTER code DROP NOT NULL")
            code, refusal = app.run("python3 run.py save_twice.py").split()
            assert refusal == sqlstate
            assert column(connection, "SELECT code FROM short_links") == [code]

    def test_unique_slug_field_is_adopted_as_it_is(self, copy_app):
        app = copy_app(template="template0")
        shutil.rmtree(app.folder / "links/migrations")
        app.edit("links/models.py", r"models\.CharField", "models.SlugField")
        app.edit("links/models.py", "max_length=255", "unique=True")
        app.run("python3 manage.py makemigrations links")
        app.do("up")
        with app.database.connect(OWNER) as connection:
            connection.execute("INSERT INTO short_links (code, url) VALUES ('Old', %s)", [URL])
            app.write(MIGRATION)
            app.do("up")
            assert value(connection, "SELECT resolve_link('OLD')") == URL
            self.assert_works(app)

            app.run("python3 manage.py migrate links 0001")
            retype = "ALTER TABLE short_links ALTER code TYPE shortcode"
            with raises_sqlstate("42804", "varchar_pattern_ops"):
                connection.execute(retype)
            index = value(connection, r"SELECT relname FROM pg_class WHERE relname ~ '_like$'")
            connection.execute(f"DROP INDEX {index}")
            connection.execute(retype)

    def test_fixtures_load_where_the_code_is_the_primary_key(self, copy_app):
        app = copy_app(template="template0")
        shutil.rmtree(app.folder / "links/migrations")
        app.edit("links/models.py", "max_length=255", "max_length=255, primary_key=True")
        app.run("python3 manage.py makemigrations links")
        app.write(MIGRATION)
        app.do("up")
        fixture = [{"model": "links.shortlink", "pk": "spring", "fields": {"url": URL}}]
        (app.folder / "links.json").write_text(json.dumps(fixture))
        with app.database.connect(OWNER) as connection:
            app.run("python3 manage.py loaddata links.json")
            assert "setval" not in app.run("python3 manage.py sqlsequencereset links")
            assert value(connection, "SELECT resolve_link('Spring')") == URL

            app.run("python3 manage.py flush --no-input")
            code = value(connection, "SELECT insert_link(%s)::text", [URL])
            assert column(connection, "SELECT code FROM short_links") == [code]
