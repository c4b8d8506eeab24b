from every_recipe import URL, EveryRecipe, in_minutes
from recipes import OWNER, Recipe


class TestLaravel(EveryRecipe):
    recipe = Recipe("laravel")
    runner = "php run.php runner.php"
    example = "php run.php example.php"

    def test_expiry_would_be_wrong_without_the_date_format(self, app):
        app.edit("app/Models/ShortLink.php", r".*dateFormat.*", "")
        with app.start(self.runner) as links:
            code = links.create(url=URL, expires_at=in_minutes(30))["code"]
            assert links.follow(code) == [410, None]

    def test_fresh_database_from_a_schema_dump(self, app):
        app.run("php artisan schema:dump --prune")
        contents = app.run("pg_restore --list database/schema/pgsql-schema.dump")
        assert "TABLE DATA shortcode _settings" in contents
        assert "Loaded stored database schema" in app.run("php artisan migrate:fresh")
        self.assert_works(app)

    def test_fresh_database_from_a_dump_as_laravel_12_makes_it(self, app):
        """Laravel 12 dumps the schema and the migrations' rows, and loads them with psql."""
        dump, file = "pg_dump --no-owner --no-acl", "database/schema/pgsql-schema.sql"
        app.run("mkdir database/schema && rm database/migrations/*")
        app.run(f"{dump} --schema-only >{file} && {dump} -t migrations --data-only >>{file}")
        database = app.database.cluster.create_database(options=f"OWNER {OWNER}", extension=False)
        # The second run meets what the first one left.
        for _ in range(2):
            output = app.run(f"PGDATABASE={database.name} php artisan migrate:fresh")
            assert "Loaded stored database schema" in output
            self.assert_works(app, database)
