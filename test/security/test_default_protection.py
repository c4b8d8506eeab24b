"""Who may see and free former codes, who may move the built-in table, and what DDL loads."""

import pytest

from calls import add_known_link, define_space, new_name
from support import column, raises_sqlstate, value

FREE = "DELETE FROM shortcode.history WHERE space = %s"


def make_space_with_a_former_code(owner):
    define_space(owner, space := new_name())
    add_known_link(owner, space)
    owner.execute(f"DELETE FROM {space}")
    return space


def former_codes(connection, space):
    return column(connection, "SELECT code FROM shortcode.history WHERE space = %s", [space])


@pytest.mark.parametrize("role", ["bob", "landlord", "stranger"])
def test_only_the_tables_owner_sees_and_frees_its_former_codes(login, role):
    alice, other = login("alice"), login(role)
    space = make_space_with_a_former_code(alice)
    alice.execute(f"GRANT ALL ON {space} TO bob")
    assert former_codes(other, space) == []
    assert column(other, "SELECT code FROM shortcode._history_of(%s)", [space]) == []
    assert other.execute(FREE, [space]).rowcount == 0

    assert former_codes(alice, space) == former_codes(login("postgres"), space) == ["known"]
    assert alice.execute(FREE, [space]).rowcount == 1
    add_known_link(alice, space)


def test_former_codes_go_to_the_tables_new_owner(login):
    alice, bob = login("alice"), login("bob")
    space = make_space_with_a_former_code(alice)
    login("postgres").execute(f"ALTER TABLE {space} OWNER TO bob")
    assert (former_codes(alice, space), former_codes(bob, space)) == ([], ["known"])
    assert [role.execute(FREE, [space]).rowcount for role in (alice, bob)] == [0, 1]


def test_the_view_takes_no_other_change(login):
    alice = login("alice")
    space = make_space_with_a_former_code(alice)
    with raises_sqlstate("55000"):
        alice.execute("UPDATE shortcode.history SET moved_to = 'other'")
    with raises_sqlstate("42501"):
        alice.execute("DELETE FROM shortcode._history")
    assert former_codes(alice, space) == ["known"]


def test_the_databases_owner_moves_links_that_a_superuser_installed(bare_database):
    move = "SELECT shortcode.move_links(%s)"
    with bare_database.connect() as superuser:
        superuser.execute(
            """CREATE EXTENSION shortcode;
               CREATE SCHEMA closed;
               GRANT CREATE ON SCHEMA public TO alice;
               GRANT ALL ON shortcode.links TO alice"""
        )
    with bare_database.connect("landlord") as landlord, bare_database.connect("alice") as alice:
        url = add_known_link(alice, "links")
        for role, target in (alice, "public.links"), (landlord, "closed.links"):
            with raises_sqlstate("42501"):
                role.execute(move, [target])

        landlord.execute(move, ["public.links"])
        landlord.execute("ALTER TABLE links ADD owner_id bigint")
        owner = "SELECT tableowner FROM pg_tables WHERE tablename = 'links'"
        assert value(landlord, owner) == "landlord"
        assert value(alice, "SELECT resolve_link('known')") == url
        with raises_sqlstate("42501"):
            alice.execute(move, ["public.others"])


def test_other_ddl_does_not_load_the_library(login):
    is_loaded = "SELECT count(*) = 1 FROM pg_settings WHERE name = 'shortcode.fast_path'"
    alice = login("alice")
    alice.execute(
        """CREATE TABLE plain (a int, b int) PARTITION BY LIST (a);
           CREATE TABLE part (LIKE plain);
           ALTER TABLE plain ATTACH PARTITION part DEFAULT;
           ALTER TABLE plain ADD c int CHECK (c > 0), DROP b, ENABLE ROW LEVEL SECURITY;
           CREATE POLICY p ON plain USING (true);
           CREATE RULE r AS ON DELETE TO part DO INSTEAD NOTHING;
           CREATE TRIGGER t BEFORE UPDATE ON part
             FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
           DROP TABLE plain"""
    )
    assert not value(alice, is_loaded)
    alice.execute("SELECT 'a'::shortcode")
    assert value(alice, is_loaded)
