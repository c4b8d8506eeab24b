"""What the SQLAlchemy recipe must do, both on the extension and on the portable file."""

from every_recipe import URL, EveryRecipe
from recipes import OWNER, Recipe

from support import column, in_background, value, wait_until


class SQLAlchemyRecipe(EveryRecipe):
    recipe = Recipe("sqlalchemy")
    runner = "python3 runner.py"
    example = "python3 example.py"
    python_programs = ["python3", "alembic"]

    def test_validators_refuse_with_no_help_from_the_guard_or_the_index(self, app):
        with app.database.connect(OWNER) as connection, app.start(self.runner) as links:
            connection.execute("""SELECT shortcode.define_space('links', '{"guard": false}')""")
            assert links.create(code="Kept", url=URL) == {"code": "Kept", "url": URL}
            for alias, problem in ("KEPT", "taken"), ("admin", "reserved"), ("a.b", "invalid"):
                errors = links.create(code=alias, url="example.com")["errors"]
                assert problem in errors["code"]
                assert "no scheme" in errors["url"]
            assert column(connection, "SELECT code FROM short_links") == ["Kept"]
            # A refused INSERT would have used up an id.
            assert value(connection, "SELECT last_value FROM short_links_id_seq") == 1

    def test_lost_race_for_an_alias_is_an_error_to_show(self, links, running_app):
        waiting = """SELECT count(*) FROM pg_locks WHERE relation = 'short_links'::regclass
                       AND mode = 'RowExclusiveLock' AND NOT granted"""
        with running_app.database.connect(OWNER) as rival:
            with rival.transaction():
                # The validators can read, but the INSERT must wait.
                rival.execute("LOCK short_links IN SHARE MODE")
                answer = in_background(links.create, code="Race", url=URL)
                wait_until(lambda: answer.done() or value(rival, waiting), "the INSERT")
                rival.execute("INSERT INTO short_links (code, url) VALUES ('RACE', %s)", [URL])
            assert answer.result() == {"errors": {"code": "this alias is taken"}}
