-- insert_links pairs each URL with its own code, whatever rules and triggers do to the rows.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(34);

CREATE TABLE front (code shortcode PRIMARY KEY, url text);
CREATE TABLE back (LIKE front INCLUDING ALL);
CREATE TABLE got (ord bigint, url text, code text);
SELECT shortcode.create_space('front', 'front');

CREATE FUNCTION by_rule(selection text) RETURNS text RETURN format(
  'CREATE RULE redirect AS ON INSERT TO front DO INSTEAD INSERT INTO back %s RETURNING back.*',
  selection);

CREATE FUNCTION by_trigger(body text) RETURNS text RETURN format(
  $$CREATE FUNCTION change() RETURNS trigger LANGUAGE plpgsql AS %L;
    CREATE TRIGGER change BEFORE INSERT ON front FOR EACH ROW EXECUTE FUNCTION change()$$,
  format('BEGIN %s; RETURN NEW; END', body));

-- Counts the stored rows that a result names in full, and that were made from that result's input.
CREATE FUNCTION count_paired(input text[], added text) RETURNS bigint LANGUAGE sql AS $$
  INSERT INTO got SELECT * FROM insert_links(input, space => 'front');
  SELECT count(DISTINCT got.code)
  FROM got JOIN (TABLE front UNION ALL TABLE back) AS stored
    ON stored.code::text = got.code AND stored.url = got.url
  WHERE got.url = input[ord] || added;
$$;

CREATE FUNCTION test_pairing(phase text) RETURNS SETOF text LANGUAGE sql AS $body$
  SELECT gives(format('%s; SELECT count_paired(%s, %L)', setup, input, added), '100',
               format('%s: %s, for %s', phase, deed, input))
  FROM (VALUES
    ('a rule sorts by URL', by_rule('SELECT NEW.code, NEW.url ORDER BY 2'), ''),
    ('a rule sorts by code', by_rule('SELECT NEW.code, NEW.url ORDER BY 1 DESC'), ''),
    ('a rule sorts and changes the codes',
     by_rule($$SELECT 'x-' || NEW.code::text, NEW.url ORDER BY 2$$), ''),
    ('a rule sorts and changes the URLs',
     by_rule($$SELECT NEW.code, NEW.url || '?x' ORDER BY 2$$), '?x'),
    ('a rule sorts and changes both',
     by_rule($$SELECT reverse(NEW.code::text), NEW.url || '?x' ORDER BY 2$$), '?x'),
    ('a trigger changes the URLs', by_trigger($$NEW.url := NEW.url || '?x'$$), '?x'),
    ('a trigger changes both',
     by_trigger($$NEW.code := reverse(NEW.code::text); NEW.url := NEW.url || '?x'$$), '?x')
  ) AS deeds (deed, setup, added), unnest(ARRAY['urls(100)', 'urls(50) || urls(50)']) AS input
  UNION ALL
  -- Each row gets a code that the counter proposes for another.
  SELECT gives(format($$SELECT shortcode.drop_space('front');
    SELECT shortcode.create_space('front', 'front', strategy => 'counter',
      alphabet => 'symbols:0123456789', min_length => 2, blocked => '{}');
    %s; SELECT count_paired(urls(100), '')$$, setup), '100', format('%s: %s', phase, deed))
  FROM (VALUES
    ('a trigger swaps the codes', by_trigger('NEW.code := reverse(NEW.code::text)')),
    ('a rule swaps the codes', by_rule('SELECT reverse(NEW.code::text), NEW.url ORDER BY 1'))
  ) AS deeds (deed, setup)
  UNION ALL
  SELECT fails(by_rule('SELECT NEW.code, NEW.url WHERE NEW.url <> url(7) ORDER BY 2')
                 || $$; SELECT count_paired(urls(100), '')$$,
               '09000', '', phase || ': a rule that drops one row')
$body$;

SELECT test_pairing('early');
SELECT spend_subtransactions();
SELECT test_pairing('past 32 calls');

SELECT * FROM finish();
ROLLBACK;
