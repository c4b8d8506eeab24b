"""The SQLAlchemy recipe on the portable file, on a server without the library."""

import re

from recipes import OWNER
from sqlalchemy_recipe import SQLAlchemyRecipe

from support import ROOT, Database
from support.portable import portable_file

MIGRATION = "migrations/versions/0001_short_links.py"
EXTENSION = r" *CREATE EXTENSION IF NOT EXISTS shortcode;\n"

[LOAD] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/hosts.md").read_text(), re.DOTALL)


class TestSQLAlchemyWithoutTheLibrary(SQLAlchemyRecipe):
    is_portable = True

    @classmethod
    def set_up(cls, app):
        (app.folder / "shortcode-portable.sql").write_text(portable_file())
        app.edit(MIGRATION, r"(?<=def upgrade\(\) -> None:\n)", LOAD)
        for path in MIGRATION, "models.py":
            app.edit(path, EXTENSION, "")

    def test_framework_builds_its_test_database(self, app):
        app.database.cluster.create_database("app_test", f"OWNER {OWNER}", extension=False)
        database = Database(app.database.cluster, "app_test")
        with database.connect(OWNER) as connection:
            connection.execute(portable_file())
        app.do("test database")
        app.do("test database")
        self.assert_works(app, database)
