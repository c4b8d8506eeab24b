"""What each recipe in examples/ must do."""

import re
from datetime import datetime, timedelta, timezone

import pytest
from recipes import OWNER

from support import Database, column, raises_sqlstate, value, wait_until

URL = "https://example.com/Straße?q='quoted'&r=%20;--"
GENERATED = re.compile("[a-z2-9]{6}")
JUNK = ["favicon.ico", "", "é", "%", "_" * 6, "' OR true --", "x" * 300, "\0", "Junk\0.php"]


def in_minutes(minutes):
    return (datetime.now(timezone.utc) + timedelta(minutes=minutes)).isoformat(timespec="seconds")


class EveryRecipe:
    """A subclass gives its recipe, and the commands that start its runner and its example."""

    is_portable = False
    python_programs = []
    table = "short_links"
    empties_test_database = True

    @classmethod
    def set_up(cls, app):
        """Takes the steps that come before the migration."""

    @classmethod
    def go_up(cls, app):
        app.do("up")

    def go_down(self, app):
        app.do("down")

    def diff_schema(self, app):
        """Has the tool bring the database in line with the models, as far as it can."""
        app.do("up")

    def make_and_delete(self, database, code):
        with database.connect(OWNER) as connection:
            connection.execute(f"INSERT INTO {self.table} (code, url) VALUES (%s, %s)", [code, URL])
            connection.execute(f"DELETE FROM {self.table} WHERE code = %s", [code])

    def assert_works(self, app, database=None):
        """The ORM and the extension both write to the application's table, under the guard."""
        with app.start(self.runner, database) as links:
            assert GENERATED.fullmatch(links.create(url=URL)["code"])
            with (database or app.database).connect(OWNER) as connection:
                code = value(connection, "SELECT insert_link(%s)::text", [URL])
                assert links.find(code.upper()) == {"code": code, "url": URL}
                with raises_sqlstate("22023"):
                    connection.execute(f"UPDATE {self.table} SET url = 'javascript:alert(1)'")

    def test_example_prints_what_it_says(self, app):
        example = self.recipe.read(self.example.split()[-1])
        assert app.run(self.example).split() == re.findall(r"prints (\S+)", example) != []

    @pytest.mark.parametrize("fields", [{}, {"code": ""}], ids=["no code", "empty code"])
    def test_new_row_knows_its_code(self, links, running_app, fields):
        code = links.create(url=URL, **fields)["code"]
        assert GENERATED.fullmatch(code)
        with running_app.database.connect() as connection:
            assert value(connection, f"SELECT url FROM {self.table} WHERE code = %s", [code]) == URL

    def test_taken_alias_is_an_error_to_show(self, links):
        assert links.create(code="Sale", url=URL) == {"code": "Sale", "url": URL}
        other = links.create(url=URL)["code"]
        for answer in links.create(code="SALE", url=URL), links.edit(other, code="sale"):
            assert list(answer["errors"]) == ["code"]
            assert "taken" in answer["errors"]["code"]

    @pytest.mark.parametrize(
        "field, text, message",
        [
            ("url", "javascript:alert(1)", 'scheme "javascript"'),
            ("url", "example.com", "no scheme"),
            ("url", URL + "x" * 65536, "too long"),
            ("code", "admin", "reserved"),
            ("code", "favicon.ico", "invalid character"),
            ("code", "x" * 256, "255"),
        ],
        ids=lambda text: text[:20],
    )
    def test_bad_value_is_an_error_to_show(self, links, field, text, message):
        link = links.create(url=URL)
        bad = {"url": URL, field: text}
        for answer in links.create(**bad), links.edit(link["code"], **bad):
            assert list(answer["errors"]) == [field]
            assert message in answer["errors"][field]
        assert links.find(link["code"]) == link

    def test_code_cannot_be_emptied(self, links):
        assert "empty" in links.edit(links.create(url=URL)["code"], code="")["errors"]["code"]

    def test_edits_the_target_and_keeps_the_code(self, links, running_app):
        code, target = links.create(url=URL)["code"], "https://example.com/new"
        assert links.edit(code, url=target) == {"code": code, "url": target}
        with running_app.database.connect() as connection:
            assert value(connection, "SELECT resolve_link(%s::text)", [code]) == target

    def test_own_alias_in_another_case_is_not_taken(self, links):
        links.create(code="mine", url=URL)
        assert links.edit("mine", code="Mine") == {"code": "Mine", "url": URL}

    def test_lookup_in_another_case_uses_the_index(self, links, running_app):
        with running_app.database.connect() as connection:
            connection.execute(
                f"INSERT INTO {self.table} (code, url)"
                " SELECT 'Post-' || n, %s FROM generate_series(1, 2000) n",
                [URL],
            )
            connection.execute(f"ANALYZE {self.table}")
        log = running_app.database.cluster.log
        start = len(log())
        assert links.find("pOST-7") == {"code": "Post-7", "url": URL}
        # Inside a transaction, the server logs a plan only when the next statement comes.
        scan = re.compile(rf"\w+ Scan.* on {self.table}")
        scans = wait_until(lambda: scan.findall(log()[start:]), "the plan in the log")
        assert scans == [f"Index Scan using short_links_code on {self.table}"]

    def test_junk_is_not_found(self, links):
        links.create(code="Junk", url=URL)
        assert [junk for junk in JUNK if links.find(junk) is not None] == []

    def test_visitor_is_redirected(self, links):
        target = "https://example.org/a?b=c%20d#e"
        links.create(code="Visit", url=target)
        for typed in "Visit", "vISIT", "visit).":
            assert links.follow(typed) == [302, target]

    @pytest.mark.parametrize(
        "path, sent",
        [
            ("/日本", "/%E6%97%A5%E6%9C%AC"),
            ("/café", "/caf%C3%A9"),
            ("/caf%C3%A9/a%2Fb?q=%26+1", "/caf%C3%A9/a%2Fb?q=%26+1"),
            ("/%C3%A9é?é=[1]&b#😀", "/%C3%A9%C3%A9?%C3%A9=[1]&b#%F0%9F%98%80"),
        ],
    )
    def test_redirect_encodes_only_what_is_not_ascii(self, links, path, sent):
        code = links.create(url="https://example.org" + path)["code"]
        assert links.follow(code) == [302, "https://example.org" + sent]

    def test_link_is_gone_once_it_has_expired(self, links, running_app):
        past, future = (links.create(url=URL, expires_at=in_minutes(n)) for n in (-30, 30))
        assert links.follow(past["code"]) == [410, None]
        assert links.follow(future["code"])[0] == 302
        assert links.find(past["code"]) == past
        lookup = "SELECT status FROM shortcode.lookup(%s)"
        with running_app.database.connect() as connection:
            for zone in "America/Los_Angeles", "Asia/Tokyo":
                connection.execute("SELECT set_config('TimeZone', %s, false)", [zone])
                statuses = [value(connection, lookup, [link["code"]]) for link in (past, future)]
                assert statuses == ["expired", "live"]

    def test_banned_or_deleted_link_is_gone(self, app):
        with app.database.connect(OWNER) as connection:
            connection.execute(f"ALTER TABLE {self.table} ADD banned boolean DEFAULT false")
            insert = f"INSERT INTO {self.table} (code, url, banned) VALUES (%s, %s, %s)"
            for code in "good", "banned", "deleted":
                connection.execute(insert, [code, URL, code == "banned"])
            connection.execute(f"DELETE FROM {self.table} WHERE code = 'deleted'")
        with app.start(self.runner) as links:
            statuses = [links.follow(code)[0] for code in ("good", "banned", "deleted")]
        assert statuses == [302, 410, 410]

    def test_former_codes_outlast_the_schema_diff(self, app):
        self.make_and_delete(app.database, "deleted")
        with app.start(self.runner) as links:
            links.create(code="renamed", url=URL)
            links.edit("renamed", code="present")
            self.diff_schema(app)
            for code in "DELETED", "RENAMED":
                assert list(links.create(code=code, url=URL)["errors"]) == ["code"]
                assert links.follow(code) == [410, None]
                with app.database.connect(OWNER) as connection, raises_sqlstate("23505"):
                    connection.execute(
                        f"INSERT INTO {self.table} (code, url) VALUES (%s, %s)", [code, URL]
                    )
            assert GENERATED.fullmatch(links.create(url=URL)["code"])

    def test_visitor_with_junk_gets_404(self, links):
        links.create(code="Trash", url=URL)
        # An empty path is the application's own home page.
        typed = [*filter(None, JUNK), "Trash\0", "Tr_sh"]
        assert [junk for junk in typed if links.follow(junk) != [404, None]] == []

    def test_migration_goes_down(self, app):
        self.make_and_delete(app.database, "menu")
        self.go_down(app)
        with app.database.connect() as connection:
            relations = "SELECT relname FROM pg_class WHERE relname ~* '^short_?link'"
            assert column(connection, relations) == []
            assert column(connection, "SELECT target::text FROM shortcode.spaces") == [
                "shortcode.links"
            ]
        if "down" in self.recipe.commands:
            app.do("up")
            self.assert_works(app)
            self.make_and_delete(app.database, "menu")

    def test_framework_builds_its_test_database(self, app):
        app.database.cluster.create_database("app_test", f"OWNER {OWNER}", extension=False)
        database = Database(app.database.cluster, "app_test")
        app.do("test database")
        self.make_and_delete(database, "menu")
        # The second run meets what the first one left.
        app.do("test database")
        self.assert_works(app, database)
        with database.connect() as connection:
            status = value(connection, "SELECT status FROM shortcode.lookup('menu')")
        assert status == ("unknown" if self.empties_test_database else "retired")
