"""Snowflake codes never repeat or go back, whatever the server's clock does."""

import subprocess
from datetime import datetime, timedelta, timezone

import pytest

from making import create_space, delete_links, lease, make_batch, make_link, make_links, resolve
from support import raises_sqlstate, run_clients, value

NOON = datetime(2030, 6, 1, 12, tzinfo=timezone.utc)
MILLISECOND = timedelta(milliseconds=1)
HOUR = timedelta(hours=1)
YEAR = timedelta(days=365.25)
NODE = 8191


class StoppedClock:
    """A server whose clock stands still, at a time that can be changed while it runs."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.file = cluster.folder / "clock"
        library = subprocess.check_output(["faketime", "now", "printenv", "LD_PRELOAD"], text=True)
        self.env = {
            "LD_PRELOAD": library.strip(),
            "FAKETIME_TIMESTAMP_FILE": str(self.file),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "TZ": "UTC",
        }
        self.set(NOON)
        self.start()

    def start(self):
        self.cluster.start(env=self.env)

    def set(self, time):
        draft = self.file.with_suffix(".new")
        draft.write_text(f"{time:%Y-%m-%d %H:%M:%S}\n")
        draft.chmod(0o644)
        draft.replace(self.file)


@pytest.fixture(scope="module")
def clock(make_module_cluster):
    return StoppedClock(make_module_cluster(settings={"autovacuum": "off"}, start=False))


@pytest.fixture
def database(clock):
    clock.set(NOON)
    database = clock.cluster.create_database()
    yield database
    database.drop()


def create_flakes(connection, epoch=NOON - YEAR):
    # base36 sorts as its numbers do.
    settings = dict(strategy="snowflake", alphabet="base36", blocked="{}", node=NODE, epoch=epoch)
    create_space(connection, "flakes", **settings)


def issue(connection):
    """Codes by every route, in the order issued. None stays in the table to stop a repeat."""
    links = make_links(connection, "flakes", 50)
    delete_links(connection, "flakes", links)
    ahead = value(connection, "SELECT shortcode.next_code('flakes')")
    return [*links, ahead, *lease(connection, "flakes", 20), *lease(connection, "flakes", 1)]


def parts(connection, code):
    query = "SELECT * FROM shortcode.snowflake_parts(%s, 'flakes')"
    return connection.execute(query, [code]).fetchone()


def assert_rising(codes):
    assert codes == sorted(set(codes))


def test_the_clock_steps_back_an_hour_under_an_open_connection(clock, connection):
    create_flakes(connection)
    before = issue(connection)
    clock.set(NOON - HOUR)
    assert value(connection, "SELECT clock_timestamp()") == NOON - HOUR
    behind = issue(connection)
    clock.set(NOON + HOUR)
    after = issue(connection)

    assert_rising(before + behind + after)
    assert parts(connection, before[0]) == (NOON, NODE, 0)
    assert parts(connection, behind[0]) == (NOON, NODE, len(before))
    assert parts(connection, after[0]) == (NOON + HOUR, NODE, 0)


def test_eight_clients_behind_the_clock_share_no_code(clock, database, connection):
    create_flakes(connection)
    before = issue(connection)
    clock.set(NOON - HOUR)
    results = run_clients(8, database.connect, lambda client, _: issue(client) + issue(client))
    for codes in results:
        assert_rising(before + codes)
    assert len(set().union(*results)) == sum(map(len, results)) > 1024


@pytest.mark.parametrize("step", [0 * HOUR, -HOUR], ids=["same millisecond", "an hour back"])
def test_codes_go_on_rising_after_kill_9(clock, database, step):
    with database.connect() as connection:
        create_flakes(connection)
    codes = []
    for crashes in range(3):
        with database.connect() as connection:
            assert value(connection, "SELECT clock_timestamp()") == NOON + crashes * step
            codes += issue(connection)
            clock.cluster.kill()
        clock.set(NOON + (crashes + 1) * step)
        clock.start()
    assert_rising(codes)


def test_a_clock_before_the_epoch_still_gives_codes(clock, connection):
    create_flakes(connection, epoch=NOON)
    clock.set(NOON - HOUR)
    codes = issue(connection)
    assert_rising(codes)
    assert parts(connection, codes[0]) == (NOON, NODE, 0)


def test_codes_rise_through_the_top_bit_35_years_on(clock, connection):
    create_flakes(connection, epoch=NOON - (2**40 - 1) * MILLISECOND)
    links = make_batch(connection, "flakes", 1025)
    *_, last_below, first_above = links
    assert int(last_below, 36) == 2**63 - 1
    assert int(first_above, 36) == 2**63 + (NODE << 10)
    assert parts(connection, first_above) == (NOON + MILLISECOND, NODE, 0)

    clock.set(NOON + 30 * YEAR)
    links |= make_link(connection, "flakes")
    assert parts(connection, list(links)[-1]) == (NOON + 30 * YEAR, NODE, 0)
    assert_rising(list(links))
    assert {len(code) for code in links} == {13}
    assert resolve(connection, "flakes", links) == links


def test_the_last_millisecond_gives_1024_codes_and_no_more(connection):
    create_flakes(connection, epoch=NOON - (2**41 - 1) * MILLISECOND)
    links = make_links(connection, "flakes", 1024)
    last = list(links)[-1]
    assert int(last, 36) == 2**64 - 1
    assert parts(connection, last) == (NOON, NODE, 1023)
    with raises_sqlstate("2200H", match="no snowflake codes left"):
        make_link(connection, "flakes")


@pytest.mark.parametrize(
    "call",
    [
        "insert_link('https://example.com/', space => 'flakes')",
        "insert_links('{https://example.com/a,https://example.com/b}', space => 'flakes')",
        """shortcode.insert_row('flakes', '{"url": "https://example.com/"}')""",
        "shortcode.next_code('flakes')",
        "shortcode.lease('flakes', 2)",
    ],
)
def test_past_the_last_millisecond_is_a_clear_error(clock, connection, call):
    create_flakes(connection)
    links = make_link(connection, "flakes")
    clock.set(NOON + 70 * YEAR)
    with raises_sqlstate("2200H", match="no snowflake codes left") as caught:
        connection.execute(f"SELECT {call}")
    assert "epoch" in caught.value.diag.message_hint
    assert resolve(connection, "flakes", links) == links
