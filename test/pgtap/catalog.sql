-- What the extension puts in the catalogs.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(14);

CREATE VIEW members AS
SELECT classid, objid, (pg_identify_object(classid, objid, 0)).* FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'shortcode');
CREATE VIEW functions AS
SELECT p.* FROM pg_proc AS p JOIN members ON classid = 'pg_proc'::regclass AND objid = p.oid;

SELECT is_empty($$SELECT identity FROM members
  WHERE obj_description(objid, classid::regclass::name) IS NULL
    AND NOT (type = 'type' AND objid IN (SELECT oid FROM pg_type
      WHERE typelem <> 0 OR typrelid <> 0))$$,
  'every object has a comment');

SELECT set_eq($$
  SELECT format('%s(%s) %s: %s', replace(pronamespace::regnamespace || '.', 'public.', '') ||
    proname,
    regexp_replace(pg_get_function_arguments(oid), ' DEFAULT NULL::[^,]*|::text|::name|::jsonb', '',
      'g'),
    pg_get_function_result(oid),
      concat(provolatile, proparallel, CASE WHEN proisstrict THEN ' strict' END))
    COLLATE "default"
  FROM functions WHERE proname NOT LIKE '\_%'$$,
  ARRAY(SELECT regexp_replace(replace(replace(signature, '<settings>',
    'strategy text, alphabet text, min_length integer, max_length integer,
     max_fill double precision,
     max_attempts integer, reserved text[], blocked text[], schemes text[], reuse boolean,
       node integer,
     nodes integer, block_size bigint, epoch timestamptz, key bytea'),
    'timestamptz', 'timestamp with time zone'), '\s+', ' ', 'g')
  -- The two letters are volatility and parallel safety, as in pg_proc.
  FROM unnest(ARRAY[
    $$insert_link(url text, alias text, expires_at timestamptz,
      space text DEFAULT 'links') text: vu$$,
    $$insert_links(urls text[], expires_at timestamptz, space text DEFAULT 'links')
      TABLE(ord bigint, url text, code text): vu$$,
    $$resolve_link(code text, space text DEFAULT 'links') text: sr strict$$,
    $$resolve_link(code shortcode, space text DEFAULT 'links') text: sr strict$$,
    $$resolve_link(code text, space text, scope text) text: su$$,
    $$resolve_link(code shortcode, space text, scope text) text: su$$,
    $$shortcode.find_code(typed text, space text DEFAULT 'links', scope text) text: su$$,
    $$shortcode.lookup(typed text, space text DEFAULT 'links', scope text, OUT status text,
      OUT code text, OUT url text) record: su$$,
    $$shortcode.backfill(IN space text, IN batch_size integer DEFAULT 10000) : vu$$,
    $$shortcode.parse_code(typed text, space text) text: sr strict$$,
    $$shortcode.url_problem(url text, space text DEFAULT 'links', OUT error_code text,
      OUT message text) record: su$$,
    $$shortcode.alias_problem(alias text, space text DEFAULT 'links', scope text,
      OUT error_code text, OUT message text) record: su$$,
    $$length(shortcode) integer: is strict$$,
    $$lower(shortcode) text: is strict$$,
    $$upper(shortcode) text: is strict$$,
    $$min(shortcode) shortcode: is$$,
    $$max(shortcode) shortcode: is$$,
    $$shortcode.is_valid(text) boolean: is strict$$,
    $$shortcode.create_space(name text, target regclass, code_column name DEFAULT 'code',
      url_column name DEFAULT 'url', <settings>) void: vu$$,
    $$shortcode.alter_space(name text, <settings>, url_column name) void: vu$$,
    $$shortcode.define_space(name text, settings jsonb DEFAULT '{}') void: vu$$,
    $$shortcode.drop_space(name text) void: vu$$,
    $$shortcode.move_links(target text) void: vu$$,
    $$shortcode.insert_row(space text, fields jsonb DEFAULT '{}') text: vu$$,
    $$shortcode.insert_rows(space text, rows jsonb, on_error text DEFAULT 'stop')
      TABLE(ord bigint, code text, status text, error_code text, message text): vu$$,
    $$shortcode.insert_codes(space text, count integer, fields jsonb DEFAULT '{}') SETOF text: vu$$,
    $$shortcode.import_links(csv text, space text DEFAULT 'links', columns jsonb, date_format text,
      dry_run boolean DEFAULT false)
      TABLE(line bigint, code text, url text, status text, error_code text, message text): vu$$,
    $$shortcode.next_code(space text) text: vu$$,
    $$shortcode.resync(space text) void: vu$$,
    $$shortcode.default_reserved() text[]: ss strict$$,
    $$shortcode.default_blocked() text[]: ss strict$$,
    $$shortcode.lease(space text, count integer) SETOF text: vu$$,
    $$shortcode.refill(space text, count integer) bigint: vu$$,
    $$shortcode.generate(length integer DEFAULT 6,
      alphabet text DEFAULT 'unambiguous') text: vs strict$$,
    $$shortcode.encode(n bigint, alphabet text DEFAULT 'base62') text: is strict$$,
    $$shortcode.decode(code text, alphabet text DEFAULT 'base62') bigint: is strict$$,
    $$shortcode.scramble(n bigint, key bytea, length integer, alphabet text DEFAULT 'unambiguous')
      text: is strict$$,
    $$shortcode.unscramble(code text, key bytea,
      alphabet text DEFAULT 'unambiguous') bigint: is strict$$,
    $$shortcode.snowflake_parts(code text, space text, OUT created_at timestamptz, OUT node integer,
      OUT sequence integer) record: ss strict$$,
    $$shortcode.canonical_url(url text) text: is strict$$,
    $$shortcode.url_digest(url text) bytea: is strict$$,
    $$shortcode.capacity(links numeric, length integer DEFAULT 6,
      alphabet text DEFAULT 'unambiguous',
      OUT codes numeric, OUT next_collision double precision, OUT any_collision double precision,
      OUT expected_collisions double precision, OUT even_odds_at numeric) record: is strict$$,
    $$shortcode.length_for(links numeric, max_fill double precision DEFAULT 0.01,
      alphabet text DEFAULT 'unambiguous') integer: is strict$$
  ]) AS signature),
  'the public functions, their arguments and their labels');

SELECT set_eq($$SELECT format('%s %s', type, identity) COLLATE "default" FROM members
  WHERE type NOT IN ('function', 'procedure', 'aggregate', 'operator')
    AND identity !~ 'shortcode\._'
    AND NOT (type = 'type' AND objid IN (SELECT oid FROM pg_type
      WHERE typelem <> 0 OR typrelid <> 0))$$,
  ARRAY['schema shortcode', 'type public.shortcode', 'type shortcode.operand',
        'table shortcode.links',
        'sequence shortcode.links_code_seq', 'view shortcode.spaces', 'view shortcode.status',
        'view shortcode.problems', 'view shortcode.history', 'event trigger shortcode_after_drop',
        'event trigger shortcode_after_change', 'event trigger shortcode_before_drop_extension',
        'cast (pg_catalog.text AS public.shortcode)',
          'cast (character varying AS public.shortcode)',
        'cast (public.shortcode AS pg_catalog.text)',
        'operator class public.shortcode_ops USING btree',
          'operator family public.shortcode_ops USING btree',
        'operator class public.shortcode_ops USING hash',
          'operator family public.shortcode_ops USING hash'],
  'the other public objects');
SELECT set_eq($$SELECT objid::regoperator::text FROM members
  WHERE type = 'operator' AND identity !~ '^shortcode\.#.*#\('$$,
  ARRAY(SELECT name || operands FROM unnest('{<,<=,=,<>,>=,>}'::text[]) AS name,
          unnest(ARRAY['(shortcode,shortcode)', '(shortcode,text)', '(text,shortcode)',
                       '(shortcode,shortcode.operand)', '(shortcode.operand,text)',
                       '(text,shortcode.operand)']) AS operands
        UNION ALL SELECT name || operands FROM unnest('{~~,!~~,~~*,!~~*}'::text[]) AS name,
          unnest(ARRAY['(shortcode,text)', '(shortcode.operand,text)']) AS operands),
  'the public operators');
SELECT is_empty($$SELECT proname FROM functions
  WHERE proname LIKE '\_%' AND pronamespace <> 'shortcode'::regnamespace$$,
    'internals keep to their schema');

SELECT set_eq('SELECT proname::text COLLATE "default" FROM functions WHERE proleakproof',
  ARRAY['_cmp', '_lt', '_le', '_eq', '_ne', '_ge', '_gt', '_hash', '_hash_extended', '_smaller',
    '_larger',
        'url_digest'], 'only what cannot raise is leakproof');
SELECT is_empty($$SELECT oid::regprocedure FROM functions
  WHERE proname IN (SELECT proname FROM functions WHERE proleakproof) AND NOT proleakproof$$,
  'and in each of its forms');
SELECT set_eq($$SELECT proname::text COLLATE "default" FROM functions
  WHERE proname LIKE '\_%' AND NOT (provolatile = 'i' AND proparallel = 's' AND proisstrict)$$,
  ARRAY['_spaces', '_settings_of', '_space_names', '_status', '_status_of', '_settings_changed',
        '_replace_row', '_make_room', '_guard', '_keep_history', '_not_like_selectivity',
        '_space_problems', '_database_problems', '_unrestorable', '_counter_in', '_counter_out',
        '_after_drop', '_drop_stray_triggers', '_after_change', '_note_partitions', '_free_code',
        '_history_of', '_before_drop_extension'],
    'the type''s functions are immutable, strict and parallel safe');
SELECT is_empty('SELECT proname FROM functions WHERE prosecdef', 'nothing is SECURITY DEFINER');
SELECT is_empty($$SELECT oid::regoperator FROM pg_operator
  WHERE oprcode = 0$$, 'no operator is left a shell');
SELECT set_eq($$SELECT castcontext::text FROM pg_cast
  WHERE 'shortcode'::regtype IN (castsource, casttarget)$$,
  ARRAY['a'], 'no cast is implicit');
SELECT is(extrelocatable, false, 'it is not relocatable') FROM pg_extension
WHERE extname = 'shortcode';
SELECT columns_are('shortcode', 'links',
  ARRAY['code', 'url', 'created_at', 'expires_at', 'reusable']);
SELECT is_empty($$SELECT relname FROM pg_class WHERE relnamespace = 'shortcode'::regnamespace
  AND relkind IN ('r', 'S') AND (relowner <> 'pg_database_owner'::regrole
                                 OR has_table_privilege('public', oid,
                                   'SELECT, INSERT, UPDATE, DELETE'))$$,
  'its tables belong to the database''s owner alone');

SELECT * FROM finish();
ROLLBACK;
