-- Clashes, forced for real. The file that reads this one picks the isolation level.

CREATE TABLE other_work AS SELECT 'kept' AS note;
SELECT shortcode.define_space('tiny', '{"alphabet": "symbols:01", "min_length": 6,
  "max_length": 6, "max_attempts": 5000}');
INSERT INTO tiny (code, url) SELECT code, url(0) FROM all_codes('01', 6) AS code
WHERE code >= '001000';

-- A sequence counts the attempts, as it does not roll back.
CREATE SEQUENCE attempts;
CREATE TABLE audit (url text UNIQUE);
CREATE TABLE guarded (
  code :code_type PRIMARY KEY,
  url text CONSTRAINT one_url UNIQUE CONSTRAINT no_spam CHECK (url !~ 'spam')
);
CREATE FUNCTION guard() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  CASE substring(NEW.url FROM '[a-z]*$')
    WHEN 'raise' THEN RAISE 'refused' USING ERRCODE = 'P0777', DETAIL = 'why', HINT = 'how';
    WHEN 'unique' THEN RAISE unique_violation USING MESSAGE = 'raised by hand';
    WHEN 'cancel' THEN RAISE query_canceled;
    WHEN 'audit' THEN INSERT INTO audit VALUES ('twice'), ('twice');
    ELSE NULL;
  END CASE;
  RETURN NEW;
END $$;
CREATE FUNCTION count_attempt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM nextval('attempts');
  RETURN NEW;
END $$;
INSERT INTO guarded VALUES ('first', 'https://example.com/taken');
CREATE TRIGGER a_count BEFORE INSERT ON guarded FOR EACH ROW EXECUTE FUNCTION count_attempt();
CREATE TRIGGER b_guard BEFORE INSERT ON guarded FOR EACH ROW EXECUTE FUNCTION guard();
SELECT shortcode.define_space('guarded', '{"target": "guarded"}');

-- Gives the error and the number of attempts that led to it.
CREATE FUNCTION attempted(script text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  before bigint := nextval('attempts');
  error text := outcome(script);
BEGIN
  RETURN format('%s after %s', error, nextval('attempts') - before - 1);
END $$;

CREATE FUNCTION test_claims(phase text) RETURNS SETOF text LANGUAGE sql AS $body$
  SELECT gives(format($$SELECT %s;
    SELECT concat(count(*), ' ', count(*) FILTER (WHERE url = url(0)),
                        ' ', (TABLE other_work)) FROM tiny$$, call),
    '64 56 kept', format('%s: %s finds the last free codes', phase, call))
  FROM unnest(ARRAY[
    $$make_links('tiny', 8)$$, $$insert_links(urls(8), space => 'tiny')$$,
    $$shortcode.insert_row('tiny', jsonb_build_object('url', url(n)))
      FROM generate_series(1, 8) AS n$$
  ]) AS call
  UNION ALL
  SELECT is(attempted(format(call, 'https://example.com/' || path)),
    substring(outcome(format($$INSERT INTO guarded VALUES ('direct', %L) RETURNING code$$,
                             'https://example.com/' || path)) FROM '^ERROR.*') || ' after 1',
    label(format('%s: %s comes out once and unchanged from %s', phase, path, call)))
  FROM unnest(ARRAY['taken', 'raise', 'unique', 'cancel', 'audit']) AS path,
       unnest(ARRAY[$$SELECT insert_link(%L, space => 'guarded')$$,
                    $$SELECT insert_links(ARRAY[%L], space => 'guarded')$$,
                    $$SELECT shortcode.insert_row('guarded',
                      jsonb_build_object('url', %L))$$]) AS call
  UNION ALL
  SELECT alike(attempted($$SELECT insert_link('https://example.com/spam', space => 'guarded')$$),
    'ERROR 23514:%no\_spam% after 1', phase || ': a CHECK comes out once')
  UNION ALL
  SELECT fails(format($$SELECT insert_links(urls(5) || %L::text, space => 'guarded')$$,
                      'https://example.com/' || path),
    state, fragment, format('%s: %s fails a batch', phase, path))
  FROM (VALUES ('taken', '23505', 'one_url'), ('3', '23505', 'one_url'),
    ('spam', '23514', 'no_spam'),
               ('raise', 'P0777', 'refused | why | how'), ('audit', '23505', 'audit_url_key')
       ) AS cases (path, state, fragment)
$body$;

SELECT test_claims('early');
SELECT spend_subtransactions();
SELECT test_claims('past 32 calls');

SELECT gives($$
  CREATE TRIGGER a_count BEFORE INSERT ON tiny FOR EACH ROW EXECUTE FUNCTION count_attempt();
  SELECT make_links('tiny', 8); SELECT shortcode.define_space('tiny', '{"max_attempts": 1}');
  SELECT left(outcome('SELECT make_links(''tiny'', 1)'), 11)$$, 'ERROR 2200H',
  'with a trigger, a clash is still a clash');
