"""The SQLAlchemy recipe on the portable file, on a server without the library."""

from every_recipe import EveryRecipe
from recipes import OWNER, Recipe

from support import Database
from support.portable import portable_file

MIGRATION = "migrations/versions/0001_short_links.py"
EXTENSION = r" *CREATE EXTENSION IF NOT EXISTS shortcode;\n"

# The driver's own cursor takes no colon or percent sign in the file for a parameter.
LOAD = """\
    if not op.get_bind().scalar(sa.text("SELECT to_regnamespace('shortcode')")):
        with open("shortcode-portable.sql") as file:
            op.get_bind().connection.cursor().execute(file.read())
"""


class TestSQLAlchemyWithoutTheLibrary(EveryRecipe):
    recipe = Recipe("SQLAlchemy")
    runner = "python3 runner.py"
    example = "python3 example.py"
    is_portable = True

    @classmethod
    def set_up(cls, app):
        super().set_up(app)
        (app.folder / "shortcode-portable.sql").write_text(portable_file())
        app.edit(MIGRATION, r"(?<=def upgrade\(\):\n)", LOAD)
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
