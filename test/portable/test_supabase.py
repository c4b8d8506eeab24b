"""The manual's recipe for Supabase, with roles like that service's, and its old and new grants."""

import uuid

import pytest
from hosting import URL, insert, resolve

from support import ROOT, column, raises_sqlstate, value
from support.manual import FOR_SUPABASE, run_block, sql_blocks
from support.portable import portable_file

ROLES = """CREATE ROLE anon; CREATE ROLE authenticated; CREATE ROLE service_role BYPASSRLS;
           CREATE ROLE authenticator LOGIN NOINHERIT IN ROLE anon, authenticated, service_role"""
PROJECT = """
CREATE SCHEMA auth;
CREATE FUNCTION auth.uid() RETURNS uuid STABLE
  RETURN nullif(current_setting('request.jwt.claim.sub', true), '')::uuid;
GRANT USAGE ON SCHEMA auth, public TO anon, authenticated, service_role;
ALTER DEFAULT PRIVILEGES IN SCHEMA public
  GRANT ALL ON TABLES TO anon, authenticated, service_role;
ALTER DEFAULT PRIVILEGES IN SCHEMA public
  GRANT ALL ON ROUTINES TO anon, authenticated, service_role;
ALTER DEFAULT PRIVILEGES IN SCHEMA public
  GRANT ALL ON SEQUENCES TO anon, authenticated, service_role;
"""
# The new defaults take back only some of the old ones' rights.
NO_AUTOMATIC_GRANTS = """
ALTER DEFAULT PRIVILEGES IN SCHEMA public
  REVOKE SELECT, INSERT, UPDATE, DELETE ON TABLES FROM anon, authenticated, service_role;
ALTER DEFAULT PRIVILEGES IN SCHEMA public
  REVOKE USAGE, SELECT ON SEQUENCES FROM anon, authenticated, service_role;
ALTER DEFAULT PRIVILEGES IN SCHEMA public
  REVOKE EXECUTE ON FUNCTIONS FROM anon, authenticated, service_role;
"""
DEFAULTS = {"old": PROJECT, "new": PROJECT + NO_AUTOMATIC_GRANTS}


@pytest.fixture(scope="module")
def server(server_without_library):
    with server_without_library.connect() as superuser:
        superuser.execute(ROLES)
    return server_without_library


@pytest.fixture(scope="module", params=DEFAULTS)
def project(request, server):
    database = server.create_database(options="OWNER owner TEMPLATE template0", extension=False)
    with database.connect("owner") as owner:
        owner.execute(DEFAULTS[request.param])
        owner.execute(portable_file())
        for block in sql_blocks(ROOT / "docs/hosts.md"):
            if block.startswith(FOR_SUPABASE):
                run_block(owner, block)
    yield database
    database.drop()


@pytest.fixture
def database(make_database, project):
    return make_database(project.name)


@pytest.fixture
def act_as(login):
    def connect(role):
        connection = login("authenticator")
        connection.execute(f"SET ROLE {role}")
        if role == "authenticated":
            connection.execute(f"SET request.jwt.claim.sub = '{uuid.uuid4()}'")
        return connection

    return connect


def test_a_visitor_follows_any_link_and_can_do_nothing_else(act_as):
    code = insert(act_as("authenticated"), "short_links")
    visitor = act_as("anon")
    assert value(visitor, "SELECT follow_link(%s)", [code.upper()]) == URL
    for statement in [
        "TABLE short_links",
        "TRUNCATE short_links",
        "TABLE shortcode.links",
        f"SELECT insert_link('{URL}', space => 'short_links')",
        f"SELECT insert_link('{URL}')",
        "SELECT nextval('short_links_code_seq')",
        "SELECT shortcode.drop_space('short_links')",
    ]:
        with raises_sqlstate("42501"):
            visitor.execute(statement)


def test_users_see_their_own_links_and_direct_writes_are_checked(act_as):
    first, second = act_as("authenticated"), act_as("authenticated")
    codes = [
        insert(first, "short_links"),
        value(first, "INSERT INTO short_links (url) VALUES (%s) RETURNING code", [URL]),
    ]
    assert sorted(column(first, "SELECT code FROM short_links")) == sorted(codes)
    assert column(second, "SELECT code FROM short_links") == []
    with raises_sqlstate("22023"):
        first.execute("UPDATE short_links SET url = 'javascript:alert(1)'")
    with raises_sqlstate("42501"):
        first.execute("TRUNCATE short_links")


def test_no_user_takes_a_code_that_another_has_deleted(act_as):
    first, second = act_as("authenticated"), act_as("authenticated")
    code = insert(first, "short_links")
    assert first.execute("DELETE FROM short_links").rowcount == 1
    with raises_sqlstate("23505"):
        second.execute("INSERT INTO short_links (code, url) VALUES (%s, %s)", [code, URL])
    assert value(act_as("anon"), "SELECT follow_link(%s)", [code]) is None


def test_the_service_role_uses_both_tables(act_as):
    server = act_as("service_role")
    assert resolve(server, insert(server)) == URL
    assert resolve(server, insert(server, "short_links"), "short_links") == URL
