"""`prisma migrate` needs an engine that is not on npm, so psql applies the migrations here."""

from every_recipe import URL, EveryRecipe
from recipes import OWNER, Recipe

from support import Database, raises_sqlstate

UP = "prisma/migrations/0001_short_links/migration.sql"
APPLY = "psql --no-psqlrc --set=ON_ERROR_STOP=1 --single-transaction --file="


class TestPrisma(EveryRecipe):
    recipe = Recipe("prisma")
    runner = "node --import=tsx runner.js"
    example = "node --import=tsx example.ts"
    table = '"ShortLink"'

    @classmethod
    def set_up(cls, app):
        app.do("generate")

    @classmethod
    def go_up(cls, app):
        app.run(APPLY + UP)

    def go_down(self, app):
        app.run(APPLY + "undo.sql")

    # Its schema diff needs that engine too.
    test_former_codes_outlast_the_schema_diff = None

    def test_framework_builds_its_test_database(self, app):
        app.database.cluster.create_database("app_test", f"OWNER {OWNER}", extension=False)
        app.run(f"PGDATABASE=app_test {APPLY}{UP}")
        self.assert_works(app, Database(app.database.cluster, "app_test"))

    def test_insensitive_mode_would_find_the_wrong_link(self, links):
        link = links.create(code="Sole", url=URL)
        assert links.call("findInsensitive", "so_e") == link
        assert links.find("so_e") is None

    def test_migration_would_be_refused_without_the_time_zone(self, app):
        migration = self.recipe.read(UP).replace(', "time_zone": "UTC"', "")
        database = app.database.cluster.create_database(options=f"OWNER {OWNER}", extension=False)
        with database.connect(OWNER) as connection, raises_sqlstate("22023"):
            connection.execute(migration)
