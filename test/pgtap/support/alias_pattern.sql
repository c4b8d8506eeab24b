-- A table t, and aliases with how each must fare against a pattern.

CREATE FUNCTION pattern(pattern text) RETURNS jsonb
  RETURN jsonb_build_object('alias_pattern', pattern);

-- How an alias fares: "ok" if it is stored as typed and found, or else the SQLSTATE. Both ways to
-- store it must agree.
CREATE FUNCTION verdict(alias text) RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(DISTINCT coalesce(substring(result FROM '^ERROR (.....)'), result), ' or ')
  FROM unnest(ARRAY[
    format($q$SELECT insert_link(url(1), %L, space => 't')$q$, alias),
    format($q$SELECT shortcode.insert_row('t', %L)$q$,
      jsonb_build_object('code', alias, 'url', url(1)))
  ]) AS script, outcome(script || format($q$; SELECT 'ok' FROM t
      WHERE code = %L AND resolve_link(code, 't') = url
        AND shortcode.find_code(code, 't') = code$q$,
      alias)) AS stored,
  coalesce(stored, 'not found') AS result
$$;

CREATE TABLE t (code text PRIMARY KEY, url text, reusable boolean);
CREATE UNIQUE INDEX ON t (lower(code COLLATE "C"));

CREATE VIEW cases (pattern, alias, expected) AS VALUES
  ('[a-z]+(/[a-z]+)*', 'docs/intro', 'ok'), ('[a-z]+(/[a-z]+)*', 'docs/', '22P02'),
  ('v\d+\.\d+', 'v1.2', 'ok'), ('v\d+\.\d+', 'v1x2', '22P02'),
  ('[a-zé]+', 'café', 'ok'), ('.{4}', 'café', 'ok'), ('.+', '日本語/😀', 'ok'),
  ('.+', $$it's"%\$1$$, 'ok'), ('.+', 'end.', 'ok'),
  -- The whole alias must match, however the pattern is written.
  ('v1', 'v1.2', '22P02'), ('v1', '.v1', '22P02'), ('^v1$', 'v1', 'ok'),
  ('a|a\.b', 'a.b', 'ok'), ('a|b', 'a.b', '22P02'), ('a.*?', 'a.b', 'ok'),
  ('(?i)v\.[a-z]', 'V.X', 'ok'), ('v\.[a-z]', 'V.X', '22P02'),
  ('(?x) a \. b # a remark', 'a.b', 'ok'), ('(.)\.\1', 'a.a', 'ok'),
  -- It stands in place of the usual characters, but a code of the space's own always passes.
  ('v\d', 'my_link', '22P02'), ('v\d', 'k7mq2x', 'ok'), ('v\d', 'k7mq2xk7mq2x', 'ok'),
  ('v\d', 'k7mq20', '22P02'), ('v\d', 'k7mq2', '22P02'),
  ('.*', '', '22P02'), ('.*', 'a b', '22P02'), ('.*', ' a', '22P02'), ('.*', E'a\n', '22P02'),
  ('.*', E'a\tb', '22P02'), ('.*', E'a\x01b', '22P02'), ('.*', E'a\x7Fb', '22P02'),
  ('.*', U&'a\0085b', '22P02'), ('.*', U&'a\009Fb', '22P02'), ('.*', U&'a\00A0b', '22P02'),
  ('.*', U&'a\2003b', '22P02'), ('.*', U&'a\2028b', '22P02'), ('.*', U&'a\3000b', '22P02'),
  ('.*', 'Admin', '42939'),
  ('.*', repeat('.', 255), 'ok'), ('.*', repeat('.', 256), '22001'),
  ('.*', repeat('é', 128), '22001');
