"""What a row of a bulk call costs, as the call grows."""

import json

import psycopg

from measure import SPACE_NUMBERS, Bench

# Row n has the keys of the bits of n, so with this many no two rows have the same.
OPTIONAL_KEYS = 16


def space_on(bench: Bench, columns: list[str], **settings: str) -> str:
    """Makes a table of these columns and constraints, and a space of the same name."""
    name = f"space_{next(SPACE_NUMBERS)}"
    bench.run(f"CREATE TABLE {name} ({', '.join(columns)})")
    definition = json.dumps({"target": name, **settings})
    bench.run(f"SELECT shortcode.define_space('{name}', '{definition}')")
    return name


def space_with_columns(bench: Bench, count: int, *more: str) -> str:
    """The columns are integers, named from c0 on."""
    numbered = [f"c{i} int" for i in range(count)]
    return space_on(bench, ["code shortcode PRIMARY KEY", "url text", *numbered, *more])


def optional_keys(count: int) -> str:
    pairs = [f"'c{i}', nullif(n & {1 << i}, 0)" for i in range(count)]
    return f"jsonb_strip_nulls(jsonb_build_object({', '.join(pairs)}))"


def insert_rows_call(bench: Bench, space: str, rows: int, fields: str, is_bad: str) -> str:
    """The rows are made beforehand, from expressions of n. A bad row's URL has the scheme http."""
    url = f"CASE WHEN {is_bad} THEN 'http://example.com/' ELSE sample_url(n) END"
    bench.run(
        f"""CREATE TABLE {space}_input AS
            SELECT jsonb_agg(jsonb_build_object('url', {url}) || {fields}) AS rows
            FROM generate_series(1, {rows}) AS n"""
    )
    return f"SELECT count(*) FROM {space}_input, shortcode.insert_rows('{space}', rows, 'skip')"


def row_with_optional_keys(bench: Bench, rows: int) -> float:
    space = space_with_columns(bench, OPTIONAL_KEYS)
    call = insert_rows_call(bench, space, rows, optional_keys(OPTIONAL_KEYS), is_bad="false")
    return bench.cpu_microseconds(call) / rows


def row_with_deferred_key(bench: Bench, rows: int, is_bad: str) -> float:
    bench.run("CREATE TABLE IF NOT EXISTS owners (id int PRIMARY KEY)")
    bench.run("INSERT INTO owners VALUES (1) ON CONFLICT DO NOTHING")
    owner = "owner int REFERENCES owners DEFERRABLE INITIALLY DEFERRED"
    space = space_with_columns(bench, 0, owner, "CHECK (url LIKE 'https:%')")
    call = insert_rows_call(bench, space, rows, "jsonb_build_object('owner', 1)", is_bad)
    return bench.cpu_microseconds(call) / rows


def refusal_of_too_many(bench: Bench, codes: int) -> float:
    space = bench.new_space(alphabet="symbols:0123456789", min_length=4, max_length=4)
    fields = "jsonb_build_object('url', sample_url(1))"
    before = bench.cpu_clock()
    try:
        bench.run(f"SELECT count(*) FROM shortcode.insert_codes('{space}', {codes}, {fields})")
    except psycopg.errors.SequenceGeneratorLimitExceeded:
        return (bench.cpu_clock() - before) / 1000
    raise SystemExit(f"a space of 10,000 codes gave {codes:,}")
