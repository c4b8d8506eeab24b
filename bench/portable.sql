-- Tables for the portable file, and twins of them with plain PL/pgSQL that checks nothing.
CREATE EXTENSION pgcrypto;

CREATE TABLE own (code text PRIMARY KEY, url text NOT NULL, expires_at timestamptz);
CREATE TABLE own_twin (LIKE own INCLUDING ALL);
CREATE TABLE guarded (LIKE own INCLUDING ALL);
CREATE TABLE guarded_twin (LIKE own INCLUDING ALL);
CREATE TABLE links_twin (LIKE shortcode.links INCLUDING ALL);
SELECT shortcode.define_space('own', '{"target": "own"}');
SELECT shortcode.define_space('guarded', '{"target": "guarded"}');

CREATE TABLE scoped (code text, url text NOT NULL, expires_at timestamptz, site int DEFAULT 1,
                     PRIMARY KEY (site, code));
CREATE TABLE scoped_twin (LIKE scoped INCLUDING ALL);
SELECT shortcode.define_space('scoped', '{"target": "scoped", "scope_column": "site"}');

CREATE FUNCTION draw() RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  bytes bytea := gen_random_bytes(6);
  code text := '';
BEGIN
  FOR i IN 0 .. 5 LOOP
    code := code || substr('abcdefghijkmnpqrstuvwxyz23456789', get_byte(bytes, i) % 32 + 1, 1);
  END LOOP;
  RETURN code;
END $$;

CREATE FUNCTION draw_free_code() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  LOOP
    NEW.code := draw();
    EXIT WHEN NOT EXISTS (SELECT FROM guarded_twin WHERE code = NEW.code);
  END LOOP;
  RETURN NEW;
END $$;
CREATE TRIGGER draw_free_code BEFORE INSERT ON guarded_twin
  FOR EACH ROW EXECUTE FUNCTION draw_free_code();

-- Makes own_insert and own_resolve, and the same for the other twins.
DO $make$
DECLARE
  space text;
  matches text;
BEGIN
  FOR space, matches IN
    VALUES ('own', 'code = typed'), ('scoped', 'site = 1 AND code = typed'),
           ('links', 'lower(code) = lower(typed COLLATE "C")')
  LOOP
    EXECUTE format($functions$
      CREATE FUNCTION %1$s_insert(target text) RETURNS text LANGUAGE plpgsql AS $$
      DECLARE
        stored text;
      BEGIN
        WHILE stored IS NULL LOOP
          INSERT INTO %1$s_twin (code, url) VALUES (draw(), target)
          ON CONFLICT DO NOTHING RETURNING code INTO stored;
        END LOOP;
        RETURN stored;
      END $$;

      CREATE FUNCTION %1$s_resolve(typed text) RETURNS text LANGUAGE plpgsql STABLE AS $$
      BEGIN
        RETURN (SELECT url FROM %1$s_twin
                WHERE %2$s AND (expires_at IS NULL OR expires_at > now()));
      END $$
    $functions$, space, matches);
  END LOOP;
END $make$;
