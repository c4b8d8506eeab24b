-- Scripts about the space "links".

CREATE FUNCTION setting(name text) RETURNS text LANGUAGE sql
  AS $$SELECT settings ->> $1 FROM shortcode.spaces WHERE name = 'links'$$;
CREATE FUNCTION define(settings jsonb) RETURNS text
  RETURN format($$SELECT shortcode.define_space('links', %L); $$, settings);
\set move 'SELECT shortcode.move_links(''mine''); '
\set as_dump 'SET LOCAL check_function_bodies = off; SET LOCAL row_security = off; '
