"""Every way to store a row gives the same rows and the same errors.

The ways are the three calls, each on the fast path, which writes the table itself, and by a
statement.
"""

import random
from typing import NamedTuple

import psycopg
import pytest
from psycopg.types.json import Jsonb

from scenes import NO_WORDS, URL, define_space
from support import column

SEED = 20260101

# A default that tells the client who evaluates it, even for a row that is then refused.
FRESH_SCHEMA = """
    DROP SCHEMA IF EXISTS app CASCADE;
    CREATE SCHEMA app;
    SET search_path = app, public;
    SET shortcode.fast_path = on;
    CREATE FUNCTION witness() RETURNS boolean LANGUAGE plpgsql AS $$
    DECLARE
        context text;
    BEGIN
        GET DIAGNOSTICS context = PG_CONTEXT;
        RAISE NOTICE '%', CASE WHEN context LIKE '%INSERT INTO%' THEN 'statement' ELSE 'fast' END
            USING ERRCODE = 'PATH0';
        RETURN true;
    END $$;
    CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
    CREATE TABLE audit (entry text)"""

# Each of these changes no row, but leaves only the statement.
DETOURS = {
    "parameter": "SET shortcode.fast_path = off",
    "BEFORE trigger": "CREATE TRIGGER pass BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION pass()",
    "AFTER statement trigger": "CREATE TRIGGER pass AFTER INSERT ON t EXECUTE FUNCTION pass()",
    "BEFORE statement trigger": "CREATE TRIGGER pass BEFORE INSERT ON t EXECUTE FUNCTION pass()",
    "transition table": """
        CREATE TRIGGER pass AFTER INSERT ON t REFERENCING NEW TABLE AS added
            FOR EACH ROW EXECUTE FUNCTION pass()""",
    "rule": "CREATE RULE tell AS ON INSERT TO t DO ALSO NOTIFY links",
    "row security": "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
    # With `t` as the only partition, errors name the same table and constraints.
    "partitions": """
        CREATE TABLE parent (LIKE t INCLUDING ALL) PARTITION BY HASH (code);
        ALTER TABLE parent ATTACH PARTITION t FOR VALUES WITH (MODULUS 1, REMAINDER 0)""",
}
# The statement reads back a row that a trigger could have changed, and trusts one that none could.
USUAL_DETOURS = ["BEFORE trigger", "parameter"]


class Table(NamedTuple):
    """`refusals` are the SQLSTATEs that the seeded rows must meet in it."""

    columns: str
    refusals: str = ""
    before: str = ""
    after: str = ""
    reuse: bool = False
    since: int = 15


KEY = "code shortcode PRIMARY KEY"
LINK = f"{KEY}, url text NOT NULL, expires_at timestamptz"
REUSABLE = f"{LINK}, reusable boolean NOT NULL DEFAULT false"
REUSE_INDEX = "CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable"
UNLESS_BAD = "CASE WHEN url NOT LIKE '%bad%' THEN length(url) END"
AUDIT = """
    CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF NEW.url LIKE '%bad%' THEN
            RAISE 'no %', NEW.code USING ERRCODE = 'P0004', DETAIL = NEW::text, COLUMN = 'url';
        END IF;
        INSERT INTO audit SELECT concat_ws(' ', TG_NAME, NEW, t) FROM t WHERE code = NEW.code;
        RETURN NULL;
    END $$"""
HOSTS = "CREATE TABLE hosts (is_bad boolean PRIMARY KEY); INSERT INTO hosts VALUES (false)"
IS_BAD = "is_bad boolean GENERATED ALWAYS AS (url LIKE '%bad%') STORED"

TABLES = {
    "plain": Table(LINK),
    "checks": Table(
        f"{LINK}, CONSTRAINT good CHECK (url NOT LIKE '%bad%'), CHECK (length(url) < 99)", "23514"
    ),
    "varchar": Table("code varchar(8) UNIQUE, url varchar(60), expires_at timestamptz", "22001"),
    "rounded expiry": Table("code text PRIMARY KEY, url text, expires_at timestamptz(0)"),
    "expiry as a date": Table(f"{KEY}, url text, expires_at date DEFAULT '2040-01-01'"),
    "domains": Table(
        "code label PRIMARY KEY, url address, expires_at moment, rank rank",
        "22001 23514",
        before="""CREATE DOMAIN label AS shortcode CHECK (length(VALUE) < 9);
                  CREATE DOMAIN address AS varchar(60) CHECK (VALUE NOT LIKE '%bad%');
                  CREATE DOMAIN moment AS timestamp(1) CHECK (VALUE > '2030-01-01');
                  CREATE DOMAIN rank AS integer NOT NULL DEFAULT 3""",
    ),
    "defaults": Table(
        f"""{LINK}, id serial, who name DEFAULT current_user, price numeric(4, 1) DEFAULT 1.26,
            zone text DEFAULT coalesce(current_setting('app.none', true), 'none') COLLATE "C",
            doubled bigint DEFAULT doubled(), tags text[] DEFAULT ARRAY['a', user], nothing json""",
        before="""CREATE SEQUENCE numbers;
                  CREATE FUNCTION doubled(by integer = 2) RETURNS bigint
                      RETURN by * nextval('numbers')""",
    ),
    "a default that reads the table": Table(
        f"{LINK}, earlier bigint DEFAULT count_rows()",
        before="""CREATE FUNCTION count_rows() RETURNS bigint LANGUAGE plpgsql
                      AS 'BEGIN RETURN (SELECT count(*) FROM t); END'""",
    ),
    "dropped and added columns": Table(
        f"gone integer NOT NULL, {LINK}",
        after="ALTER TABLE t DROP gone, ADD added integer NOT NULL DEFAULT 7",
    ),
    "identity and generated": Table(
        f"""{LINK}, id integer GENERATED ALWAYS AS IDENTITY,
            size integer NOT NULL GENERATED ALWAYS AS ({UNLESS_BAD}) STORED CHECK (size < 99),
            tag text GENERATED ALWAYS AS (upper(code::text) || id::text) STORED""",
        "23502 23514",
    ),
    "virtual generated": Table(
        f"{LINK}, size integer NOT NULL GENERATED ALWAYS AS ({UNLESS_BAD}) CHECK (size < 99)",
        "23502 23514",
        since=18,
    ),
    "unique index": Table(f"{LINK}, UNIQUE NULLS NOT DISTINCT (url, expires_at)", "23505 54000"),
    "deferred unique index": Table(f"{LINK}, UNIQUE (url) INITIALLY DEFERRED", "23505 54000"),
    "expression indexes": Table(
        LINK,
        "22012 23505",
        after=f"""CREATE UNIQUE INDEX ON t (md5(url));
                  CREATE INDEX ON t ((1 / coalesce({UNLESS_BAD}, 0)));
                  CREATE INDEX ON t (upper(code::text)) INCLUDE (expires_at)""",
    ),
    "partial indexes": Table(
        LINK,
        "23505",
        after="""CREATE UNIQUE INDEX ON t (url) WHERE url LIKE '%twice%';
                 CREATE INDEX ON t (expires_at) WHERE expires_at IS NOT NULL""",
    ),
    "exclusion": Table(f"{LINK}, EXCLUDE USING hash (url WITH =)", "23P01"),
    "foreign key": Table(f"{LINK}, {IS_BAD} REFERENCES hosts", "23503", HOSTS),
    "deferred foreign key": Table(
        f"{LINK}, {IS_BAD} REFERENCES hosts INITIALLY DEFERRED", "23503", HOSTS
    ),
    "AFTER ROW triggers": Table(
        LINK,
        "P0004",
        AUDIT,
        """CREATE TRIGGER always AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION audit();
           CREATE TRIGGER expiring AFTER INSERT ON t FOR EACH ROW
               WHEN (NEW.expires_at IS NOT NULL) EXECUTE FUNCTION audit();
           CREATE CONSTRAINT TRIGGER late AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW
               EXECUTE FUNCTION audit()""",
    ),
    "reuse": Table(f"{REUSABLE} CHECK (url NOT LIKE '%bad%')", "23514", "", REUSE_INDEX, True),
}


def seeded_batches():
    """Lists of URLs, each with an expiry. None has two odd URLs, so its error is never in doubt."""
    generator = random.Random(SEED)
    digits = "".join(generator.choices("0123456789", k=6000))
    odd_paths = ["bad", "twice", f"long/{digits}"] * 3 + ["é  "] * 3
    batches = []
    for number, odd_path in enumerate(odd_paths):
        paths = [f"{number}/{n}" for n in range(number % 4)] + [odd_path]
        generator.shuffle(paths)
        expiry = f"2031-02-03 04:05:06.{generator.randrange(10**6)}" if number % 5 == 4 else None
        batches.append(([URL + path for path in paths], expiry))
    # One URL twice in one batch.
    return [*batches, ([f"{URL}twice/here", URL, f"{URL}twice/here"], None)]


# Each stores all the URLs or none, and gives their codes in order.
CALLS = {
    "insert_link": """
        SELECT insert_link(url, expires_at => %(expiry)s::timestamptz, space => 's')
        FROM unnest(%(urls)s::text[]) AS url""",
    "insert_row": """
        SELECT shortcode.insert_row('s', jsonb_strip_nulls(
            jsonb_build_object('url', url, 'expires_at', %(expiry)s::text)))
        FROM unnest(%(urls)s::text[]) AS url""",
    "insert_links": "SELECT code FROM insert_links(%(urls)s, %(expiry)s::timestamptz, 's')",
}


class Refusal(NamedTuple):
    sqlstate: str
    message_primary: str
    message_detail: str
    table_name: str
    constraint_name: str
    column_name: str
    datatype_name: str


class Trial:
    """A new table `t` with the space "s", and what becomes of the calls on it."""

    def __init__(self, connection, table, detour):
        self.connection = connection
        self.path = "statement" if detour else "fast"
        self.outcomes = []
        self.witnessed = []
        connection.execute(
            f"""{FRESH_SCHEMA}; {table.before};
                CREATE TABLE t (witness boolean DEFAULT witness(), {table.columns});
                {table.after}; {DETOURS.get(detour, "")}"""
        )
        # Its codes are known in advance, and sort in the order of their issue.
        settings = {"strategy": "counter", "alphabet": "base36", "reuse": table.reuse, **NO_WORDS}
        target = "parent" if detour == "partitions" else "t"
        define_space(connection, target=target, time_zone=connection.info.timezone.key, **settings)

    def _note_path(self, notice):
        if notice.sqlstate == "PATH0":
            self.witnessed.append(notice.message_primary)

    def call(self, query, parameters):
        # How many numbers a refused call uses up is no promise, so each call has its own range.
        self.connection.execute(
            """SELECT setval(oid, %s) FROM pg_class
               WHERE relkind = 'S' AND relnamespace = 'app'::regnamespace""",
            [10_000 * (len(self.outcomes) + 1)],
        )
        self.connection.add_notice_handler(self._note_path)
        try:
            self.outcomes.append(column(self.connection, query, parameters))
        except psycopg.DatabaseError as error:
            self.outcomes.append(Refusal(*(getattr(error.diag, name) for name in Refusal._fields)))
        self.connection.remove_notice_handler(self._note_path)

    def finish(self):
        """Checks the path and the indexes, and gives all that a user could see."""
        rows = column(self.connection, "SELECT t::text FROM t ORDER BY code")
        assert set(self.witnessed) == {self.path}
        assert len(self.witnessed) >= len(rows) > 0
        self.connection.execute(
            """SELECT bt_index_check(indexrelid, heapallindexed => true)
               FROM pg_index JOIN pg_class AS i ON i.oid = indexrelid
               JOIN pg_am AS a ON a.oid = relam
               WHERE indrelid = 't'::regclass AND amname = 'btree'"""
        )
        audit = column(self.connection, "SELECT entry FROM audit ORDER BY entry")
        return {"outcomes": self.outcomes, "rows": rows, "audit": audit}


def assert_all_agree(results, refusals):
    (_, expected), *others = results.items()
    for way, result in others:
        for part in expected:
            assert result[part] == expected[part], way
    met = {outcome.sqlstate for outcome in expected["outcomes"] if isinstance(outcome, Refusal)}
    assert met == set(refusals.split())


def compare_calls(connection, table, detours, batches):
    results = {}
    for detour in [*detours, None]:
        for call, query in CALLS.items():
            trial = Trial(connection, table, detour)
            for urls, expiry in batches:
                trial.call(query, {"urls": urls, "expiry": expiry})
            results[call, detour] = trial.finish()
    assert_all_agree(results, table.refusals)


@pytest.fixture(scope="module")
def connection(cluster):
    """One database serves every test, since each trial starts from a fresh schema."""
    database = cluster.create_database()
    with database.connect() as connection:
        connection.execute("CREATE EXTENSION amcheck; SET timezone = 'Asia/Kolkata'")
        yield connection
    database.drop()


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_each_kind_of_table(installation, connection, table):
    if installation.major < table.since:
        pytest.skip(f"PostgreSQL {table.since} added this")
    compare_calls(connection, table, USUAL_DETOURS, seeded_batches())


@pytest.mark.slow
@pytest.mark.parametrize("detour", [name for name in DETOURS if name not in USUAL_DETOURS])
def test_each_reason_for_a_statement(connection, detour):
    compare_calls(connection, TABLES["checks"], [detour], seeded_batches())


def test_batches_that_outgrow_every_buffer(connection):
    """Also past the number of subtransactions that one transaction may spend."""
    table = TABLES["identity and generated"]._replace(
        before=AUDIT,
        after="""CREATE INDEX ON t (md5(url)) WHERE id % 2 = 0;
                 CREATE TRIGGER audit AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION audit()""",
        refusals="23502",
    )
    urls = [f"{URL}{n}" for n in random.Random(SEED).sample(range(10**6), 1100)]
    batches = [(urls, None), ([*urls[:600], f"{URL}bad"], None)]
    compare_calls(connection, table, ["AFTER statement trigger"], batches)


@pytest.mark.parametrize("call", CALLS)
def test_clashes_leave_no_trace(connection, call):
    """Which URL gets which code is the call's own choice, so only the paths are compared."""
    table = TABLES["AFTER ROW triggers"]
    taken = random.Random(SEED).sample(range(10_000, 10_080), 40)
    results = {}
    for detour in [*USUAL_DETOURS, None]:
        trial = Trial(connection, table, detour)
        connection.execute(
            "INSERT INTO t SELECT false, lpad(shortcode.encode(n, 'base36'), 6, '0'), %s"
            " FROM unnest(%s::integer[]) AS n",
            [URL, taken],
        )
        trial.call(CALLS[call], {"urls": [f"{URL}{n}" for n in range(60)], "expiry": None})
        connection.execute("DELETE FROM t WHERE NOT witness")
        results[detour] = trial.finish()
        assert len(results[detour]["rows"]) == 60
    assert_all_agree(results, "")


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("is_committed", [True, False])
def test_former_codes_are_passed_over(connection, call, is_committed):
    former = random.Random(SEED).sample(range(10_000, 10_080), 40)
    results = {}
    for detour in [*USUAL_DETOURS, None]:
        trial = Trial(connection, TABLES["plain"], detour)
        with connection.transaction():
            retired = column(
                connection,
                """INSERT INTO t SELECT false, lpad(shortcode.encode(n, 'base36'), 6, '0'), %s
                   FROM unnest(%s::integer[]) AS n RETURNING code::text""",
                [URL, former],
            )
            connection.execute("DELETE FROM t")
            if is_committed:
                connection.execute("COMMIT; BEGIN")
            trial.call(CALLS[call], {"urls": [f"{URL}{n}" for n in range(60)], "expiry": None})
        results[detour] = trial.finish()
        [codes] = trial.outcomes
        assert min(codes) < max(retired) and not set(codes) & set(retired)
    assert_all_agree(results, "")


def test_a_former_code_as_an_alias(connection):
    """Only the transaction that deleted it may insert it again."""
    insert = f"SELECT insert_link('{URL}', %s, space => 's')"
    results = {}
    for detour in [*USUAL_DETOURS, None]:
        trial = Trial(connection, TABLES["plain"], detour)
        for alias in "deleted", "renamed", "back":
            trial.call(insert, [alias])
        connection.execute("DELETE FROM t WHERE code = 'deleted'")
        connection.execute("UPDATE t SET code = 'new' WHERE code = 'renamed'")
        with connection.transaction():
            connection.execute("DELETE FROM t WHERE code = 'back'")
            trial.call(insert, ["back"])
        for alias in "DELETED", "renamed":
            trial.call(insert, [alias])
        results[detour] = trial.finish()
        assert [each[0] for each in trial.outcomes[3:]] == ["back", "23505", "23505"]
    assert_all_agree(results, "23505")


FORM = Table(
    """code varchar(8) PRIMARY KEY, url text, expires_at timestamptz,
        id integer GENERATED ALWAYS AS IDENTITY, place integer GENERATED BY DEFAULT AS IDENTITY,
        title varchar(5) NOT NULL DEFAULT 'none', email text UNIQUE, rank rank, tags text[],
        price numeric(4, 1) CHECK (price > 0), extra jsonb DEFAULT '[]',
        is_bad boolean REFERENCES hosts, shout text GENERATED ALWAYS AS (upper(title)) STORED""",
    before=f"{HOSTS}; CREATE DOMAIN rank AS integer NOT NULL DEFAULT 3 CHECK (VALUE < 10)",
)
GOOD_FIELDS = {
    "url": [URL, f" {URL}é ", None],
    "expires_at": ["2031-01-01", "infinity", None],
    "place": [5, "6"],
    "title": ["héllo", "", 12, "a       "],
    "rank": [1, "2"],
    "tags": [["a", None], "{b,c}", [], None],
    "price": [1.26, "7", None],
    "extra": [{"a": [1]}, "text", None],
    "is_bad": [False, None],
}
ODD_FIELDS = [
    *[{"code": "Taken"}, {"email": "a@example.com"}] * 2,
    *({"code": alias} for alias in [None, "taken", "too-long-a-code", "my link"]),
    *({"title": title} for title in [None, "too long"]),
    *({"rank": rank} for rank in [None, 10, "first"]),
    *({"price": price} for price in [0, 1000]),
    *({name: given} for name in ["id", "shout", "unknown"] for given in [1, None]),
    {"place": None},
    {"is_bad": True},
    {"url": "example.com"},
    {"expires_at": "soon"},
]


def seeded_rows():
    generator = random.Random(SEED)
    return [
        {name: generator.choice(GOOD_FIELDS[name]) for name in names} | odd
        for odd in [*ODD_FIELDS, *[{}] * 20]
        for names in [generator.sample(list(GOOD_FIELDS), generator.randrange(6))]
    ]


def test_fields_and_aliases(connection):
    results = {}
    for detour in [*USUAL_DETOURS, None]:
        trial = Trial(connection, FORM, detour)
        for fields in seeded_rows():
            trial.call("SELECT shortcode.insert_row('s', %s)", [Jsonb(fields)])
        for alias in "Mine", "Mine", "mine", "too-long-a-code":
            trial.call("SELECT insert_link(%s, %s, space => 's')", [URL, alias])
        results[detour] = trial.finish()
    assert_all_agree(results, "22001 22003 22007 22023 22P02 23502 23503 23505 23514 42703 428C9")


@pytest.mark.parametrize("detour", [*USUAL_DETOURS, None])
def test_a_batch_that_skips_is_like_its_rows_one_by_one(connection, detour):
    """But for generated codes and identities, which follow the order of storing."""
    rows = [row for row in seeded_rows() if not row.keys() & {"id", "shout", "unknown"}]
    rows = [{"place": 0, "url": f"{URL}{n}"} | row for n, row in enumerate(rows)]
    contents = "SELECT (to_jsonb(t) - 'id' - 'code')::text FROM t ORDER BY 1"
    singly = Trial(connection, FORM, detour)
    for fields in rows:
        singly.call("SELECT shortcode.insert_row('s', %s)", [Jsonb(fields)])
    expected = [each[:2] if isinstance(each, Refusal) else None for each in singly.outcomes]
    stored = column(connection, contents)

    batch = Trial(connection, FORM, detour)
    batch.call(
        """SELECT CASE status WHEN 'refused' THEN ARRAY[error_code, message] END
           FROM shortcode.insert_rows('s', %s, 'skip')""",
        [Jsonb(rows)],
    )

    [report] = batch.finish()["outcomes"]
    assert [each and each[0] for each in report] == [each and each[0] for each in expected]
    for each, single in zip(report, expected):
        # A taken alias has a message of its own, which says where it leads.
        assert not each or each[1].startswith((single[1], 'alias "Taken" is taken')), single
    assert column(connection, contents) == stored


def test_a_column_that_is_left_out_must_suit_its_domain(connection):
    table = Table(f"{LINK}, owner owner", before="CREATE DOMAIN owner AS text NOT NULL")
    results = {}
    for detour in [*USUAL_DETOURS, None]:
        for call, query in CALLS.items():
            trial = Trial(connection, table, detour)
            trial.call("SELECT shortcode.insert_row('s', %s)", [Jsonb({"url": URL, "owner": "me"})])
            trial.call(query, {"urls": [URL, URL], "expiry": None})
            results[call, detour] = trial.finish()
    assert_all_agree(results, "23502")


CHANGING = Table(
    f"""{LINK}, rank rank, tag text DEFAULT tag(), kind text DEFAULT kind(),
        stamp text GENERATED ALWAYS AS (stamp()) STORED CHECK (is_open())""",
    before=f"""CREATE DOMAIN rank AS integer DEFAULT 1;
               CREATE FUNCTION tag() RETURNS text IMMUTABLE RETURN 'old';
               CREATE FUNCTION kind() RETURNS text STABLE RETURN 'old';
               CREATE FUNCTION stamp() RETURNS text IMMUTABLE RETURN 'old';
               CREATE FUNCTION is_open() RETURNS boolean IMMUTABLE RETURN true; {AUDIT}""",
)
# Each change, and the SQLSTATE that rows then meet.
CHANGES = {
    "CREATE OR REPLACE FUNCTION tag() RETURNS text IMMUTABLE RETURN 'new'": "",
    "CREATE OR REPLACE FUNCTION kind() RETURNS text STABLE RETURN 'new'": "",
    "CREATE OR REPLACE FUNCTION stamp() RETURNS text IMMUTABLE RETURN 'new'": "",
    "CREATE OR REPLACE FUNCTION is_open() RETURNS boolean IMMUTABLE RETURN false": "23514",
    "ALTER DOMAIN rank ADD CHECK (VALUE > 1) NOT VALID": "23514",
    "ALTER DOMAIN rank SET DEFAULT 2": "",
    "ALTER TABLE t ALTER rank SET DEFAULT 2, DROP tag, ADD added text DEFAULT 'new'": "",
    "ALTER TABLE t ADD CHECK (rank > 1) NOT VALID": "23514",
    "CREATE UNIQUE INDEX ON t (url) WHERE rank = 1": "23505",
    "CREATE TRIGGER audit AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION audit()": "",
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_reaches_a_path_that_is_in_use(connection, change):
    """The fast path keeps what it has learnt of the table, and of its domains and functions."""
    results = {}
    for detour in "BEFORE trigger", None:
        trial = Trial(connection, CHANGING, detour)
        for statement in "", change:
            connection.execute(statement)
            for call, query in CALLS.items():
                trial.call(query, {"urls": [URL + call], "expiry": None})
        results[detour] = trial.finish()
    assert_all_agree(results, CHANGES[change])
