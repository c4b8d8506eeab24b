-- Comparing under any search_path. A restore has only pg_catalog on its path, and a dump cannot name
-- the operator's schema in USING, IS DISTINCT FROM, NULLIF, CASE or a row comparison. So pg_catalog
-- gets stand-ins for the operators, which take this domain in place of one code. The real operators
-- match more exactly, and so win wherever they are visible.

-- Dumps hold this name, so it can never change.
CREATE DOMAIN shortcode.operand AS @extschema@.shortcode;
COMMENT ON DOMAIN shortcode.operand IS 'a shortcode, as the operators in pg_catalog take it';
GRANT USAGE ON DOMAIN shortcode.operand TO PUBLIC;

DO $$
DECLARE
  home CONSTANT pg_catalog.text := '@extschema@';
  code CONSTANT pg_catalog.text := '@extschema@.shortcode';
  operand CONSTANT pg_catalog.text := 'shortcode.operand';
  string CONSTANT pg_catalog.text := 'pg_catalog.text';
  pair pg_catalog.record;
  op pg_catalog.record;
  types pg_catalog.text;
  stand_in pg_catalog.text;
BEGIN
  -- NULLIF has the type of its left operand, so that stays a code where it can. The last two pairs
  -- only complete the B-tree family, and keep out of sight as the operators for two texts do.
  FOR pair IN
    SELECT * FROM (VALUES
      (code,    operand, code,   code,   'pg_catalog.%s',  'shortcode.#%s#'),
      (operand, string,  code,   string, 'pg_catalog.%s',  'pg_catalog.%s'),
      (string,  operand, string, code,   'pg_catalog.%s',  'pg_catalog.%s'),
      (operand, code,    code,   code,   'shortcode.#%s#', 'pg_catalog.%s'),
      (operand, operand, code,   code,   'shortcode.#%s#', 'shortcode.#%s#')
    ) AS pairs (left_type, right_type, real_left, real_right, naming, commutator_naming)
  LOOP
    types := pg_catalog.format('(%s, %s)', pair.left_type, pair.right_type);

    -- Indexes and row comparisons call this with no check of rights, so nobody needs any.
    EXECUTE pg_catalog.format($sql$
      CREATE FUNCTION shortcode._cmp%1$s RETURNS integer
        AS 'MODULE_PATHNAME', 'shortcode_cmp' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
      COMMENT ON FUNCTION shortcode._cmp%1$s IS 'B-tree comparison, ignoring case';
      REVOKE ALL ON FUNCTION shortcode._cmp%1$s FROM PUBLIC;
      ALTER OPERATOR FAMILY %2$s.shortcode_ops USING btree ADD FUNCTION 1 shortcode._cmp%1$s
    $sql$, types, home);

    FOR op IN
      SELECT * FROM (VALUES
        ('<',    '_lt',        1,    '>',  '>=',   'scalarlt'),
        ('<=',   '_le',        2,    '>=', '>',    'scalarle'),
        ('=',    '_eq',        3,    '=',  '<>',   'eq'),
        ('>=',   '_ge',        4,    '<=', '<',    'scalarge'),
        ('>',    '_gt',        5,    '<',  '<=',   'scalargt'),
        ('<>',   '_ne',        NULL, '<>', '=',    'neq'),
        ('~~',   '_like',      NULL, NULL, '!~~',  'matching'),
        ('!~~',  '_not_like',  NULL, NULL, '~~',   'matching'),
        ('~~*',  '_ilike',     NULL, NULL, '!~~*', 'matching'),
        ('!~~*', '_not_ilike', NULL, NULL, '~~*',  'matching')
      ) AS operators (symbol, function, strategy, commutator, negator, estimator)
      WHERE commutator IS NOT NULL OR pair.right_type OPERATOR(pg_catalog.=) string
    LOOP
      stand_in := pg_catalog.format(pair.naming, op.symbol);

      -- The planner inlines the function, and then sees the real operator. Anybody may call it,
      -- because the right to call the real operator's function is checked all the same.
      EXECUTE pg_catalog.format($sql$
        CREATE FUNCTION shortcode.%1$s%2$s RETURNS boolean IMMUTABLE STRICT %3$s PARALLEL SAFE
          RETURN $1::%4$s OPERATOR(%5$s.%6$s) $2::%7$s;
        COMMENT ON FUNCTION shortcode.%1$s%2$s IS 'implementation of %8$s';
        GRANT EXECUTE ON FUNCTION shortcode.%1$s%2$s TO PUBLIC
      $sql$, op.function, types, CASE WHEN op.commutator IS NOT NULL THEN 'LEAKPROOF' END,
        pair.real_left, home, op.symbol, pair.real_right, stand_in);

      EXECUTE pg_catalog.format($sql$
        CREATE OPERATOR %1$s (LEFTARG = %2$s, RIGHTARG = %3$s, FUNCTION = shortcode.%4$s, %5$s
          NEGATOR = OPERATOR(%6$s), RESTRICT = pg_catalog.%7$ssel, JOIN = pg_catalog.%7$sjoinsel);
        COMMENT ON OPERATOR %1$s (%2$s, %3$s) IS 'stands in for %8$s on codes'
      $sql$, stand_in, pair.left_type, pair.right_type, op.function,
        CASE WHEN op.commutator IS NOT NULL THEN pg_catalog.format(
          'COMMUTATOR = OPERATOR(%s),', pg_catalog.format(pair.commutator_naming, op.commutator)) END,
        pg_catalog.format(pair.naming, op.negator), op.estimator, op.symbol);

      -- Row comparisons and IN lists are not inlined, so they find the index through its family.
      IF op.strategy IS NOT NULL THEN
        EXECUTE pg_catalog.format(
          'ALTER OPERATOR FAMILY %s.shortcode_ops USING btree ADD OPERATOR %s %s %s',
          home, op.strategy, stand_in, types);
      END IF;
    END LOOP;
  END LOOP;
END
$$;

-- pg_upgrade makes an extension's objects one by one among the user's, and operators after types and
-- functions. It cannot know that a user's domain or function needs a stand-in. But it starts with
-- transforms and what they depend on, so these two objects, which nothing uses, bring the stand-ins
-- forward. The row comparison depends on the whole B-tree family, which lacks only <>.
CREATE DOMAIN shortcode._stand_ins AS shortcode.operand CHECK (
  (VALUE::@extschema@.shortcode, 0) OPERATOR(pg_catalog.<) (VALUE, 0)
  OR VALUE::@extschema@.shortcode OPERATOR(pg_catalog.<>) VALUE
  OR VALUE OPERATOR(pg_catalog.<>) VALUE::pg_catalog.text
  OR VALUE::pg_catalog.text OPERATOR(pg_catalog.<>) VALUE
);
COMMENT ON DOMAIN shortcode._stand_ins IS 'depends on the operators in pg_catalog';
CREATE TRANSFORM FOR shortcode._stand_ins[] LANGUAGE internal (
  FROM SQL WITH FUNCTION shortcode._like_support(internal)
);
COMMENT ON TRANSFORM FOR shortcode._stand_ins[] LANGUAGE internal
  IS 'has pg_upgrade make the operators in pg_catalog first';
