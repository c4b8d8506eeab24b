
---- Drawing random codes that the word lists allow

-- The index of the fragments that a space blocks. A space that is known only from its comment has
-- none stored, and a dump of release 1.1.0 holds one in another form.
CREATE FUNCTION shortcode._own_fragments(space_name text, settings jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN coalesce((SELECT fragments FROM shortcode._settings
                   WHERE name = space_name AND fragments ? ''),
                  shortcode._index_fragments(shortcode._text_array(settings -> 'blocked')));
END $$;

CREATE FUNCTION shortcode._fragments(space_name text, settings jsonb) RETURNS jsonb STABLE
RETURN CASE WHEN settings ? 'blocked' THEN shortcode._own_fragments(space_name, settings)
            ELSE shortcode._default_fragments() END;

-- Whether a spreadsheet would take a code in lower case for a number, a date or a truth value. The
-- test of its start only spares most codes the slower ones.
CREATE FUNCTION shortcode._looks_like_value(code text) RETURNS boolean IMMUTABLE
RETURN (code COLLATE "C" < 'a' OR strpos(
         'tru fal jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun',
         left(code, 3)) > 0)
   AND code COLLATE "C" ~ ('^(?:true|false|(?:[0-9](?:e|t|am?|pm?|st|nd|rd|th)?|(?:jan|feb|ma[ry]|'
                           'apr|ju[nl]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*)+)$')
   AND code COLLATE "C" ~ '[0-9]|^true$|^false$';

-- Makes codes from strings of symbols that have one length. It leaves out those that hold a blocked
-- fragment, are reserved, or would not survive a spreadsheet. "fragments" is an argument, and no
-- variable, because assigning it would copy the whole index.
CREATE FUNCTION shortcode._make_codes(settings jsonb, fragments jsonb, draws text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  picture text := settings ->> 'format';
  reserved jsonb := settings -> 'reserved';
  shortest integer := fragments -> '';
  codes text[] := '{}';
  code text;
  folded text;
BEGIN
  <<each_draw>>
  FOREACH code IN ARRAY draws LOOP
    IF picture IS NOT NULL THEN
      picture := shortcode._expand(picture, length(code));
      IF strpos(picture, '?') > 0 THEN
        code := code || shortcode._check_symbol(code, shortcode._symbols(settings ->> 'alphabet'));
      END IF;
    END IF;
    folded := shortcode._fold_case(code);
    FOR start IN 1 .. octet_length(code) - shortest + 1 LOOP
      CONTINUE WHEN NOT fragments ? substr(folded, start, shortest);
      FOR size IN shortest .. octet_length(code) - start + 1 LOOP
        EXIT WHEN NOT fragments ? substr(folded, start, size);
        CONTINUE each_draw WHEN (fragments -> substr(folded, start, size))::boolean;
      END LOOP;
    END LOOP;

    IF picture IS NOT NULL THEN
      code := shortcode._fill_in(picture, code);
      folded := shortcode._fold_case(code);
    END IF;
    -- Whoever lists the symbols, as for a PIN, wants all of their codes.
    CONTINUE WHEN reserved ? folded
           OR shortcode._looks_like_value(folded) AND octet_length(code) >= 4
              AND NOT starts_with(settings ->> 'alphabet', 'symbols:');
    codes := codes || code;
  END LOOP;
  RETURN codes;
END $$;

-- That many random codes, which need not differ. There are fewer only if the word lists rule out
-- nearly all the codes of the length.
CREATE FUNCTION shortcode._draw(settings jsonb, fragments jsonb, size integer, count integer)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(settings ->> 'alphabet');
  unused text := '';
  draws text[];
  allowed text[];
  codes text[] := '{}';
  misses integer := 0;
BEGIN
  WHILE cardinality(codes) < count AND misses < 1000 LOOP
    draws := '{}';
    -- After a miss it draws more, so that a strict word list takes few rounds.
    FOR drawn IN 1 .. count - cardinality(codes) + misses LOOP
      WHILE octet_length(unused) < size LOOP
        unused := unused || shortcode._random_symbols(symbols);
      END LOOP;
      draws := draws || left(unused, size);
      unused := substr(unused, size + 1);
    END LOOP;
    allowed := shortcode._make_codes(settings, fragments, draws);
    misses := CASE WHEN allowed = '{}' THEN cardinality(draws) + misses ELSE 0 END;
    codes := codes || allowed;
  END LOOP;
  RETURN codes[:count];
END $$;
