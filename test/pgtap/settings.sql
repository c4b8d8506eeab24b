-- Defaults, changes and refusals of settings.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(153);

CREATE FUNCTION settings_of(space text) RETURNS jsonb
  RETURN (SELECT to_jsonb(s) - 'name' - 'target' - 'settings'
          FROM shortcode.spaces AS s WHERE name = space);
SELECT shortcode.create_space('s'),
  shortcode.create_space('nulls', min_length => NULL, key => NULL);
SELECT is(settings_of(space), '{"code_column": "code", "url_column": "url", "strategy": "random",
    "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01,
    "max_attempts": 12, "schemes": ["http", "https"], "reuse": false, "node": 0, "nodes": 1,
    "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00"}'::jsonb ||
  jsonb_build_object('reserved', shortcode.default_reserved(), 'blocked',
    shortcode.default_blocked()),
  space || ' has the defaults, and shows no key')
FROM unnest(ARRAY['links', 's', 'nulls']) AS space;

SELECT gives(format('SELECT shortcode.%s, %s => %L); SELECT settings_of(%L)', call, setting, given,
  space),
  (settings_of('s') || jsonb_build_object(setting, shown::jsonb))::text,
  format('%s) sets %s and nothing else', call, setting))
FROM (VALUES
  ('strategy', 'pool', '"pool"'), ('alphabet', 'symbols:_-', '"symbols:_-"'),
    ('min_length', '1', '1'),
  ('max_length', '255', '255'), ('max_fill', '1', '1'), ('max_attempts', '1', '1'),
  ('reserved', '{}', '[]'), ('blocked', '{x}', '["x"]'), ('schemes', '{tel}', '["tel"]'),
  ('reuse', 'true', 'true'), ('nodes', '2147483647', '2147483647'), ('block_size', '1', '1'),
  ('epoch', '2020-01-01', '"2020-01-01T00:00:00+00:00"')
) AS cases (setting, given, shown),
  (VALUES ($$alter_space('s'$$, 's'), ($$create_space('t'$$, 't')) AS calls (call, space);
SELECT gives($$SELECT shortcode.alter_space('s', min_length => 9),
  shortcode.alter_space('s', max_fill => 0.5);
  SELECT length(insert_link(url(1), space => 's'))$$, '9', 'a later change keeps an earlier one');
SELECT is(length(insert_link(url(1), space => 's')), 6, 'a change that rolls back is gone');

SELECT fails(format('SELECT shortcode.%s, %s)', call, settings), '22023', named) FROM (VALUES
  ($$strategy => 'uuid'$$, 'strategy'), ($$strategy => ''$$, 'strategy'),
  ($$alphabet => 'base64'$$, 'alphabet'), ($$alphabet => 'abc'$$, 'alphabet'),
  ($$alphabet => 'symbols:'$$, 'alphabet'), ($$alphabet => 'symbols:a'$$, 'alphabet'),
  ($$alphabet => 'symbols:aba'$$, 'alphabet'), ($$alphabet => 'symbols:aé'$$, 'alphabet'),
  ('min_length => 0', 'min_length'), ('min_length => 33', 'min_length'),
  ('max_length => 5', 'max_length'), ('max_length => 256', 'max_length'),
  ('max_fill => 0', 'max_fill'), ('max_fill => 1.01', 'max_fill'),
    ($$max_fill => 'NaN'$$, 'max_fill'),
  ('max_attempts => 0', 'max_attempts'),
  ($$reserved => '{a,NULL}'$$, 'reserved'), ($$blocked => '{""}'$$, 'blocked'),
  ($$schemes => '{}'$$, 'schemes'), ($$schemes => '{"http https"}'$$, 'schemes'),
  ('node => -1', 'node'), ('node => 1', 'node'), ('nodes => 0', 'nodes'),
  ('block_size => 0', 'block_size'), ($$epoch => 'infinity'$$, 'epoch'), ($$key => '\x00'$$, 'key'),
  ($$strategy => 'hash', reuse => false$$, 'reuse')
) AS cases (settings, named), unnest(ARRAY[$$alter_space('s'$$, $$create_space('t'$$]) AS call;
SELECT fails($$SELECT shortcode.alter_space('s', alphabet => 'base62')$$, '22023', 'COLLATE "C"');
SELECT fails($$SELECT shortcode.create_space('t', 'nulls', alphabet => 'symbols:aA')$$, '22023',
  'both cases');

CREATE FUNCTION altering(strategy text, is_used boolean, change text) RETURNS text RETURN format($$
  SELECT shortcode.create_space('t', strategy => %L, nodes => 2, key => nist_key(),
    epoch => '2020-01-01');
  SELECT make_links('t', %s); SELECT shortcode.alter_space('t', %s);
  SELECT resolve_link(insert_link(url(9), space => 't'), 't')$$, strategy, is_used::int, change);

SELECT collect_tap(
  fails(altering(strategy, true, change), '55000', split_part(change, ' ', 1),
    format('%s in use refuses %s', strategy, change)),
  gives(altering(strategy, false, change), url(9), format('unused %s takes %s', strategy, change)))
FROM (VALUES
  ('{random,hash,pool,scrambled,snowflake}'::text[], $$strategy => 'counter'$$),
  ('{random,counter}', $$strategy => 'scrambled'$$),
  ('{random}', $$strategy => 'snowflake'$$),
  ('{counter,scrambled,snowflake}', $$strategy => 'random'$$),
  ('{counter,scrambled,snowflake}', $$alphabet => 'base36'$$),
  ('{counter,scrambled,snowflake}', 'min_length => 14'),
  ('{counter,scrambled,snowflake}', 'node => 1'),
  ('{counter,scrambled}', 'nodes => 3'),
  ('{counter,scrambled}', 'block_size => 5'),
  ('{scrambled}', 'max_fill => 0.5'),
  ('{scrambled}', $$key => sha256('')$$),
  ('{snowflake}', $$epoch => '2021-01-01'$$)
) AS cases (strategies, change), unnest(strategies) AS strategy;

SELECT gives(altering(strategy, true, change), url(9),
  format('%s in use takes %s', strategy, change))
FROM (VALUES
  ('{random,pool}'::text[], $$strategy => 'hash'$$),
  ('{random,hash}', $$strategy => 'pool'$$),
  ('{hash,pool}', $$strategy => 'random', alphabet => 'base36'$$),
  ('{counter,scrambled,snowflake}', $$max_length => 40, blocked => '{xyz}', reuse => true$$),
  ('{counter,scrambled,snowflake}', $$alphabet => 'unambiguous', nodes => 2, key => nist_key()$$)
) AS cases (strategies, change), unnest(strategies) AS strategy;

SELECT * FROM finish();
ROLLBACK;
