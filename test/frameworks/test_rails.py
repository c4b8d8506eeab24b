import json

from every_recipe import EveryRecipe
from recipes import OWNER, Recipe

from support import column, value

CONFIG = "config/application.rb"

# With a code as the key, Rails would fail on letters, and move the counter on digits or on no rows.
FIXTURES = {
    "coupons": "one: {code: spring}",
    "pins": "one: {code: '9000'}",
    "invites": "",
    "short_links": "one: {id: 41, code: admin, url: no scheme}",
}


class TestRails(EveryRecipe):
    recipe = Recipe("rails")
    runner = "bin/rails runner runner.rb"
    example = "bin/rails runner example.rb"

    @classmethod
    def set_up(cls, app):
        [schema_format] = cls.recipe.blocks("ruby")
        app.edit(CONFIG, r"(?m)^(?=end)", schema_format)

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

    def test_fixtures_load_where_the_code_is_the_primary_key(self, app):
        types = {"coupons": "shortcode", "pins": "varchar", "invites": "text"}
        counters = "SELECT last_value FROM pg_sequences WHERE sequencename ~ '_code_seq' ORDER BY 1"
        fixtures = app.folder / "test/fixtures"
        fixtures.mkdir(parents=True)
        for table, rows in FIXTURES.items():
            (fixtures / f"{table}.yml").write_text(rows)
        with app.database.connect(OWNER) as connection:
            for table, code_type in types.items():
                connection.execute(f"CREATE TABLE {table} (code {code_type} PRIMARY KEY)")
                settings = {"target": table, "strategy": "counter"}
                define = "SELECT shortcode.define_space(%s, %s)"
                connection.execute(define, [table, json.dumps(settings)])
                connection.execute("SELECT shortcode.insert_row(%s)", [table])
            before = column(connection, counters)

            app.run("bin/rails db:fixtures:load")

            codes = [column(connection, f"SELECT code::text FROM {table}") for table in types]
            assert codes == [["spring"], ["9000"], []]
            assert column(connection, counters) == before
            assert value(connection, "SELECT nextval('short_links_id_seq')") == 42
