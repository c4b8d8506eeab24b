-- Calls that make codes in a space "pins" of three digits.

-- Stores every code of three digits but these.
CREATE FUNCTION leave_free(VARIADIC free text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO pins (code, url)
  SELECT code, url(0) FROM all_codes('0123456789', 3) AS code WHERE code <> ALL (free);
END $$;

-- Each gives %1$s codes, and keeps them from being given again.
CREATE TABLE calls (name text, query text, needs_pool boolean);
INSERT INTO calls VALUES
  ('insert_link', $$SELECT unnest(make_links('pins', %s))$$, false),
  ('insert_links', $$SELECT code FROM insert_links(urls(%s), space => 'pins')$$, false),
  ('insert_row', $$SELECT shortcode.insert_row('pins', jsonb_build_object('url', url(n)))
                   FROM generate_series(1, %s) AS n$$, false),
  ('next_code', $$INSERT INTO pins (code, url) SELECT shortcode.next_code('pins'), url(n)
                  FROM generate_series(1, %s) AS n RETURNING code::text$$, false);

CREATE FUNCTION codes_from(query text, count int) RETURNS text RETURN format(
  $$WITH got (code) AS (%s) SELECT string_agg(code, ' ' ORDER BY code COLLATE "C") FROM got$$,
  format(query, count));
