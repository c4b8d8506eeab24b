-- A sequence that was restarted, and has given no value since, still tells where the counter is.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(34);

-- Each makes 5000000 the sequence's next value, which stands for the number 4999999.
CREATE VIEW restarts AS SELECT unnest(ARRAY[
  'ALTER SEQUENCE s_code_seq RESTART WITH 5000000;',
  $$SELECT setval('s_code_seq', 5000000, false);$$,
  $$SELECT setval('s_code_seq', 4999999);$$]) AS restart;

CREATE FUNCTION make_space(strategy text) RETURNS void LANGUAGE sql AS $$
  SELECT shortcode.create_space('s', strategy => strategy, alphabet => 'symbols:0123456789',
                                min_length => 9, blocked => '{}', key => nist_key());
  SELECT FROM make_links('s', 1), shortcode.lease('s', 3);
$$;

SELECT gives(format($$SELECT make_space(%L); %s %s; SELECT %s$$, strategy, restart, step,
                    format(number_of, $$(SELECT shortcode.lease('s', 1))$$)),
             '4999999', format('%s goes on after %s %s', strategy, restart, step))
FROM restarts,
     (VALUES ('counter', '%s::bigint'),
             ('scrambled', $$shortcode.unscramble(%s, nist_key(), 'symbols:0123456789')$$)
     ) AS strategies (strategy, number_of),
     unnest(ARRAY[
       $$SELECT shortcode.resync('s')$$,
       $$SELECT insert_link(url(1), '000000007', space => 's'); SELECT shortcode.resync('s')$$,
       $$SELECT shortcode.alter_space('s', max_attempts => 3)$$]) AS step;

SELECT gives(format($$SELECT make_space('counter'); %s SELECT shortcode.resync('s');
    SELECT insert_link(url(1), '004999999', space => 's'); %s SELECT shortcode.resync('s');
    DELETE FROM s; SELECT shortcode.lease('s', 1)$$, restart, restart),
  '005000000', 'resync goes past the rows that follow ' || restart)
FROM restarts;

SELECT gives(format($$SELECT make_space(%L); %s
    SELECT issued FROM shortcode.status WHERE name = 's'$$, strategy, restart),
  '4999999', format('the status of %s after %s', strategy, restart))
FROM restarts, unnest(ARRAY['counter', 'scrambled', 'pool']) AS strategy;

SELECT fails(format($$SELECT make_space('counter'); %s
    SELECT shortcode.alter_space('s', alphabet => 'base36')$$, restart),
  '55000', 'alphabet', 'settings stay frozen after ' || restart)
FROM restarts;

SELECT gives($$SELECT shortcode.create_space('s', strategy => 'snowflake', blocked => '{}');
  SELECT insert_link(url(1), space => 's');
  CREATE TABLE ahead AS SELECT nextval('s_code_seq') + 3600000 * 1024::bigint AS value;
  SELECT setval('s_code_seq', value, false) FROM ahead; SELECT shortcode.resync('s');
  SELECT nextval('s_code_seq') >= value FROM ahead$$, 'true',
  'resync does not take back a snowflake that is ahead of the clock');

SELECT * FROM finish();
ROLLBACK;
