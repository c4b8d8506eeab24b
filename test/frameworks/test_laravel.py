from every_recipe import EveryRecipe
from recipes import Recipe


class TestLaravel(EveryRecipe):
    recipe = Recipe("Laravel")
    runner = "php run.php runner.php"
    example = "php run.php example.php"

    def test_fresh_database_from_a_schema_dump(self, app):
        app.run("php artisan schema:dump --prune")
        contents = app.run("pg_restore --list database/schema/pgsql-schema.dump")
        assert "TABLE DATA shortcode _settings" in contents
        assert "Loaded stored database schema" in app.run("php artisan migrate:fresh")
        self.assert_works(app)
