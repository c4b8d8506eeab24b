-- Read by every test file, inside its transaction.

-- The server may be anyone's, so pin the settings that results depend on.
SET LOCAL search_path = public;
SET LOCAL standard_conforming_strings = on;
SET LOCAL client_min_messages = warning;
SET LOCAL statement_timeout = 0;
SET LOCAL timezone = 'UTC';
SET LOCAL datestyle = 'ISO';
SET LOCAL bytea_output = 'hex';
SET LOCAL extra_float_digits = 1;
SET LOCAL work_mem = '32MB';
SET LOCAL jit = off;
SET LOCAL max_parallel_workers_per_gather = 0;

-- Runs a script and undoes it, so that cases are independent and spend no subtransaction ids.
-- Gives the first value of its last statement, or "ERROR sqlstate: message | detail | hint".
CREATE FUNCTION outcome(script text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result text;
  detail text;
  hint text;
BEGIN
  EXECUTE script INTO result;
  RAISE SQLSTATE 'UNDO0';
EXCEPTION
  WHEN SQLSTATE 'UNDO0' THEN RETURN result;
  WHEN OTHERS OR query_canceled THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    RETURN format('ERROR %s: %s | %s | %s', SQLSTATE, SQLERRM, detail, hint);
END $$;

-- TAP reads a line break or a "#" in a description as syntax.
CREATE FUNCTION label(description text) RETURNS text
  RETURN left(regexp_replace(replace(description, '#', '\#'), '[\s[:cntrl:]]+', ' ', 'g'), 160);

CREATE FUNCTION gives(script text, expected text, description text = NULL) RETURNS text
  RETURN is(outcome(script), expected, label(coalesce(description, script)));

-- The fragment must be in the message, detail or hint. PostgreSQL's own messages are translated,
-- so for those it is only ever a name.
CREATE FUNCTION fails(script text, state text, fragment text = '', description text = NULL)
RETURNS text RETURN alike(
  coalesce(outcome(script), 'NULL'),
  format('ERROR %s:%%%s%%', state, regexp_replace(fragment, '([\\%_])', '\\\1', 'g')),
  label(coalesce(description, script)));

-- Runs the statements that the script's error suggests.
CREATE FUNCTION follow_hint(script text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE substring(outcome(script) FROM '\| Run: (.*)$');
END $$;

CREATE FUNCTION plan_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  line text;
  lines text := '';
BEGIN
  FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
    lines := lines || line || E'\n';
  END LOOP;
  RETURN lines;
END $$;

-- Unlike upper, the same in every locale.
CREATE FUNCTION capitals(code text) RETURNS text RETURN upper(code COLLATE "C");

CREATE FUNCTION url(n bigint) RETURNS text RETURN 'https://example.com/' || n::text;

CREATE FUNCTION urls(count int) RETURNS text[]
  RETURN ARRAY(SELECT url(n) FROM generate_series(1, count) AS n);

-- Makes links one call at a time, and gives their codes in order.
CREATE FUNCTION make_links(space text, count int) RETURNS text[]
  RETURN ARRAY(SELECT insert_link(url(n), space => space) FROM generate_series(1, count) AS n);

-- Once a READ COMMITTED transaction has had 32 subtransactions, its calls use no more.
CREATE FUNCTION spend_subtransactions() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM shortcode.define_space('spent');
  FOR i IN 1..40 LOOP
    BEGIN PERFORM insert_link(url(i), space => 'spent'); EXCEPTION WHEN unique_violation THEN END;
  END LOOP;
END $$;

CREATE FUNCTION all_codes(symbols text, length int) RETURNS SETOF text LANGUAGE sql AS $$
  WITH RECURSIVE codes (code) AS (
    SELECT '' UNION ALL
    SELECT code || symbol FROM codes, string_to_table(symbols, NULL) AS symbol
    WHERE char_length(code) < length)
  SELECT code FROM codes WHERE char_length(code) = length
$$;

-- The type of the built-in table's codes: shortcode in the extension, text in the portable file.
SELECT pg_typeof((NULL::shortcode.links).code) AS code_type \gset

-- A URL of that many bytes, which does not compress.
CREATE FUNCTION long_url(bytes int) RETURNS text RETURN left(
  'https://example.com/' || (
    SELECT string_agg(left(encode(sha256(int4send(n)), 'base64'), 42), '')
    FROM generate_series(0, bytes / 42) AS n),
  bytes);

-- The key of NIST's FF1-AES128 samples.
CREATE FUNCTION nist_key() RETURNS bytea RETURN '\x2B7E151628AED2A6ABF7158809CF4F3C'::bytea;
