-- resolve_link with the type shortcode.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(3);

CREATE TABLE parted (code shortcode PRIMARY KEY, url text, expires_at timestamptz)
PARTITION BY HASH (code);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE zoneless (code shortcode PRIMARY KEY, url varchar, expires_at timestamp);
SELECT shortcode.create_space('parted', 'parted'), shortcode.create_space('zoneless', 'zoneless');
SELECT count(insert_link(url(1), alias, expiry, space))
FROM unnest(ARRAY['links', 'parted', 'zoneless']) AS space,
     (VALUES ('k7mq2x', NULL), ('past', now() - interval '1 minute'), ('future', now() + '1 day')
     ) AS links (alias, expiry);

SELECT is(
  ARRAY(SELECT typed FROM unnest(ARRAY['K7MQ2X', ' k7mq2x/ ', 'future', 'past', 'k7mq2', 'k7mq2_',
          'favicon.ico', '%', '', 'é', repeat('k', 10000)]) AS typed
        WHERE resolve_link(typed, space) = url(1)),
  ARRAY['K7MQ2X', ' k7mq2x/ ', 'future'], space || ' is read by a query')
FROM unnest(ARRAY['parted', 'zoneless']) AS space;
SELECT gives($$SELECT resolve_link('K7MQ2X'::shortcode)$$, url(1));

SELECT * FROM finish();
ROLLBACK;
