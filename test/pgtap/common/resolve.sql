-- resolve_link, and expiry.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(33);

CREATE TABLE zoneless (code text, url varchar, expires_at timestamp);
CREATE UNIQUE INDEX ON zoneless (lower(code COLLATE "C"));
SELECT shortcode.define_space('zoneless', '{"target": "zoneless"}');
CREATE TABLE links_made AS
SELECT space, insert_link(url(1), alias, expiry, space)
FROM unnest(ARRAY['links', 'zoneless']) AS space,
     (VALUES ('k7mq2x', NULL), ('past', now() - interval '1 minute'), ('future', now() + '1 day'),
             ('forever', 'infinity'), ('never', '-infinity')) AS links (alias, expiry);

SELECT is(
  ARRAY(SELECT resolve_link(typed, space)
    FROM unnest(ARRAY['links', 'zoneless']) AS space),
  array_fill(CASE WHEN is_found THEN url(1) END, '{2}'), label(format('%L: %s', typed, is_found)))
FROM (VALUES
  ('k7mq2x', true), ('K7MQ2X', true), ('k7mq2x.', true), (' K7MQ2X/ ', true),
  (E'\tk7mq2x\r\n', true), ('k7mq2x.,;:!?)/', true), ('future', true), ('forever', true),
  ('past', false), ('never', false), ('k7mq2', false), ('k7mq2x-', false), ('.k7mq2x', false),
  ('k7 mq2x', false), ('k7mq2_', false), ('favicon.ico', false), ('%', false), ('', false),
  ('...', false), ('é', false), ($$' OR true --$$, false),
  (repeat('k', 10000), false), (NULL, false)
) AS cases (typed, is_found);

SELECT gives($$SELECT resolve_link('k7mq2x!'::varchar)$$, url(1));
SELECT gives($$SELECT resolve_link('favicon.ico')$$, NULL);
SELECT gives($$SELECT resolve_link(NULL)$$, NULL);
SELECT gives($$SET TRANSACTION READ ONLY;
  SELECT resolve_link(code => 'k7mq2x', space => 'links')$$, url(1));
SELECT fails($$SELECT resolve_link('k7mq2x', 'nowhere')$$, '42704', 'nowhere');
SELECT gives($$UPDATE shortcode.links SET url = url(2); SELECT resolve_link('k7mq2x')$$, url(2));
SELECT gives($$DELETE FROM shortcode.links; SELECT resolve_link('k7mq2x')$$, NULL);
SELECT fails($$SELECT insert_link(url(2), 'past')$$, '23505', '', 'an expired row keeps its code');
SELECT gives($$DELETE FROM shortcode.links WHERE code = 'past';
  SELECT resolve_link(insert_link(url(2), 'past'))$$, url(2), 'deleting frees it');

SELECT insert_link(url(1), expires_at => clock_timestamp()) AS fleeting \gset
SELECT is(resolve_link(:'fleeting'), NULL, 'a link expires in the middle of a transaction');

SELECT * FROM finish();
ROLLBACK;
