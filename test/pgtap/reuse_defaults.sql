-- Reuse on tables whose defaults and triggers have a say in what is reusable.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(52);

CREATE TABLE t (
  code shortcode PRIMARY KEY, url text, expires_at timestamptz, reusable boolean DEFAULT true,
  tenant int DEFAULT 0
);
CREATE UNIQUE INDEX ON t (tenant, shortcode.url_digest(url)) WHERE reusable;
SELECT shortcode.create_space('t', 't', reuse => true);

CREATE VIEW paths (path, setup) AS
VALUES ('heap', ''), ('query', 'ALTER TABLE t ENABLE ROW LEVEL SECURITY;');

CREATE VIEW unshared (kind, call) AS VALUES
  ('an alias', $$SELECT insert_link(url(1), 'own', space => 't')$$),
  ('an alias in fields',
   $$SELECT shortcode.insert_row('t', jsonb_build_object('code', 'own', 'url', url(1)))$$),
  ('a link with an expiry', $$SELECT insert_link(url(1), NULL, 'infinity', 't')$$),
  ('a batch with an expiry', $$SELECT insert_links(urls(1) || urls(1), 'infinity', 't')$$),
  ('an expiry in fields', $$SELECT shortcode.insert_row('t',
     jsonb_build_object('url', url(1), 'expires_at', 'infinity'))$$),
  ('a link from while reuse was off', $$SELECT shortcode.alter_space('t', reuse => false);
     SELECT make_links('t', 1); SELECT shortcode.alter_space('t', reuse => true)$$);

SELECT gives(format($$%s %s; CREATE TABLE earlier AS SELECT code FROM t; SELECT make_links('t', 1);
    SELECT array_agg(code IN (TABLE earlier)) FROM t WHERE reusable$$, setup, call),
  '{f}', format('%s: %s is not reusable by default', path, kind))
FROM paths, unshared;

SELECT gives(format($$%s SELECT insert_link(url(1), 'first', space => 't'), make_links('t', 1); %s;
    SELECT count(*) FROM t WHERE reusable$$, setup, call),
  '1', format('%s: %s may have a URL that is in use', path, kind))
FROM paths, unshared;

CREATE FUNCTION by_trigger(body text) RETURNS text RETURN format(
  $$CREATE FUNCTION change() RETURNS trigger LANGUAGE plpgsql AS %L;
    CREATE TRIGGER change BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION change()$$,
  format('BEGIN %s; RETURN NEW; END', body));

SELECT gives(format($$%s ALTER TABLE t ALTER reusable SET DEFAULT false; %s;
                      SELECT count(DISTINCT code) FROM %s$$, setup, change, call),
             codes::text, format('%s: with %s, %s gives one URL %s codes', path, kind, name, codes))
FROM paths, (VALUES
  ('a default expiry', $$ALTER TABLE t ALTER expires_at SET DEFAULT now() + '1 day'$$, 3),
  ('a default expiry of null',
   $$ALTER TABLE t ALTER expires_at SET DEFAULT nullif(now(), now())$$, 1),
  ('an expiry from a trigger', by_trigger($$NEW.expires_at := 'infinity'$$), 3),
  ('a trigger that forbids reuse', by_trigger('NEW.reusable := false'), 3),
  ('a new tenant for each row',
   $$CREATE SEQUENCE tenants; ALTER TABLE t ALTER tenant SET DEFAULT nextval('tenants')$$, 3)
) AS changes (kind, change, codes), (VALUES
  ('insert_link', $$(SELECT insert_link(url(1), space => 't') AS code
                     FROM generate_series(1, 3)) AS calls$$),
  ('insert_links', $$insert_links(array_fill(url(1), '{3}'), space => 't')$$)
) AS calls (name, call);

SELECT gives(format($$%s %s; SELECT string_agg(url, ' ' ORDER BY ord) FROM insert_links(
    '{" HTTP://A.example:80 ", http://b.example/, http://a.example/}', space => 't')$$,
    setup, change),
  expected, format('%s: insert_links gives %s', path, claim))
FROM paths, (VALUES
  ('the first spelling', 'SELECT',
   'HTTP://A.example:80 http://b.example/ HTTP://A.example:80'),
  ('the spelling of an earlier call', $$SELECT insert_link('http://a.EXAMPLE', space => 't')$$,
   'http://a.EXAMPLE http://b.example/ http://a.EXAMPLE'),
  ('each spelling when each is stored', $$ALTER TABLE t ALTER expires_at SET DEFAULT 'infinity'$$,
   'HTTP://A.example:80 http://b.example/ http://a.example/'),
  ('what a trigger made of the URL', by_trigger('NEW.url := shortcode.canonical_url(NEW.url)'),
   'http://a.example/ http://b.example/ http://a.example/')
) AS cases (claim, change, expected);

SELECT * FROM finish();
ROLLBACK;
