"""Each way of making links, on each kind of Citus table, with shards on workers and at home."""

import pytest

from fleet import (
    KINDS,
    TINY,
    assert_holds,
    create_space,
    define,
    insert_link,
    insert_links,
    insert_row,
    insert_rows,
    make_batch,
    make_singly,
    new_urls,
    resolve,
)
from support import column, in_background, raises_sqlstate, run_clients, value, wait_until

each_kind = pytest.mark.parametrize("kind", KINDS)
each_level = pytest.mark.parametrize("level", ["read committed", "repeatable read"])


@pytest.fixture(scope="module", autouse=True)
def shards_on_the_coordinator_too(fleet):
    with fleet.coordinator.connect() as connection:
        connection.execute(
            "SELECT citus_set_node_property('127.0.0.1', %s, 'shouldhaveshards', true)",
            [fleet.coordinator.cluster.port],
        )


def set_level(connection, level):
    connection.execute(f"SET default_transaction_isolation = '{level}'")


def wait_until_a_shard_waits(fleet):
    query = "SELECT count(*) FROM citus_lock_waits"
    with fleet.coordinator.connect() as observer:
        wait_until(lambda: value(observer, query), "a wait on a shard")


@each_kind
@each_level
def test_single_calls_retry_clashes(connection, kind, level):
    space = create_space(connection, kind, **TINY)
    set_level(connection, level)
    links = make_singly(connection, space, 80)
    with connection.transaction():
        links += make_singly(connection, space, 80)
    assert_holds(connection, space, links)
    assert [(code, resolve(connection, space, code.upper())) for code, _ in links] == links


@each_kind
@each_level
def test_batches_pair_each_code_with_its_row(connection, kind, level):
    space = create_space(connection, kind, **TINY)
    set_level(connection, level)
    links = [link for _ in range(10) for link in make_batch(connection, space, 20)]
    assert_holds(connection, space, links)


@each_kind
def test_a_large_batch(connection, kind):
    space = create_space(connection, kind, min_length=3, max_length=3)
    links = make_batch(connection, space, 1500) + make_batch(connection, space, 1500)
    assert_holds(connection, space, links)


@each_kind
@each_level
@pytest.mark.parametrize("size", [1, 30, 1200])
def test_a_clash_that_no_probe_can_see(fleet, connection, kind, level, size):
    space = create_space(
        connection, kind, strategy="counter", alphabet="symbols:bcdf", min_length=6
    )
    set_level(connection, level)
    with fleet.coordinator.connect() as rival, rival.transaction():
        rival.execute(f"INSERT INTO {space} (code, url) VALUES ('bbbbbb', 'https://rival.example')")
        call = in_background(make_batch, connection, space, size)
        wait_until_a_shard_waits(fleet)
    assert_holds(connection, space, [*call.result(), ("bbbbbb", "https://rival.example")])


@each_kind
def test_clients_race_for_few_codes(fleet, connection, kind):
    space = create_space(connection, kind, **TINY)

    def work(client, index):
        if index > 0:
            return make_singly(client, space, 50)
        return [link for _ in range(10) for link in make_batch(client, space, 8)]

    results = run_clients(3, fleet.coordinator.connect, work)
    assert_holds(connection, space, [link for links in results for link in links])


@each_kind
def test_an_open_batch_does_not_hold_up_single_calls(fleet, connection, kind):
    space = create_space(connection, kind)
    connection.execute("SET statement_timeout = '20s'")
    with fleet.coordinator.connect() as other, other.transaction():
        links = make_batch(other, space, 20) + make_singly(connection, space, 10)
    assert_holds(connection, space, links)


@each_kind
def test_insert_codes_fills_a_space(connection, kind):
    space = create_space(connection, kind, **TINY)
    query = """SELECT shortcode.insert_codes(%s, 128, '{"url": "https://example.com/"}')"""
    codes = column(connection, query, [space]) + column(connection, query, [space])
    assert_holds(connection, space, [(code, "https://example.com/") for code in codes])
    with raises_sqlstate("2200H"):
        make_singly(connection, space, 1)


@each_kind
def test_insert_rows_skips_only_bad_rows(connection, kind):
    space = create_space(connection, kind, **TINY)
    links = make_batch(connection, space, 100)
    taken, its_url = links[0]
    urls = new_urls(40)
    odd = [
        {"url": "https://example.com/a", "clicks": -1},
        {"url": "nonsense"},
        {"url": "https://example.com/b", "code": taken},
        {"url": its_url, "code": taken},
        {"url": "https://example.com/c", "code": "sale"},
    ]
    rows = odd + [{"url": url, "clicks": 1} for url in urls]
    with raises_sqlstate("23514", "row 2"):
        insert_rows(connection, space, [rows[-1], odd[0]], "stop")
    report = insert_rows(connection, space, rows)
    assert [row[1:] for row in report] == [
        ("refused", "23514"),
        ("refused", "22023"),
        ("refused", "23505"),
        ("exists", None),
        *[("inserted", None)] * 41,
    ]
    links += [(code, row["url"]) for (code, _, _), row in zip(report[4:], rows[4:])]
    assert_holds(connection, space, links)


@each_kind
def test_imports(connection, kind):
    space = create_space(connection, kind, **TINY)
    links = make_batch(connection, space, 100)
    old = [(f"old{number}", url) for number, url in enumerate(new_urls(30))]
    lines = [*old, (links[0][0], "https://example.com/other"), links[1]]
    text = "code,url\n" + "".join(f"{code},{url}\n" for code, url in lines)
    query = """SELECT status, error_code FROM shortcode.import_links(%s, %s, dry_run => %s)
               ORDER BY line"""
    expected = [("inserted", None)] * 30 + [("refused", "23505"), ("exists", None)]
    assert connection.execute(query, [text, space, True]).fetchall() == expected
    assert_holds(connection, space, links)
    assert connection.execute(query, [text, space, False]).fetchall() == expected

    query = "SELECT code, url FROM shortcode.import_links(%s, %s)"
    drawn = connection.execute(query, ["\n".join(["url", *new_urls(60)]), space]).fetchall()
    assert len(drawn) == 60
    assert_holds(connection, space, links + old + drawn)


@each_kind
def test_aliases(connection, kind):
    space = create_space(connection, kind)
    links = [(f"Sale{number}", url) for number, url in enumerate(new_urls(12))]
    for alias, url in links:
        assert insert_link(connection, space, url, alias) == alias
        with raises_sqlstate("23505"):
            insert_link(connection, space, "https://example.com/other", alias.upper())
        assert (
            value(connection, "SELECT shortcode.find_code(%s, %s)", [alias.lower(), space]) == alias
        )
        query = "SELECT error_code FROM shortcode.alias_problem(%s, %s)"
        assert value(connection, query, [alias, space]) == "23505"
    assert_holds(connection, space, links)


@each_kind
def test_a_statement_finds_its_own_link_unless_expired(connection, kind):
    space = create_space(connection, kind)
    query = "SELECT resolve_link(insert_link(%s, NULL, now() + %s::interval, %s), %s)"
    for url in new_urls(12):
        assert value(connection, query, [url, "1 day", space, space]) == url
        assert value(connection, query, [url, "-1 day", space, space]) is None


@pytest.mark.parametrize("strategy", ["counter", "scrambled", "pool", "snowflake"])
def test_strategies_that_lease(connection, strategy):
    space = create_space(connection, "code", strategy=strategy)
    if strategy == "pool":
        assert value(connection, "SELECT shortcode.refill(%s, 50)", [space]) == 50
    leased = column(connection, "SELECT shortcode.lease(%s, 5)", [space])
    links = make_singly(connection, space, 10) + make_batch(connection, space, 50)
    connection.execute("SELECT shortcode.resync(%s)", [space])
    links += make_batch(connection, space, 10)
    links += [(insert_link(connection, space, url, c), url) for c, url in zip(leased, new_urls(5))]
    assert_holds(connection, space, links)


@pytest.mark.parametrize("kind", ["tenant", "reference"])
def test_a_plain_column_that_ignores_case(connection, kind):
    space = create_space(connection, kind, code="text", **TINY)
    scope = "tenant, " if kind == "tenant" else ""
    connection.execute(f'CREATE UNIQUE INDEX ON {space} ({scope}lower(code COLLATE "C"))')
    define(connection, space, ignore_case=True)
    links = make_singly(connection, space, 60) + make_batch(connection, space, 60)
    assert_holds(connection, space, links)
    assert resolve(connection, space, links[0][0].upper()) == links[0][1]


@pytest.mark.parametrize("kind", ["tenant", "reference", "managed"])
def test_a_violation_of_the_users_own_index_comes_out(connection, kind):
    space = create_space(connection, kind, more="UNIQUE (tenant, clicks),")
    for tenant in range(6):
        row = {"tenant": tenant, "url": "https://example.com/", "clicks": 1}
        insert_row(connection, space, **row)
        with raises_sqlstate("23505", "clicks"):
            insert_row(connection, space, **row)
        report = insert_rows(connection, space, [row, row | {"clicks": 2}])
        assert [each[1:] for each in report] == [("refused", "23505"), ("inserted", None)]


def test_a_violation_on_a_shard_at_home_is_judged_by_its_index(connection):
    """No probe confirms these clashes, since the trigger moves each row onto a taken code."""
    space = create_space(connection, "managed", strategy="counter")
    insert_link(connection, space, "https://example.com/", "taken")
    connection.execute("CREATE SEQUENCE tries")
    connection.execute(
        """CREATE FUNCTION collide() RETURNS trigger LANGUAGE plpgsql AS $$
              BEGIN IF nextval('tries') <= 2 THEN NEW.code = 'taken'; END IF; RETURN NEW; END $$"""
    )
    connection.execute(
        f"CREATE TRIGGER collide BEFORE INSERT ON {space} FOR EACH ROW EXECUTE FUNCTION collide()"
    )
    links = make_singly(connection, space, 1)
    assert value(connection, "SELECT last_value FROM tries") == 3
    assert_holds(connection, space, [*links, ("taken", "https://example.com/")])


@pytest.mark.parametrize("kind", ["tenant", "reference", "managed"])
@pytest.mark.parametrize("settings", [{"reuse": True}, {"strategy": "hash"}], ids=str)
def test_reuse(connection, kind, settings):
    space = create_space(connection, kind, **TINY, **settings)
    links = make_singly(connection, space, 60) + make_batch(connection, space, 60)
    codes, urls = map(list, zip(*links))
    assert insert_link(connection, space, urls[-1]) == codes[-1]
    [new] = new_urls(1)
    *again, first, second = insert_links(connection, space, [*urls, new, new])
    assert (again, first) == (codes, second)
    assert_holds(connection, space, [*links, (first, new)])


@pytest.mark.parametrize("kind", ["tenant", "reference"])
@each_level
@pytest.mark.parametrize("settings", [{"reuse": True}, {"strategy": "hash"}], ids=str)
def test_a_lost_race_for_a_url(fleet, connection, kind, level, settings):
    space = create_space(connection, kind, **settings)
    set_level(connection, level)
    [url] = new_urls(1)
    with fleet.coordinator.connect() as rival, rival.transaction():
        code = insert_link(rival, space, url)
        call = in_background(insert_link, connection, space, url)
        wait_until_a_shard_waits(fleet)
    if level == "read committed":
        assert call.result() == code
    else:
        with raises_sqlstate("40001"):
            call.result()
    assert_holds(connection, space, [(code, url)])


@pytest.mark.parametrize("settings", [{}, {"reuse": True}, {"strategy": "hash"}], ids=str)
def test_tenants_have_codes_of_their_own(connection, settings):
    space = create_space(connection, "tenant", **TINY, **settings)
    rows = [{"tenant": tenant, "url": url} for url in new_urls(40) for tenant in range(8)]
    rows += [{"tenant": n, "url": f"https://example.com/of/{n}", "code": "sale"} for n in range(8)]
    report = insert_rows(connection, space, rows, "stop")
    made = [(row["tenant"], code, row["url"]) for row, (code, _, _) in zip(rows, report)]
    assert sorted(connection.execute(f"SELECT tenant, code::text, url FROM {space}")) == sorted(
        made
    )
    assert resolve(connection, space, "sale", "3") == "https://example.com/of/3"
    assert resolve(connection, space, "sale", "99") is None
    assert resolve(connection, space, "sale", "junk") is None


@pytest.mark.parametrize("kind", ["code", "tenant", "reference"])
def test_a_lookup_reaches_one_shard(connection, kind):
    space = create_space(connection, kind)
    links = make_batch(connection, space, 12)
    sent = []
    connection.add_notice_handler(lambda notice: sent.append(notice.message_primary))
    connection.execute("SET citus.log_remote_commands = on")
    for code, url in links:
        sent.clear()
        assert resolve(connection, space, code) == url
        assert len([command for command in sent if f"{space}_" in command]) == 1, sent


def test_a_batch_for_many_tenants_makes_few_round_trips(connection):
    space = create_space(connection, "tenant")
    sent = []
    connection.add_notice_handler(lambda notice: sent.append(notice.message_primary))
    connection.execute("SET citus.log_remote_commands = on")
    rows = [{"tenant": number % 5, "url": url} for number, url in enumerate(new_urls(300))]
    assert {status for _, status, _ in insert_rows(connection, space, rows)} == {"inserted"}
    assert 0 < len([command for command in sent if f"{space}_" in command]) < 30


def test_a_batch_needs_a_custom_plan(connection):
    space = create_space(connection, "code")
    connection.execute("SET plan_cache_mode = force_generic_plan")
    links = make_singly(connection, space, 5)
    with raises_sqlstate("0A000", "distributed plan"):
        make_batch(connection, space, 5)
    assert_holds(connection, space, links)


def test_a_role_with_only_table_rights(fleet, connection):
    space = create_space(connection, "code", **TINY)
    connection.execute(f"CREATE ROLE app LOGIN; GRANT SELECT ON {space} TO app")
    with fleet.coordinator.connect("app") as app:
        with raises_sqlstate("42501"):
            make_singly(app, space, 1)
        connection.execute(f"GRANT INSERT ON {space} TO app")
        assert_holds(app, space, make_singly(app, space, 60) + make_batch(app, space, 60))
