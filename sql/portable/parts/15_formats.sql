
---- Formats, such as SUMMER-####-###?
--
-- In a format, # stands for one symbol, * for as many more as the length needs, and ? for the
-- check symbol. A space with no format behaves as if it had the format "*".

-- How many characters a code has besides the symbols that its length counts.
CREATE FUNCTION shortcode._extra_size(picture text) RETURNS integer
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN length(translate(picture, '#*', ''));
END $$;

-- The format with its * written out as # marks, for codes of that many symbols.
CREATE FUNCTION shortcode._expand(picture text, size integer) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN replace(picture, '*',
                 repeat('#', size - length(picture) + length(replace(picture, '#', ''))));
END $$;

-- A regular expression for the codes that have this format. It does not test the check symbol.
CREATE FUNCTION shortcode._shape(picture text, symbols text) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN '^' || replace(replace(replace(picture, '*', '#*'), '?', '#'),
                      '#', '[' || replace(symbols, '-', '\-') || ']') || '$';

-- Catches every wrong symbol, and every swap of two neighbours. examples/check_symbol.py explains the two
-- kinds of arithmetic. Printed codes depend on them, so they must never change.
CREATE FUNCTION shortcode._check_symbol(drawn text, symbols text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  size integer := length(symbols);
  value integer;
  -- For a size that is twice an odd number:
  half integer := size / 2;
  direction integer := 1;
  total integer := 0;
  -- For any other, which is a power of two times an odd number:
  power integer := size & -size;
  odd integer := size / power;
  polynomial integer := CASE power WHEN 4 THEN 7 WHEN 8 THEN 11 WHEN 16 THEN 19
                                   WHEN 32 THEN 37 WHEN 64 THEN 67 ELSE 0 END;
  low integer := 0;
  high integer := 0;
BEGIN
  IF power = 2 THEN
    FOR place IN 1 .. length(drawn) LOOP
      value := strpos(symbols, substr(drawn, place, 1)) - 1;
      IF value >= half THEN
        total := total + direction * value;
        direction := -direction;
      ELSIF (length(drawn) - place) % 2 = 0 THEN
        total := total + direction * (half - 1 - value);
      ELSE
        total := total + direction * value;
      END IF;
    END LOOP;
    value := (-direction * total % half + half) % half + CASE direction WHEN 1 THEN 0 ELSE half END;
  ELSE
    FOR place IN 1 .. length(drawn) LOOP
      value := strpos(symbols, substr(drawn, place, 1)) - 1;
      low := (low # (value % power)) * 2;
      IF low >= power THEN
        low := low # polynomial;
      END IF;
      high := 2 * (high + value / power) % odd;
    END LOOP;
    value := (odd - high) % odd * power + low;
  END IF;
  RETURN substr(symbols, value + 1, 1);
END $$;

-- Puts the symbols, which end in their check symbol if the format has one, in the marks' places.
CREATE FUNCTION shortcode._fill_in(expanded_picture text, drawn text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN format(replace(replace(expanded_picture, '?', '#'), '#', '%s'),
                VARIADIC string_to_array(drawn, NULL));
END $$;

-- The characters that people take for this one.
CREATE FUNCTION shortcode._twins(typed text) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN CASE shortcode._fold_case(typed)
  WHEN '0' THEN 'oO' WHEN 'o' THEN '0'
  WHEN '1' THEN 'iIlL' WHEN 'i' THEN '1lL' WHEN 'l' THEN '1iI'
  ELSE '' END;

-- The text in ASCII, without the white space, dashes and invisible marks that only space it out.
CREATE FUNCTION shortcode._squeeze(typed text, symbols text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  gaps CONSTANT text := translate('-_', symbols, '') || shortcode._white_space()
    || U&'\00AD\058A\05BE\1400\1806\200C\200D\200E\200F\2010\2011\2012\2013\2014\2015\2043\202A'
    || U&'\202B\202C\2060\2066\2067\2068\2069\2212\2E17\2E1A\2E3A\2E3B\2E40\301C\3030\30A0\30FC'
    || U&'\FE31\FE32\FE58\FE63\FF0D';
  squeezed text := translate(typed, gaps, '');
BEGIN
  IF octet_length(squeezed) = length(squeezed) THEN
    RETURN squeezed;
  END IF;
  -- Full-width digits and letters, and the two kinds of Arabic-Indic digits.
  RETURN (
    SELECT translate(squeezed, string_agg(chr(ascii(first_wide) + step), ''),
                               string_agg(chr(ascii(first_plain) + step), ''))
    FROM (VALUES (U&'\FF10', '0', 10), (U&'\FF21', 'A', 26), (U&'\FF41', 'a', 26),
                 (U&'\0660', '0', 10), (U&'\06F0', '0', 10))
           AS runs (first_wide, first_plain, size),
         generate_series(0, size - 1) AS step);
END $$;

-- The symbol that a typed character means: itself, its other case, or its one look-alike.
CREATE FUNCTION shortcode._read_symbol(typed text, symbols text, heeds_case boolean) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  known text := CASE WHEN heeds_case THEN symbols ELSE shortcode._fold_case(symbols) END;
  place integer := strpos(known,
                          CASE WHEN heeds_case THEN typed ELSE shortcode._fold_case(typed) END);
  others text;
  twins text;
BEGIN
  IF place > 0 THEN
    RETURN substr(symbols, place, 1);
  END IF;
  others := translate(symbols, shortcode._twins(typed), '');
  twins := translate(symbols, others, '');
  RETURN CASE WHEN length(twins) = 1 THEN twins END;
END $$;

-- The code as the format would write it, or NULL if the text does not fit.
CREATE FUNCTION shortcode._parse(typed text, picture text, symbols text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  heeds_case boolean := shortcode._has_both_cases(symbols);
  squeezed text;
  expected text := translate(picture, '-_', '');  -- what each character of that must be
  mark text;
  given text;
  drawn text := '';
  size integer;
BEGIN
  typed := shortcode._trim(typed);
  IF octet_length(typed) > 2048 THEN
    RETURN NULL;
  END IF;
  squeezed := shortcode._squeeze(typed, symbols);

  IF strpos(picture, '*') > 0 THEN
    size := length(squeezed) - shortcode._extra_size(expected);
    picture := shortcode._expand(picture, size);
    expected := translate(picture, '-_', '');
  ELSIF length(squeezed) <> length(expected) THEN
    -- People leave out the fixed text at the start.
    expected := substring(expected FROM '#.*');
  END IF;
  IF size < 1 OR length(picture) > 255 OR length(squeezed) <> length(expected) THEN
    RETURN NULL;
  END IF;

  FOR place IN 1 .. length(expected) LOOP
    mark := substr(expected, place, 1);
    given := substr(squeezed, place, 1);
    IF mark IN ('#', '?') THEN
      drawn := drawn || shortcode._read_symbol(given, symbols, heeds_case);
    ELSIF shortcode._fold_case(given) <> shortcode._fold_case(mark)
          AND strpos(shortcode._twins(given), mark) = 0 THEN
      RETURN NULL;
    END IF;
  END LOOP;
  IF drawn IS NULL OR strpos(picture, '?') > 0
                      AND right(drawn, 1) <> shortcode._check_symbol(left(drawn, -1), symbols) THEN
    RETURN NULL;
  END IF;
  RETURN shortcode._fill_in(picture, drawn);
END $$;
