-- resolve_link sees what any STABLE function sees, and also the links that its statement has made.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(65);

CREATE TABLE plain (code shortcode PRIMARY KEY, url text, other text);
CREATE TABLE parted (LIKE plain INCLUDING ALL) PARTITION BY HASH (code);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE log (note text);

-- A write starts a new command, to which the statement's earlier rows are visible.
CREATE FUNCTION logged(note text) RETURNS text LANGUAGE sql
  AS 'INSERT INTO log VALUES (note) RETURNING note';
CREATE FUNCTION log_row() RETURNS trigger LANGUAGE plpgsql
  AS 'BEGIN PERFORM logged(TG_OP); RETURN coalesce(NEW, OLD); END';

CREATE VIEW tables AS SELECT unnest(ARRAY['plain', 'parted']) AS name;
INSERT INTO plain VALUES ('a', 'to-a', 'b'), ('b', 'to-b', 'a');
INSERT INTO parted TABLE plain;
-- With no guard, a short word can stand for a URL.
SELECT shortcode.define_space(name, jsonb_build_object('target', name, 'guard', false)) FROM tables;

CREATE FUNCTION add_trigger(name text) RETURNS text RETURN format(
  'CREATE TRIGGER log_row BEFORE INSERT OR UPDATE OR DELETE ON %I
   FOR EACH ROW EXECUTE FUNCTION log_row();', name);

SELECT gives(setup || format($$UPDATE %1$I SET url = resolve_link(%2$s, %1$L);
    SELECT string_agg(url, ' ' ORDER BY code) FROM %1$I WHERE other IS NOT NULL$$, name, argument),
  'to-b to-a', format('%s: two rows swap URLs, %s', name, circumstance))
FROM tables, LATERAL (VALUES
  ('alone', '', 'other'),
  ('under a trigger', add_trigger(name), 'other'),
  ('under a trigger, by shortcode', add_trigger(name), 'other::shortcode'),
  ('beside a function that writes', '', 'logged(other)'),
  ('beside links of another space', '', 'other || left(insert_link(url(1)), 0)'),
  ('beside links of this space', '',
   format('other || left(insert_link(url(1), space => %L), 0)', name)),
  ('after an earlier statement made a link',
   add_trigger(name) || format('SELECT insert_link(url(1), space => %L);', name), 'other')
) AS cases (circumstance, setup, argument);

SELECT gives(add_trigger(name) || format(script, name), expected, format('%s: %s', name, claim))
FROM tables, (VALUES
  ('a DELETE still sees the rows that it deletes',
   $$WITH gone AS (DELETE FROM %1$I RETURNING resolve_link(other, %1$L) AS url)
     SELECT string_agg(url, ' ' ORDER BY url) FROM gone$$, 'to-a to-b'),
  ('an INSERT does not see its own rows',
   $$WITH new AS (INSERT INTO %1$I SELECT 'n' || n, coalesce(resolve_link('n1', %1$L), 'none') || n
                  FROM generate_series(1, 2) AS n RETURNING url)
     SELECT string_agg(url, ' ' ORDER BY url) FROM new$$, 'none1 none2'),
  ('a cursor does not see a later UPDATE',
   $$DECLARE visit CURSOR FOR SELECT resolve_link('a', %1$L);
     UPDATE %1$I SET url = 'later'; FETCH visit$$, 'to-a'),
  ('the next statement sees an UPDATE',
   $$UPDATE %1$I SET url = 'later'; SELECT resolve_link('a', %1$L)$$, 'later')
) AS cases (claim, script, expected);

CREATE FUNCTION test_own_links(phase text) RETURNS SETOF text LANGUAGE sql AS $body$
  SELECT gives(setup || format($$SELECT count(*) FROM generate_series(1, 3) AS n
                                 WHERE resolve_link(%s, %L) = url(n)$$, format(call, name), name),
               '3', format('%s: %s%s resolves %s', phase, name, with_trigger, format(call, name)))
  FROM tables,
       LATERAL (VALUES ('', ''), (add_trigger(name), ' with a trigger')) AS s (setup, with_trigger),
       unnest(ARRAY[
         $$insert_link(url(n), space => %L)$$,
         $$insert_link(url(n), 'own-' || n, space => %L) || '.'$$,
         $$logged(insert_link(url(n), space => %L))$$,
         $$shortcode.insert_row(%L, jsonb_build_object('url', url(n)))$$,
         $$(SELECT code FROM insert_links(urls(n), space => %L) WHERE ord = n)$$]) AS call
$body$;

SELECT test_own_links('early');
SELECT spend_subtransactions();
SELECT test_own_links('past 32 calls');

SELECT gives($$SELECT shortcode.create_space('reusing', reuse => true);
  SELECT count(*) FROM generate_series(1, 3) AS n
  WHERE resolve_link(insert_link(url(n / 9), space => 'reusing'), 'reusing') = url(0)$$, '3',
  'a link that its own statement has made and then reused');
SELECT gives($$
  WITH made AS MATERIALIZED (
    SELECT array_agg(insert_link(url(n))) AS links,
           array_agg(insert_link(url(n), space => 'plain')) AS plain
    FROM generate_series(1, 50) AS n)
  SELECT count(*) FROM made, generate_series(1, 50) AS n
  WHERE resolve_link(links[n]) = url(n) AND resolve_link(plain[n], 'plain') = url(n)$$, '50',
  'links of two spaces, resolved once all are made');
SELECT gives($$
  CREATE FUNCTION shorten(url text) RETURNS text LANGUAGE plpgsql AS
    'BEGIN RETURN insert_link(url); EXCEPTION WHEN unique_violation THEN RETURN NULL; END';
  SELECT resolve_link(shorten(url(1)))$$, url(1), 'a link made by a function of the caller''s');

SELECT * FROM finish();
ROLLBACK;
