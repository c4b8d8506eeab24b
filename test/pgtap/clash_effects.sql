-- A try that clashed leaves nothing behind, also where no subtransaction undoes it.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(48);

CREATE TABLE audit (id int);
CREATE FUNCTION note() RETURNS int LANGUAGE sql AS 'INSERT INTO audit VALUES (1) RETURNING id';
CREATE FUNCTION note_row() RETURNS trigger LANGUAGE plpgsql
  AS 'BEGIN PERFORM note(); RETURN NEW; END';

CREATE FUNCTION test_audits(phase text, settings jsonb = '{}') RETURNS SETOF text LANGUAGE sql AS $body$
  SELECT gives(format($$
      SELECT shortcode.create_space('t', alphabet => 'symbols:ab', max_length => 6,
                                    max_attempts => 500, reuse => %L);
      SELECT shortcode.define_space('t', %L);
      %s; SELECT %s; SELECT count(*) FROM audit$$, reuse, settings, definition, call),
    '50', format('%s: %s writes once a link in %s, reuse %s', phase, writer, name, reuse::text))
  FROM (VALUES
    ('a BEFORE trigger',
     'CREATE TRIGGER note BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION note_row()'),
    ('an AFTER trigger',
     'CREATE TRIGGER note AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION note_row()'),
    ('a rule', 'CREATE RULE note AS ON INSERT TO t DO ALSO INSERT INTO audit VALUES (1)'),
    ('a default', 'ALTER TABLE t ADD noted int DEFAULT note()')
  ) AS writers (writer, definition), (VALUES
    ('single calls', $$make_links('t', 50)$$),
    ('batches', $$count(*) FROM generate_series(0, 4) AS n,
                  insert_links((urls(50))[10 * n + 1 : 10 * n + 10], space => 't')$$)
  ) AS calls (name, call), unnest(ARRAY[false, true]) AS reuse
$body$;

SELECT test_audits('early');
SELECT test_audits('early, on a bare table', '{"guard": false, "history": "none"}');
SELECT spend_subtransactions();
SELECT test_audits('past 32 calls');

SELECT * FROM finish();
ROLLBACK;
