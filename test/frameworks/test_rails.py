from every_recipe import EveryRecipe
from recipes import OWNER, Recipe

from support import column

CONFIG = "config/application.rb"


class TestRails(EveryRecipe):
    recipe = Recipe("Rails")
    runner = "bin/rails runner runner.rb"
    example = "bin/rails runner example.rb"

    @classmethod
    def set_up(cls, app):
        app.write(*cls.recipe.files.keys() - {CONFIG})
        app.edit(CONFIG, r"(?m)^(?=end)", cls.recipe.files[CONFIG])

    def test_schema_rb_would_lose_the_space_and_a_table_of_our_type(self, app):
        with app.database.connect(OWNER) as connection:
            connection.execute("CREATE TABLE posts (code shortcode)")
        app.edit(CONFIG, ".*schema_format.*", "")
        app.run("bin/rails db:schema:dump")
        schema = (app.folder / "db/schema.rb").read_text()
        assert 'create_table "short_links"' in schema
        assert "guard" not in schema
        assert 'Could not dump table "posts"' in schema

    def test_fixtures_pass_by_the_guard(self, app):
        fixtures = app.folder / "test/fixtures"
        fixtures.mkdir(parents=True)
        (fixtures / "short_links.yml").write_text("reserved: {code: admin, url: no scheme}\n")
        app.run("bin/rails db:fixtures:load")
        with app.database.connect() as connection:
            assert column(connection, "SELECT code FROM short_links") == ["admin"]
        self.assert_works(app)
