--
-- PostgreSQL database dump
--


-- Dumped from database version 15.20 (Debian 15.20-0+deb12u1)
-- Dumped by pg_dump version 15.20 (Debian 15.20-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: shortcode; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS shortcode WITH SCHEMA public;


--
-- Name: EXTENSION shortcode; Type: COMMENT; Schema: -; Owner: 
--

COMMENT ON EXTENSION shortcode IS 'short, unique codes for links, invites, coupons and public ids';


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: expected; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.expected (
    n integer NOT NULL,
    asker name DEFAULT 'app'::name,
    question text,
    is_refused boolean DEFAULT false,
    answer text
);


ALTER TABLE public.expected OWNER TO keeper;

--
-- Name: ask(public.expected); Type: FUNCTION; Schema: public; Owner: postgres
--

CREATE FUNCTION public.ask(entry public.expected, OUT answer text) RETURNS text
    LANGUAGE plpgsql
    AS $$
BEGIN
  PERFORM set_config('role', entry.asker, true);
  EXECUTE format('WITH q AS (%s) SELECT string_agg(q::text, '' '') FROM q', entry.question)
  INTO answer;
  PERFORM set_config('role', 'none', true);
  ASSERT NOT entry.is_refused, entry.question || ' was not refused';
EXCEPTION WHEN OTHERS THEN
  IF NOT entry.is_refused THEN RAISE; END IF;
  answer := SQLSTATE;
END $$;


ALTER FUNCTION public.ask(entry public.expected, OUT answer text) OWNER TO postgres;

--
-- Name: bill(text); Type: FUNCTION; Schema: public; Owner: keeper
--

CREATE FUNCTION public.bill(long_url text) RETURNS text[]
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT ARRAY[( SELECT insert_rows.code
            FROM shortcode.insert_rows('invoices'::text, jsonb_build_array(jsonb_build_object('url', bill.long_url))) insert_rows(ord, code, status, error_code, message)), ( SELECT shortcode.insert_codes('invoices'::text, 1, jsonb_build_object('url', long_url)) AS insert_codes), ( SELECT import_links.code
            FROM shortcode.import_links(('url
'::text || bill.long_url), 'invoices'::text) import_links(line, code, url, status, error_code, message))] AS "array";
END;


ALTER FUNCTION public.bill(long_url text) OWNER TO keeper;

--
-- Name: close_campaign(text); Type: PROCEDURE; Schema: public; Owner: keeper
--

CREATE PROCEDURE public.close_campaign(IN name text)
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT shortcode.drop_space(name) AS drop_space;
END;


ALTER PROCEDURE public.close_campaign(IN name text) OWNER TO keeper;

--
-- Name: expect_links(text[], text); Type: PROCEDURE; Schema: public; Owner: postgres
--

CREATE PROCEDURE public.expect_links(IN spaces text[], IN shown text)
    LANGUAGE sql
    BEGIN ATOMIC
 INSERT INTO public.expected (question)  SELECT format(question.question, space.space, expect_links.shown) AS format
            FROM unnest(expect_links.spaces) space(space),
             unnest(ARRAY['SELECT code, resolve_link(code, space) FROM printed WHERE space = %L ORDER BY code'::text, 'SELECT %2$s, resolve_link(code, %1$L) FROM insert_link(''https://a.example/'', space => %1$L) code'::text, 'SELECT %2$s, resolve_link(code, %1$L) FROM insert_links(urls(''new'', 3), space => %1$L)'::text]) question(question);
END;


ALTER PROCEDURE public.expect_links(IN spaces text[], IN shown text) OWNER TO postgres;

--
-- Name: migrate(text, jsonb); Type: PROCEDURE; Schema: public; Owner: keeper
--

CREATE PROCEDURE public.migrate(IN name text, IN settings jsonb)
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT shortcode.define_space(name, settings) AS define_space;
END;


ALTER PROCEDURE public.migrate(IN name text, IN settings jsonb) OWNER TO keeper;

--
-- Name: node_of(text); Type: FUNCTION; Schema: public; Owner: keeper
--

CREATE FUNCTION public.node_of(code text) RETURNS integer
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT snowflake_parts.node
    FROM shortcode.snowflake_parts(node_of.code, 'snowflake'::text) snowflake_parts(created_at, node, sequence);
END;


ALTER FUNCTION public.node_of(code text) OWNER TO keeper;

--
-- Name: open_campaign(text); Type: FUNCTION; Schema: public; Owner: keeper
--

CREATE FUNCTION public.open_campaign(name text) RETURNS bigint
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT shortcode.create_space(name, strategy => 'pool'::text) AS create_space;
 SELECT shortcode.alter_space(name, min_length => 9, reserved => shortcode.default_reserved()) AS alter_space;
 SELECT shortcode.resync(name) AS resync;
 SELECT shortcode.refill(name, 5) AS refill;
END;


ALTER FUNCTION public.open_campaign(name text) OWNER TO keeper;

--
-- Name: shorten(text); Type: FUNCTION; Schema: public; Owner: keeper
--

CREATE FUNCTION public.shorten(long_url text) RETURNS text[]
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT ARRAY[public.insert_link(long_url, space => 'counter'::text), ( SELECT insert_links.code
            FROM public.insert_links(ARRAY[shorten.long_url], space => 'counter'::text) insert_links(ord, url, code)), shortcode.insert_row('counter'::text, jsonb_build_object('url', long_url)), shortcode.next_code('counter'::text), ( SELECT shortcode.lease('counter'::text, 1) AS lease)] AS "array";
END;


ALTER FUNCTION public.shorten(long_url text) OWNER TO keeper;

--
-- Name: urls(text, integer); Type: FUNCTION; Schema: public; Owner: keeper
--

CREATE FUNCTION public.urls(folder text, count integer) RETURNS text[]
    LANGUAGE sql
    RETURN ARRAY(SELECT format('https://example.com/%s/%s'::text, urls.folder, n.n) AS format FROM generate_series(1, urls.count) n(n));


ALTER FUNCTION public.urls(folder text, count integer) OWNER TO keeper;

--
-- Name: adopted; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.adopted (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    reusable boolean DEFAULT false NOT NULL
);


ALTER TABLE public.adopted OWNER TO keeper;

--
-- Name: adopted_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.adopted_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.adopted_code_seq OWNER TO keeper;

--
-- Name: adopted_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.adopted_code_seq OWNED BY public.adopted.code;


--
-- Name: SEQUENCE adopted_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.adopted_code_seq IS 'shortcode space {"adopted": {"made_table": true, "key_given": false, "url_column": "url", "strategy": "counter", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["shop"], "blocked": "1.2.0", "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": "go-*", "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": true, "table_names": ["public.adopted"]}}';


--
-- Name: arithmetic; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.arithmetic AS
 SELECT shortcode.encode((1000000)::bigint) AS encode,
    shortcode.decode('4c92'::text) AS decode,
    shortcode.is_valid('my link'::text) AS is_valid,
    shortcode.unscramble(shortcode.scramble((7)::bigint, given.key, 6), given.key) AS unscramble,
    shortcode.scramble((7)::bigint, given.key, 6) AS scramble,
    length(shortcode.generate()) AS length,
    shortcode.length_for('1000000000'::numeric) AS length_for,
    (shortcode.capacity((1000)::numeric)).codes AS codes,
    (shortcode.default_blocked() @> '{shit,sh1t}'::text[]) AS blocks
   FROM ( VALUES ('\x000102030405060708090a0b0c0d0e0f'::bytea)) given(key);


ALTER TABLE public.arithmetic OWNER TO keeper;

--
-- Name: articles; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.articles (
    site integer DEFAULT 1 NOT NULL,
    code text NOT NULL,
    url text NOT NULL,
    deleted_at timestamp with time zone,
    valid_until date
);


ALTER TABLE public.articles OWNER TO keeper;

--
-- Name: articles_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.articles_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.articles_code_seq OWNER TO keeper;

--
-- Name: articles_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.articles_code_seq OWNED BY public.articles.code;


--
-- Name: SEQUENCE articles_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.articles_code_seq IS 'shortcode space {"articles": {"made_table": false, "key_given": false, "url_column": "url", "strategy": "random", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "valid_until", "scope_column": "site", "ignore_case": false, "alias_pattern": "[a-zé]+", "guard": true, "format": null, "history": "retire", "time_zone": "Asia/Tokyo", "finds_times": true, "finds_flags": true, "zone_given": true, "guard_given": false, "table_names": ["public.articles"]}}';


--
-- Name: pages; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.pages (
    id bigint NOT NULL,
    site integer DEFAULT 1 NOT NULL,
    slug character varying(40) NOT NULL,
    address text NOT NULL,
    title text,
    ends_at timestamp with time zone,
    CONSTRAINT pages_title_check CHECK ((title <> ''::text))
);


ALTER TABLE public.pages OWNER TO keeper;

--
-- Name: checked_pages; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.checked_pages AS
 SELECT pages.site,
    pages.slug,
    public.resolve_link(upper((pages.slug)::text), 'pages'::text, (pages.site)::text) AS resolve_link,
    shortcode.find_code(upper((pages.slug)::text), 'pages'::text, (pages.site)::text) AS find_code,
    (shortcode.url_problem(pages.address, 'pages'::text)).error_code AS url_error,
    (shortcode.alias_problem((pages.slug)::text, 'pages'::text, (pages.site)::text)).error_code AS alias_error
   FROM public.pages;


ALTER TABLE public.checked_pages OWNER TO keeper;

--
-- Name: counter; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.counter (
    code text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    reusable boolean DEFAULT false NOT NULL
);


ALTER TABLE public.counter OWNER TO keeper;

--
-- Name: counter_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.counter_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.counter_code_seq OWNER TO keeper;

--
-- Name: counter_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.counter_code_seq OWNED BY public.counter.code;


--
-- Name: SEQUENCE counter_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.counter_code_seq IS 'shortcode space {"counter": {"made_table": true, "key_given": false, "url_column": "url", "strategy": "counter", "alphabet": "base62", "min_length": 1, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": ["x"], "schemes": ["http","https"], "reuse": false, "node": 1, "nodes": 3, "block_size": 50, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": false, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.counter"]}}';


--
-- Name: coupons; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.coupons (
    code public.shortcode NOT NULL,
    percent integer NOT NULL
);


ALTER TABLE public.coupons OWNER TO keeper;

--
-- Name: coupons_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.coupons_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.coupons_code_seq OWNER TO keeper;

--
-- Name: coupons_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.coupons_code_seq OWNED BY public.coupons.code;


--
-- Name: SEQUENCE coupons_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.coupons_code_seq IS 'shortcode space {"coupons": {"made_table": false, "key_given": false, "url_column": null, "strategy": "random", "alphabet": "crockford", "min_length": 7, "max_length": 7, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": "SUMMER-####-###?", "history": "none", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": true, "table_names": ["public.coupons"]}}';


--
-- Name: discounts; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.discounts (
    store_id integer NOT NULL,
    code text NOT NULL,
    deleted_at timestamp with time zone
);


ALTER TABLE public.discounts OWNER TO keeper;

--
-- Name: discounts_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.discounts_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.discounts_code_seq OWNER TO keeper;

--
-- Name: discounts_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.discounts_code_seq OWNED BY public.discounts.code;


--
-- Name: SEQUENCE discounts_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.discounts_code_seq IS 'shortcode space {"discounts": {"made_table": false, "key_given": false, "url_column": null, "strategy": "random", "alphabet": "unambiguous", "min_length": 10, "max_length": 32, "max_fill": 1e-09, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "scope_column": "store_id", "ignore_case": false, "alias_pattern": null, "guard": true, "format": null, "live_when": {"deleted_at": null}, "history": "none", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.discounts"]}}';


--
-- Name: every_problem; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.every_problem AS
 SELECT problems.space,
    problems.severity,
    problems.problem,
    problems.message,
    problems.fix
   FROM shortcode.problems;


ALTER TABLE public.every_problem OWNER TO keeper;

--
-- Name: every_setting; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.every_setting AS
 SELECT spaces.name,
    spaces.settings
   FROM shortcode.spaces;


ALTER TABLE public.every_setting OWNER TO keeper;

--
-- Name: every_space; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.every_space AS
 SELECT spaces.name,
    spaces.target,
    spaces.code_column,
    spaces.url_column,
    spaces.strategy,
    spaces.alphabet,
    spaces.min_length,
    spaces.max_length,
    spaces.max_fill,
    spaces.max_attempts,
    spaces.reserved,
    spaces.blocked,
    spaces.schemes,
    spaces.reuse,
    spaces.node,
    spaces.nodes,
    spaces.block_size,
    spaces.epoch,
    spaces.settings
   FROM shortcode.spaces;


ALTER TABLE public.every_space OWNER TO keeper;

--
-- Name: every_status; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.every_status AS
 SELECT status.name,
    status.strategy,
    status.length,
    status.issued,
    status.fill,
    status.links_until_growth,
    status.codes_in_pool
   FROM shortcode.status;


ALTER TABLE public.every_status OWNER TO keeper;

--
-- Name: expected_n_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.expected_n_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.expected_n_seq OWNER TO keeper;

--
-- Name: expected_n_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.expected_n_seq OWNED BY public.expected.n;


--
-- Name: hash; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.hash (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    reusable boolean DEFAULT false NOT NULL
);


ALTER TABLE public.hash OWNER TO keeper;

--
-- Name: extremes; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.extremes AS
 SELECT public.min(hash.code) AS min,
    public.max(hash.code) AS max
   FROM public.hash;


ALTER TABLE public.extremes OWNER TO keeper;

--
-- Name: hash_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.hash_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.hash_code_seq OWNER TO keeper;

--
-- Name: hash_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.hash_code_seq OWNED BY public.hash.code;


--
-- Name: SEQUENCE hash_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.hash_code_seq IS 'shortcode space {"hash": {"made_table": true, "key_given": false, "url_column": "url", "strategy": "hash", "alphabet": "base36", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": false, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.hash"]}}';


--
-- Name: import_report; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.import_report (
    line bigint,
    code text,
    url text,
    status text,
    error_code text,
    message text
);


ALTER TABLE public.import_report OWNER TO keeper;

--
-- Name: invites; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.invites (
    token public.shortcode DEFAULT shortcode.next_code('invites'::text) NOT NULL,
    note text
);


ALTER TABLE public.invites OWNER TO keeper;

--
-- Name: invites_token_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.invites_token_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.invites_token_seq OWNER TO keeper;

--
-- Name: invites_token_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.invites_token_seq OWNED BY public.invites.token;


--
-- Name: SEQUENCE invites_token_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.invites_token_seq IS 'shortcode space {"invites": {"made_table": false, "key_given": false, "url_column": null, "strategy": "scrambled", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "history": "none", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.invites"]}}';


--
-- Name: invoices; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.invoices (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    reusable boolean DEFAULT false NOT NULL
);


ALTER TABLE public.invoices OWNER TO keeper;

--
-- Name: invoices_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.invoices_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.invoices_code_seq OWNER TO keeper;

--
-- Name: invoices_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.invoices_code_seq OWNED BY public.invoices.code;


--
-- Name: SEQUENCE invoices_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.invoices_code_seq IS 'shortcode space {"invoices": {"made_table": true, "key_given": false, "url_column": "url", "strategy": "scrambled", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": "inv_*?", "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.invoices"]}}';


--
-- Name: visits; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.visits (
    code public.shortcode
);


ALTER TABLE public.visits OWNER TO keeper;

--
-- Name: joined; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.joined AS
 SELECT links.code,
    links.url
   FROM (shortcode.links
     JOIN public.visits USING (code));


ALTER TABLE public.joined OWNER TO keeper;

--
-- Name: lasting; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.lasting (
    code public.shortcode NOT NULL,
    url text,
    expires_at timestamp with time zone
);


ALTER TABLE public.lasting OWNER TO keeper;

--
-- Name: lasting_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.lasting_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.lasting_code_seq OWNER TO keeper;

--
-- Name: lasting_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.lasting_code_seq OWNED BY public.lasting.code;


--
-- Name: SEQUENCE lasting_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.lasting_code_seq IS 'shortcode space {"lasting": {"made_table": false, "key_given": false, "url_column": "url", "strategy": "counter", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": null, "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.lasting"]}}';


--
-- Name: leased; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.leased (
    space text,
    code text
);


ALTER TABLE public.leased OWNER TO keeper;

--
-- Name: listed; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.listed (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    reusable boolean DEFAULT false NOT NULL
);


ALTER TABLE public.listed OWNER TO keeper;

--
-- Name: listed_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.listed_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.listed_code_seq OWNER TO keeper;

--
-- Name: listed_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.listed_code_seq OWNED BY public.listed.code;


--
-- Name: SEQUENCE listed_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.listed_code_seq IS 'shortcode space {"listed": {"made_table": true, "key_given": false, "url_column": "url", "strategy": "counter", "alphabet": "symbols:5hi7", "min_length": 5, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": "1.2.0", "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.listed"]}}';


--
-- Name: members; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.members (
    id integer,
    public_id text NOT NULL
);


ALTER TABLE public.members OWNER TO keeper;

--
-- Name: members_public_id_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.members_public_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.members_public_id_seq OWNER TO keeper;

--
-- Name: members_public_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.members_public_id_seq OWNED BY public.members.public_id;


--
-- Name: SEQUENCE members_public_id_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.members_public_id_seq IS 'shortcode space {"members": {"made_table": false, "key_given": false, "url_column": null, "strategy": "random", "alphabet": "unambiguous", "min_length": 10, "max_length": 32, "max_fill": 1e-09, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "scope_column": null, "ignore_case": false, "alias_pattern": null, "guard": true, "format": "cus_*", "history": "none", "time_zone": "UTC", "aliases": false, "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.members"]}}';


--
-- Name: menus; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.menus (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    state text
);


ALTER TABLE public.menus OWNER TO keeper;

--
-- Name: menus_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.menus_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.menus_code_seq OWNER TO keeper;

--
-- Name: menus_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.menus_code_seq OWNED BY public.menus.code;


--
-- Name: SEQUENCE menus_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.menus_code_seq IS 'shortcode space {"menus": {"made_table": false, "key_given": false, "url_column": "url", "strategy": "random", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "live_when": {"state": ["open", null]}, "history": "follow", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.menus"]}}';


--
-- Name: moved; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.moved (
    code text NOT NULL,
    url text NOT NULL,
    title text,
    created_at timestamp with time zone DEFAULT '2020-01-01 00:00:00+00'::timestamp with time zone,
    expires_at timestamp with time zone
);


ALTER TABLE public.moved OWNER TO keeper;

--
-- Name: moved_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.moved_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.moved_code_seq OWNER TO keeper;

--
-- Name: moved_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.moved_code_seq OWNED BY public.moved.code;


--
-- Name: SEQUENCE moved_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.moved_code_seq IS 'shortcode space {"moved": {"made_table": false, "key_given": false, "url_column": "url", "strategy": "counter", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": false, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.moved"]}}';


--
-- Name: offer_history; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.offer_history (
    code public.shortcode NOT NULL,
    moved_to public.shortcode,
    retired_at timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.offer_history OWNER TO keeper;

--
-- Name: offers; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.offers (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    banned boolean DEFAULT false NOT NULL,
    valid_since timestamp with time zone,
    expires_at timestamp with time zone
);


ALTER TABLE public.offers OWNER TO keeper;

--
-- Name: offers_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.offers_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.offers_code_seq OWNER TO keeper;

--
-- Name: offers_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.offers_code_seq OWNED BY public.offers.code;


--
-- Name: SEQUENCE offers_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.offers_code_seq IS 'shortcode space {"offers": {"made_table": false, "key_given": false, "url_column": "url", "strategy": "scrambled", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["*"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "live_when": {"banned": false}, "starts_column": "valid_since", "history_table": "offer_history", "history": "follow", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": true, "table_names": ["public.offers"]}}';


--
-- Name: own; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.own (
    id integer NOT NULL,
    slug character varying(12) NOT NULL,
    target text NOT NULL,
    clicks integer DEFAULT 0 NOT NULL,
    expires_at date,
    CONSTRAINT own_clicks_check CHECK ((clicks >= 0))
);


ALTER TABLE public.own OWNER TO keeper;

--
-- Name: own_id_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

ALTER TABLE public.own ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.own_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: own_slug_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.own_slug_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.own_slug_seq OWNER TO keeper;

--
-- Name: own_slug_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.own_slug_seq OWNED BY public.own.slug;


--
-- Name: SEQUENCE own_slug_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.own_slug_seq IS 'shortcode space {"own": {"made_table": false, "key_given": false, "url_column": "target", "strategy": "counter", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": false, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.own"]}}';


--
-- Name: pages_id_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

ALTER TABLE public.pages ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.pages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: pages_slug_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.pages_slug_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.pages_slug_seq OWNER TO keeper;

--
-- Name: pages_slug_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.pages_slug_seq OWNED BY public.pages.slug;


--
-- Name: SEQUENCE pages_slug_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.pages_slug_seq IS 'shortcode space {"pages": {"made_table": false, "key_given": false, "url_column": "address", "strategy": "scrambled", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "ends_at", "scope_column": "site", "ignore_case": true, "alias_pattern": "[[:alnum:]]+([./-][[:alnum:]]+)*", "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": true, "table_names": ["public.pages"]}}';


--
-- Name: parted; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.parted (
    code public.shortcode NOT NULL,
    url text,
    expires_at timestamp with time zone
)
PARTITION BY HASH (code);


ALTER TABLE public.parted OWNER TO keeper;

--
-- Name: parted_0; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.parted_0 (
    code public.shortcode NOT NULL,
    url text,
    expires_at timestamp with time zone
);


ALTER TABLE public.parted_0 OWNER TO keeper;

--
-- Name: parted_1; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.parted_1 (
    code public.shortcode NOT NULL,
    url text,
    expires_at timestamp with time zone
);


ALTER TABLE public.parted_1 OWNER TO keeper;

--
-- Name: parted_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.parted_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.parted_code_seq OWNER TO keeper;

--
-- Name: parted_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.parted_code_seq OWNED BY public.parted.code;


--
-- Name: SEQUENCE parted_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.parted_code_seq IS 'shortcode space {"parted": {"made_table": false, "key_given": false, "url_column": "url", "strategy": "scrambled", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": false, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.parted"]}}';


--
-- Name: pins; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.pins (
    code text NOT NULL
);


ALTER TABLE public.pins OWNER TO keeper;

--
-- Name: pins_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.pins_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.pins_code_seq OWNER TO keeper;

--
-- Name: pins_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.pins_code_seq OWNED BY public.pins.code;


--
-- Name: SEQUENCE pins_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.pins_code_seq IS 'shortcode space {"pins": {"made_table": false, "key_given": false, "url_column": null, "strategy": "random", "alphabet": "symbols:0123456789", "min_length": 6, "max_length": 6, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "scope_column": null, "ignore_case": false, "alias_pattern": null, "guard": true, "format": null, "history": "none", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.pins"]}}';


--
-- Name: pool; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.pool (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    reusable boolean DEFAULT false NOT NULL
);


ALTER TABLE public.pool OWNER TO keeper;

--
-- Name: pool_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.pool_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.pool_code_seq OWNER TO keeper;

--
-- Name: pool_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.pool_code_seq OWNED BY public.pool.code;


--
-- Name: SEQUENCE pool_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.pool_code_seq IS 'shortcode space {"pool": {"made_table": true, "key_given": false, "url_column": "url", "strategy": "pool", "alphabet": "unambiguous", "min_length": 2, "max_length": 2, "max_fill": 1, "max_attempts": 1000, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.pool"]}}';


--
-- Name: printed; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.printed (
    space text,
    code text,
    url text
);


ALTER TABLE public.printed OWNER TO keeper;

--
-- Name: random; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.random (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    reusable boolean DEFAULT false NOT NULL
);


ALTER TABLE public.random OWNER TO keeper;

--
-- Name: random_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.random_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.random_code_seq OWNER TO keeper;

--
-- Name: random_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.random_code_seq OWNED BY public.random.code;


--
-- Name: SEQUENCE random_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.random_code_seq IS 'shortcode space {"random": {"made_table": true, "key_given": false, "url_column": "url", "strategy": "random", "alphabet": "unambiguous", "min_length": 2, "max_length": 32, "max_fill": 0.05, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.random"]}}';


--
-- Name: renames; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.renames (
    a public.shortcode,
    b public.shortcode,
    CONSTRAINT renames_check CHECK ((a IS DISTINCT FROM b))
);


ALTER TABLE public.renames OWNER TO keeper;

--
-- Name: scrambled; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.scrambled (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    reusable boolean DEFAULT false NOT NULL
);


ALTER TABLE public.scrambled OWNER TO keeper;

--
-- Name: scrambled_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.scrambled_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.scrambled_code_seq OWNER TO keeper;

--
-- Name: scrambled_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.scrambled_code_seq OWNED BY public.scrambled.code;


--
-- Name: SEQUENCE scrambled_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.scrambled_code_seq IS 'shortcode space {"scrambled": {"made_table": true, "key_given": false, "url_column": "url", "strategy": "scrambled", "alphabet": "unambiguous", "min_length": 4, "max_length": 32, "max_fill": 0.0001, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.scrambled"]}}';


--
-- Name: snowflake; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.snowflake (
    code public.shortcode NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    reusable boolean DEFAULT false NOT NULL
);


ALTER TABLE public.snowflake OWNER TO keeper;

--
-- Name: snowflake_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.snowflake_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.snowflake_code_seq OWNER TO keeper;

--
-- Name: snowflake_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.snowflake_code_seq OWNED BY public.snowflake.code;


--
-- Name: SEQUENCE snowflake_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.snowflake_code_seq IS 'shortcode space {"snowflake": {"made_table": true, "key_given": false, "url_column": "url", "strategy": "snowflake", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 77, "nodes": 1, "block_size": 1000000, "epoch": "2020-02-03T04:05:06.789+00:00", "expires_column": "expires_at", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.snowflake"]}}';


--
-- Name: tenants; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.tenants (
    tenant text DEFAULT 'acme'::text NOT NULL,
    code public.shortcode NOT NULL,
    url text,
    expires_at timestamp with time zone
)
PARTITION BY LIST (tenant);


ALTER TABLE public.tenants OWNER TO keeper;

--
-- Name: tenant_links; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.tenant_links AS
 SELECT tenants.tenant,
    tenants.code,
    public.resolve_link(tenants.code, 'tenants'::text, tenants.tenant) AS resolve_link
   FROM public.tenants;


ALTER TABLE public.tenant_links OWNER TO keeper;

--
-- Name: tenants_acme; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.tenants_acme (
    tenant text DEFAULT 'acme'::text NOT NULL,
    code public.shortcode NOT NULL,
    url text,
    expires_at timestamp with time zone
);


ALTER TABLE public.tenants_acme OWNER TO keeper;

--
-- Name: tenants_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.tenants_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.tenants_code_seq OWNER TO keeper;

--
-- Name: tenants_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.tenants_code_seq OWNED BY public.tenants.code;


--
-- Name: SEQUENCE tenants_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.tenants_code_seq IS 'shortcode space {"tenants": {"made_table": false, "key_given": false, "url_column": "url", "strategy": "random", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "expires_column": "expires_at", "scope_column": "tenant", "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": true, "table_names": ["public.tenants"]}}';


--
-- Name: tenants_rest; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.tenants_rest (
    tenant text DEFAULT 'acme'::text NOT NULL,
    code public.shortcode NOT NULL,
    url text,
    expires_at timestamp with time zone
);


ALTER TABLE public.tenants_rest OWNER TO keeper;

--
-- Name: typed_coupons; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.typed_coupons AS
 SELECT coupons.code,
    public.lower(coupons.code) AS lower,
    public.upper(coupons.code) AS upper,
    shortcode.parse_code(typed.typed, 'coupons'::text) AS parse_code,
    shortcode.find_code(typed.typed, 'coupons'::text) AS find_code
   FROM public.coupons,
    LATERAL replace(public.lower(coupons.code), '-'::text, ' '::text) typed(typed)
  WHERE (coupons.code OPERATOR(public.~~) 'summer-%'::text);


ALTER TABLE public.typed_coupons OWNER TO keeper;

--
-- Name: typed_offers; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.typed_offers AS
 SELECT typed.typed,
    found.status,
    found.code,
    found.url
   FROM unnest('{MENU,lunch,native,gone,banned,soon,over,never}'::text[]) typed(typed),
    LATERAL shortcode.lookup(typed.typed, 'offers'::text) found(status, code, url);


ALTER TABLE public.typed_offers OWNER TO keeper;

--
-- Name: unheeded; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.unheeded (
    code public.shortcode NOT NULL,
    url text,
    banned boolean,
    valid_from date
);


ALTER TABLE public.unheeded OWNER TO keeper;

--
-- Name: unheeded_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.unheeded_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.unheeded_code_seq OWNER TO keeper;

--
-- Name: unheeded_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.unheeded_code_seq OWNED BY public.unheeded.code;


--
-- Name: SEQUENCE unheeded_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.unheeded_code_seq IS 'shortcode space {"unheeded": {"made_table": false, "key_given": false, "url_column": "url", "strategy": "random", "alphabet": "unambiguous", "min_length": 6, "max_length": 32, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": null, "history": "retire", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": false, "table_names": ["public.unheeded"]}}';


--
-- Name: visited; Type: VIEW; Schema: public; Owner: keeper
--

CREATE VIEW public.visited AS
 SELECT l.code,
    l.url,
    l.created_at,
    l.expires_at,
    l.reusable,
    public.resolve_link(l.code) AS by_code,
    public.resolve_link((l.code)::text, 'links'::text) AS by_text,
    shortcode.canonical_url(l.url) AS canonical_url,
    shortcode.url_digest(l.url) AS url_digest,
    public.length(l.code) AS length
   FROM (shortcode.links l
     JOIN public.visits v ON ((v.code OPERATOR(public.=) l.code)))
  WHERE ((l.code OPERATOR(public.!~~) '%-2031'::text) AND (l.code OPERATOR(public.<>) 'none'::text));


ALTER TABLE public.visited OWNER TO keeper;

--
-- Name: vouchers; Type: TABLE; Schema: public; Owner: keeper
--

CREATE TABLE public.vouchers (
    campaign text NOT NULL,
    code public.shortcode
);


ALTER TABLE public.vouchers OWNER TO keeper;

--
-- Name: vouchers_code_seq; Type: SEQUENCE; Schema: public; Owner: keeper
--

CREATE SEQUENCE public.vouchers_code_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.vouchers_code_seq OWNER TO keeper;

--
-- Name: vouchers_code_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: keeper
--

ALTER SEQUENCE public.vouchers_code_seq OWNED BY public.vouchers.code;


--
-- Name: SEQUENCE vouchers_code_seq; Type: COMMENT; Schema: public; Owner: keeper
--

COMMENT ON SEQUENCE public.vouchers_code_seq IS 'shortcode space {"vouchers": {"made_table": false, "key_given": false, "url_column": null, "strategy": "random", "alphabet": "crockford", "min_length": 7, "max_length": 7, "max_fill": 0.01, "max_attempts": 12, "reserved": ["about","account","admin","api","app","assets","auth","blog","contact","dashboard","docs","download","favicon","health","help","home","images","index","login","logout","metrics","oauth","privacy","public","register","robots","search","settings","signin","signout","signup","sitemap","static","status","support","terms","www"], "blocked": [], "schemes": ["http","https"], "reuse": false, "node": 0, "nodes": 1, "block_size": 1000000, "epoch": "2026-01-01T00:00:00+00:00", "scope_column": null, "ignore_case": true, "alias_pattern": null, "guard": true, "format": "{campaign}-####-###?", "history": "none", "time_zone": "UTC", "finds_times": true, "finds_flags": true, "guard_given": true, "table_names": ["public.vouchers"]}}';


--
-- Name: parted_0; Type: TABLE ATTACH; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.parted ATTACH PARTITION public.parted_0 FOR VALUES WITH (modulus 2, remainder 0);


--
-- Name: parted_1; Type: TABLE ATTACH; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.parted ATTACH PARTITION public.parted_1 FOR VALUES WITH (modulus 2, remainder 1);


--
-- Name: tenants_acme; Type: TABLE ATTACH; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.tenants ATTACH PARTITION public.tenants_acme FOR VALUES IN ('acme');


--
-- Name: tenants_rest; Type: TABLE ATTACH; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.tenants ATTACH PARTITION public.tenants_rest DEFAULT;


--
-- Name: expected n; Type: DEFAULT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.expected ALTER COLUMN n SET DEFAULT nextval('public.expected_n_seq'::regclass);


--
-- Data for Name: adopted; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.adopted (code, url, created_at, expires_at, reusable) FROM stdin;
go-aaaaaa	https://example.com/old/1	2027-01-01 00:30:36.521447+00	\N	f
go-aaaaab	https://example.com/old/2	2027-01-01 00:30:36.521447+00	\N	f
go-aaaaac	https://example.com/old/3	2027-01-01 00:30:36.521447+00	\N	f
Expired	https://example.com/expired	2027-01-01 00:30:36.521447+00	\N	f
\.


--
-- Data for Name: articles; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.articles (site, code, url, deleted_at, valid_until) FROM stdin;
2	leaked	https://example.org/	\N	\N
1	hidden	https://example.com/hidden	2001-01-01 00:00:00+00	\N
1	over	https://example.com/over	\N	2001-01-01
1	fresh	https://example.com/leaked	\N	\N
\.


--
-- Data for Name: counter; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.counter (code, url, created_at, expires_at, reusable) FROM stdin;
O	https://example.com/old/1	2027-01-01 00:30:36.349521+00	\N	f
P	https://example.com/old/2	2027-01-01 00:30:36.349521+00	\N	f
Q	https://example.com/old/3	2027-01-01 00:30:36.349521+00	\N	f
Sale-2030	https://example.com/é	2027-01-01 00:30:36.349521+00	\N	f
R	https://example.com/lasting	2027-01-01 00:30:36.349521+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2027-01-01 00:30:36.349521+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: coupons; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.coupons (code, percent) FROM stdin;
SUMMER-8VH8-0WR5	10
SUMMER-QMG1-SS9X	10
SUMMER-VG4J-D7T8	10
\.


--
-- Data for Name: discounts; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.discounts (store_id, code, deleted_at) FROM stdin;
1	SAVE10	2001-01-01 00:00:00+00
1	SAVE10	\N
2	SAVE10	2001-01-01 00:00:00+00
\.


--
-- Data for Name: expected; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.expected (n, asker, question, is_refused, answer) FROM stdin;
1	keeper	SELECT name, target, code_column, url_column, strategy, alphabet, min_length,\n     max_length, max_fill, max_attempts, md5(reserved::text), md5(blocked::text), schemes, reuse,\n     node, nodes, block_size, extract(epoch FROM epoch) FROM every_space ORDER BY name	f	(adopted,adopted,code,url,counter,unambiguous,6,32,0.01,12,901a17ae6ff6a2ee807df78b53716e71,995c43c1f9fc0645ebd64b2dafa69223,"{http,https}",f,0,1,1000000,1767225600.000000) (articles,articles,code,url,random,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (counter,counter,code,url,counter,base62,1,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,3c5ebbf97ec2ddee340ce732126a670c,"{http,https}",f,1,3,50,1767225600.000000) (coupons,coupons,code,,random,crockford,7,7,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (discounts,discounts,code,,random,unambiguous,10,32,1e-09,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (hash,hash,code,url,hash,base36,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",t,0,1,1000000,1767225600.000000) (invites,invites,token,,scrambled,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (invoices,invoices,code,url,scrambled,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (lasting,lasting,code,url,counter,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (links,shortcode.links,code,url,random,unambiguous,6,32,0.01,12,480d4892ef7b5233abc3823d866bbf62,995c43c1f9fc0645ebd64b2dafa69223,"{https,mailto}",t,0,1,1000000,1767225600.000000) (listed,listed,code,url,counter,symbols:5hi7,5,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,995c43c1f9fc0645ebd64b2dafa69223,"{http,https}",f,0,1,1000000,1767225600.000000) (members,members,public_id,,random,unambiguous,10,32,1e-09,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (menus,menus,code,url,random,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (moved,moved,code,url,counter,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (offers,offers,code,url,scrambled,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,{*},f,0,1,1000000,1767225600.000000) (own,own,slug,target,counter,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (pages,pages,slug,address,scrambled,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (parted,parted,code,url,scrambled,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (pins,pins,code,,random,symbols:0123456789,6,6,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (pool,pool,code,url,pool,unambiguous,2,2,1,1000,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (random,random,code,url,random,unambiguous,2,32,0.05,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (scrambled,scrambled,code,url,scrambled,unambiguous,4,32,0.0001,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (snowflake,snowflake,code,url,snowflake,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,77,1,1000000,1580702706.789000) (tenants,tenants,code,url,random,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (unheeded,unheeded,code,url,random,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (vouchers,vouchers,code,,random,crockford,7,7,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000)
2	keeper	SELECT name, length, issued, codes_in_pool FROM every_status ORDER BY name	f	(adopted,6,3,0) (articles,6,0,0) (counter,1,9,0) (coupons,7,3,0) (discounts,10,0,0) (hash,6,4,0) (invites,6,3,0) (invoices,6,3,0) (lasting,6,3,0) (links,6,4,0) (listed,5,4,0) (members,10,1,0) (menus,6,0,0) (moved,6,3,0) (offers,6,3,0) (own,6,4,0) (pages,6,4,0) (parted,6,4,0) (pins,6,0,0) (pool,2,34,25) (random,2,4,0) (scrambled,4,9,0) (snowflake,13,,0) (tenants,6,6,0) (unheeded,6,0,0) (vouchers,7,2,0)
3	keeper	SELECT * FROM joined ORDER BY code	f	(25f4w5,https://example.com/old/2) (92iy7p,https://example.com/lasting) (Expired,https://example.com/expired) (mwdxga,https://example.com/old/3) (n7vbid,https://example.com/old/1) (Sale-2030,https://example.com/é) (Sale-2030,https://example.com/é)
4	keeper	SELECT * FROM renames ORDER BY a	f	(Gone,) (Old,New)
5	app	SELECT code, by_code, by_text, canonical_url, url_digest FROM visited ORDER BY code	f	(25f4w5,https://example.com/old/2,https://example.com/old/2,https://example.com/old/2,"\\\\x2597a5cb4aa26afa4f50c2c0ae31b2271beaff91cabec7ce075bfd5cce668399") (92iy7p,https://example.com/lasting,https://example.com/lasting,https://example.com/lasting,"\\\\xe2adc5f5313ce16cc716812ab9186e0281e116c3e9821ddedfef1c03685f1271") (Expired,,,https://example.com/expired,"\\\\xf4248e226ac3d1d6df105f66a2f597b9f1b6c9cca1b34915a3a0e894b44f5345") (mwdxga,https://example.com/old/3,https://example.com/old/3,https://example.com/old/3,"\\\\xe4a1c6bef05ea6c010c9cbc4006b7ecdc51db04e5643f6ce8921168f1fc212bc") (n7vbid,https://example.com/old/1,https://example.com/old/1,https://example.com/old/1,"\\\\x973cadf65a8c4a11820aeb2f7940a972fef90dd6df280d6ff9b937fe054fc47b") (Sale-2030,https://example.com/é,https://example.com/é,https://example.com/é,"\\\\xbd66231abfb4df41b230ec78501766bd1ddca19bd9287bb3773182944d8a48a1") (Sale-2030,https://example.com/é,https://example.com/é,https://example.com/é,"\\\\xbd66231abfb4df41b230ec78501766bd1ddca19bd9287bb3773182944d8a48a1")
6	app	SELECT * FROM extremes, arithmetic	f	(0vvt09,Sale-2030,4c92,1000000,f,7,5i4mpu,6,8,1073741824,t)
7	app	SELECT code, node_of(code) FROM leased WHERE space = 'snowflake' ORDER BY code	f	(bu2xzk33scpaa,77) (bu2xzk33scpab,77) (bu2xzk33scpac,77) (bu2xzk33scpad,77) (bu2xzk33scpae,77)
8	reader	SELECT resolve_link(code)\n     FROM unnest('{" SALE-2030.",expired,admin,bookmarklet,?}'::text[]) AS code	f	(https://example.com/é) () (https://example.com/admin) ("javascript:old()") ()
9	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'hash' ORDER BY code	f	(0vvt09,https://example.com/old/2) (52jnnf,https://example.com/old/1) (Expired,) (Sale-2030,https://example.com/é) (hlah82,https://example.com/lasting) (nijikc,https://example.com/old/3)
10	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'counter' ORDER BY code	f	(Expired,) (O,https://example.com/old/1) (P,https://example.com/old/2) (Q,https://example.com/old/3) (R,https://example.com/lasting) (Sale-2030,https://example.com/é)
11	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'scrambled' ORDER BY code	f	(78md,https://example.com/lasting) (96ha,https://example.com/old/1) (Expired,) (Sale-2030,https://example.com/é) (ngf7,https://example.com/old/3) (z6i2,https://example.com/old/2)
12	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'own' ORDER BY code	f	(Expired,) (Sale-2030,https://example.com/é) (aaaaaa,https://example.com/old/1) (aaaaab,https://example.com/old/2) (aaaaac,https://example.com/old/3) (aaaaad,https://example.com/lasting)
13	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'parted' ORDER BY code	f	(Expired,) (Sale-2030,https://example.com/é) (mdrdyj,https://example.com/old/2) (s4fh8s,https://example.com/old/3) (vgtaq4,https://example.com/lasting) (ynb5ah,https://example.com/old/1)
14	app	SELECT code, resolve_link(code, 'hash') FROM insert_link('https://a.example/', space => 'hash') code	f	(0tg0wl,https://a.example/)
15	app	SELECT code, resolve_link(code, 'counter') FROM insert_link('https://a.example/', space => 'counter') code	f	(Y,https://a.example/)
16	app	SELECT code, resolve_link(code, 'scrambled') FROM insert_link('https://a.example/', space => 'scrambled') code	f	(xmar,https://a.example/)
17	app	SELECT code, resolve_link(code, 'own') FROM insert_link('https://a.example/', space => 'own') code	f	(aaaaae,https://a.example/)
18	app	SELECT code, resolve_link(code, 'parted') FROM insert_link('https://a.example/', space => 'parted') code	f	(jrrv3v,https://a.example/)
19	app	SELECT code, resolve_link(code, 'hash') FROM insert_links(urls('new', 3), space => 'hash')	f	(qroqr7,https://example.com/new/1) (m2kx4f,https://example.com/new/2) (avblob,https://example.com/new/3)
20	app	SELECT code, resolve_link(code, 'counter') FROM insert_links(urls('new', 3), space => 'counter')	f	(Z,https://example.com/new/1) (10,https://example.com/new/2) (11,https://example.com/new/3)
21	app	SELECT code, resolve_link(code, 'scrambled') FROM insert_links(urls('new', 3), space => 'scrambled')	f	(rswr,https://example.com/new/1) (nv9w,https://example.com/new/2) (kbwt,https://example.com/new/3)
22	app	SELECT code, resolve_link(code, 'own') FROM insert_links(urls('new', 3), space => 'own')	f	(aaaaaf,https://example.com/new/1) (aaaaag,https://example.com/new/2) (aaaaah,https://example.com/new/3)
23	app	SELECT code, resolve_link(code, 'parted') FROM insert_links(urls('new', 3), space => 'parted')	f	(38zbuv,https://example.com/new/1) (xjdedm,https://example.com/new/2) (rpfa2j,https://example.com/new/3)
24	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'links' ORDER BY code	f	(25f4w5,https://example.com/old/2) (92iy7p,https://example.com/lasting) (Expired,) (Sale-2030,https://example.com/é) (mwdxga,https://example.com/old/3) (n7vbid,https://example.com/old/1)
25	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'random' ORDER BY code	f	(Expired,) (Sale-2030,https://example.com/é) (dm,https://example.com/lasting) (p9,https://example.com/old/2) (wm,https://example.com/old/1) (x2,https://example.com/old/3)
26	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'snowflake' ORDER BY code	f	(Expired,) (Sale-2030,https://example.com/é) (bu2xzk322cpaa,https://example.com/old/1) (bu2xzk322cpab,https://example.com/old/2) (bu2xzk322cpac,https://example.com/old/3) (bu2xzk322cpad,https://example.com/lasting)
27	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'pool' ORDER BY code	f	(Expired,) (Sale-2030,https://example.com/é) (iw,https://example.com/old/3) (uz,https://example.com/old/2) (xb,https://example.com/old/1) (zb,https://example.com/lasting)
28	app	SELECT length(code), resolve_link(code, 'links') FROM insert_link('https://a.example/', space => 'links') code	f	(6,https://a.example/)
29	app	SELECT length(code), resolve_link(code, 'random') FROM insert_link('https://a.example/', space => 'random') code	f	(2,https://a.example/)
30	app	SELECT length(code), resolve_link(code, 'snowflake') FROM insert_link('https://a.example/', space => 'snowflake') code	f	(13,https://a.example/)
31	app	SELECT length(code), resolve_link(code, 'pool') FROM insert_link('https://a.example/', space => 'pool') code	f	(2,https://a.example/)
32	app	SELECT length(code), resolve_link(code, 'links') FROM insert_links(urls('new', 3), space => 'links')	f	(6,https://example.com/new/1) (6,https://example.com/new/2) (6,https://example.com/new/3)
33	app	SELECT length(code), resolve_link(code, 'random') FROM insert_links(urls('new', 3), space => 'random')	f	(2,https://example.com/new/1) (2,https://example.com/new/2) (2,https://example.com/new/3)
34	app	SELECT length(code), resolve_link(code, 'snowflake') FROM insert_links(urls('new', 3), space => 'snowflake')	f	(13,https://example.com/new/1) (13,https://example.com/new/2) (13,https://example.com/new/3)
35	app	SELECT length(code), resolve_link(code, 'pool') FROM insert_links(urls('new', 3), space => 'pool')	f	(2,https://example.com/new/1) (2,https://example.com/new/2) (2,https://example.com/new/3)
36	app	SELECT code FROM insert_links(urls('old', 3))	f	(n7vbid) (25f4w5) (mwdxga)
37	app	SELECT insert_link('HTTPS://EXAMPLE.com:443/old/2', space => 'hash')	f	(0vvt09)
38	app	SELECT resolve_link(insert_link('mailto:help@example.com'))	f	(mailto:help@example.com)
39	app	SELECT shorten('https://example.com/atomic')	f	("{12,13,14,15,16}")
40	app	INSERT INTO invites (note) VALUES ('a'), ('b') RETURNING token	f	(9fn3y7) (c2hk8f)
41	app	SELECT shortcode.lease('scrambled', 3)	f	(8w4h) (amef) (ftrm)
42	app	SELECT md5(string_agg(code, ' ')), count(*) FILTER (WHERE code LIKE '%5hi7%')\n     FROM shortcode.lease('listed', 500) AS code	f	(994d2c335f2ff6e145d03980b884276e,0)
43	app	SELECT count(*) FROM insert_links(urls('crowd', 600), space => 'pool')\n     WHERE code IN (SELECT code FROM leased WHERE space = 'pool')	f	(0)
44	app	SELECT insert_link('https://example.com/leased', code, space => space)\n     FROM leased ORDER BY space, code	f	(S) (T) (U) (V) (W) (h2) (pj) (sv) (tz) (uy) (3r9z) (c6e7) (gd36) (k3zw) (nzca) (bu2xzk33scpaa) (bu2xzk33scpab) (bu2xzk33scpac) (bu2xzk33scpad) (bu2xzk33scpae)
45	app	SELECT insert_link('http://example.com/')	t	22023
46	app	SELECT insert_link('https://example.com/', 'Pricing')	t	42939
47	app	SELECT insert_link('https://example.com/', 'EXPIRED')	t	23505
48	app	SELECT insert_link('https://example.com/', repeat('a', 13), NULL, 'own')	t	22001
49	app	SELECT key FROM shortcode._settings	t	42501
50	keeper	INSERT INTO renames VALUES ('same', 'SAME') RETURNING a	t	23514
51	reader	SELECT insert_link('https://example.com/')	t	42501
52	stranger	SELECT resolve_link('Sale-2030'::text, 'counter')	t	42501
53	stranger	SELECT shortcode.encode(1)	t	42501
80	app	SELECT bill('https://example.com/bill')	f	("{inv_rf7h238,inv_hs9ez9h,inv_dsvhbmv}")
54	app	SELECT * FROM typed_coupons ORDER BY code	f	(SUMMER-8VH8-0WR5,summer-8vh8-0wr5,SUMMER-8VH8-0WR5,SUMMER-8VH8-0WR5,SUMMER-8VH8-0WR5) (SUMMER-QMG1-SS9X,summer-qmg1-ss9x,SUMMER-QMG1-SS9X,SUMMER-QMG1-SS9X,SUMMER-QMG1-SS9X) (SUMMER-VG4J-D7T8,summer-vg4j-d7t8,SUMMER-VG4J-D7T8,SUMMER-VG4J-D7T8,SUMMER-VG4J-D7T8)
55	app	SELECT * FROM checked_pages ORDER BY site, slug	f	(1,Docs/v1.2,https://one.example/,Docs/v1.2,,23505) (1,Expired,,Expired,,23505) (1,admin," javascript:old() ",admin,22023,42939) (1,cjzvzt,https://example.com/old/1,cjzvzt,,23505) (1,mb9cxm,https://example.com/old/2,mb9cxm,,23505) (1,wg5mft,https://example.com/old/3,wg5mft,,23505) (2,8r2q7b,https://two.example/guarded,8r2q7b,,23505) (2,docs/V1.2,https://two.example/,docs/V1.2,,23505)
56	app	SELECT * FROM tenant_links ORDER BY tenant, code	f	(acme,69usa3,https://example.com/old/3) (acme,Expired,https://example.com/expired) (acme,me2pq4,https://example.com/old/1) (acme,y9nhyj,https://example.com/old/2) (other,79ved6,https://example.com/guarded/2) (other,97t98g,https://example.com/guarded/3) (other,iq2zvj,https://example.com/guarded/1)
57	app	SELECT code, title, resolve_link(code, 'moved') FROM moved ORDER BY code COLLATE "C"	f	(Ab3,,https://example.com/upper) (Expired,,https://example.com/expired) (aB3,,https://example.com/lower) (aaaaaa,,https://example.com/old/1) (aaaaab,,https://example.com/old/2) (aaaaac,,https://example.com/old/3) (blog/faq,,https://example.com/faq)
58	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'pages' ORDER BY code	f	(Expired,) (cjzvzt,https://example.com/old/1) (mb9cxm,https://example.com/old/2) (wg5mft,https://example.com/old/3)
59	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'invoices' ORDER BY code	f	(Expired,https://example.com/expired) (inv_334d5g2,https://example.com/old/2) (inv_btu8eda,https://example.com/old/3) (inv_i68f4ue,https://example.com/old/1)
60	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'lasting' ORDER BY code	f	(Expired,https://example.com/expired) (aaaaaa,https://example.com/old/1) (aaaaab,https://example.com/old/2) (aaaaac,https://example.com/old/3)
61	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'moved' ORDER BY code	f	(Expired,https://example.com/expired) (aaaaaa,https://example.com/old/1) (aaaaab,https://example.com/old/2) (aaaaac,https://example.com/old/3)
62	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'adopted' ORDER BY code	f	(Expired,https://example.com/expired) (go-aaaaaa,https://example.com/old/1) (go-aaaaab,https://example.com/old/2) (go-aaaaac,https://example.com/old/3)
63	app	SELECT code, resolve_link(code, 'pages') FROM insert_link('https://a.example/', space => 'pages') code	f	(5mkj89,https://a.example/)
64	app	SELECT code, resolve_link(code, 'invoices') FROM insert_link('https://a.example/', space => 'invoices') code	f	(inv_s4jfzg9,https://a.example/)
65	app	SELECT code, resolve_link(code, 'lasting') FROM insert_link('https://a.example/', space => 'lasting') code	f	(aaaaad,https://a.example/)
66	app	SELECT code, resolve_link(code, 'moved') FROM insert_link('https://a.example/', space => 'moved') code	f	(aaaaad,https://a.example/)
67	app	SELECT code, resolve_link(code, 'adopted') FROM insert_link('https://a.example/', space => 'adopted') code	f	(go-aaaaad,https://a.example/)
68	app	SELECT code, resolve_link(code, 'pages') FROM insert_links(urls('new', 3), space => 'pages')	f	(e8wviw,https://example.com/new/1) (eyjup2,https://example.com/new/2) (ju3sw9,https://example.com/new/3)
69	app	SELECT code, resolve_link(code, 'invoices') FROM insert_links(urls('new', 3), space => 'invoices')	f	(inv_85jhkzx,https://example.com/new/1) (inv_5g46cwj,https://example.com/new/2) (inv_hhhgtdk,https://example.com/new/3)
70	app	SELECT code, resolve_link(code, 'lasting') FROM insert_links(urls('new', 3), space => 'lasting')	f	(aaaaae,https://example.com/new/1) (aaaaaf,https://example.com/new/2) (aaaaag,https://example.com/new/3)
71	app	SELECT code, resolve_link(code, 'moved') FROM insert_links(urls('new', 3), space => 'moved')	f	(aaaaae,https://example.com/new/1) (aaaaaf,https://example.com/new/2) (aaaaag,https://example.com/new/3)
72	app	SELECT code, resolve_link(code, 'adopted') FROM insert_links(urls('new', 3), space => 'adopted')	f	(go-aaaaae,https://example.com/new/1) (go-aaaaaf,https://example.com/new/2) (go-aaaaag,https://example.com/new/3)
73	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'tenants' ORDER BY code	f	(69usa3,https://example.com/old/3) (Expired,https://example.com/expired) (me2pq4,https://example.com/old/1) (y9nhyj,https://example.com/old/2)
74	app	SELECT length(code), resolve_link(code, 'tenants') FROM insert_link('https://a.example/', space => 'tenants') code	f	(6,https://a.example/)
75	app	SELECT length(code), resolve_link(code, 'tenants') FROM insert_links(urls('new', 3), space => 'tenants')	f	(6,https://example.com/new/1) (6,https://example.com/new/2) (6,https://example.com/new/3)
76	app	INSERT INTO pages (site, slug, address)\n     VALUES (1, NULL, ' https://example.com/ '), (3, 'Docs/v1.2', 'https://example.com/')\n     RETURNING site, slug, address	f	(1,bbfe98,https://example.com/) (3,Docs/v1.2,https://example.com/)
77	app	UPDATE pages SET title = 'Old' WHERE slug = 'admin' RETURNING slug, address	f	(admin," javascript:old() ")
78	app	INSERT INTO adopted (url) VALUES ('https://example.com/') RETURNING code	f	(go-aaaaah)
79	app	INSERT INTO coupons (percent) VALUES (5)\n     RETURNING shortcode.parse_code(code::text, 'coupons') = code::text	f	(t)
81	app	INSERT INTO pages (slug, address) VALUES ('Login', 'https://a.example/') RETURNING 1	t	42939
82	app	INSERT INTO pages (slug, address) VALUES ('a_b', 'https://a.example/') RETURNING 1	t	22P02
83	app	SELECT insert_link('https://example.com/', 'DOCS/V1.2', space => 'pages')	t	23505
84	app	INSERT INTO adopted (code, url) VALUES ('shop', 'https://a.example/') RETURNING 1	t	42939
85	reader	SELECT shortcode.find_code('Expired', 'pages')	t	42501
86	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'offers' ORDER BY code	f	(pdinvu,https://example.com/old/3) (x22ytq,https://example.com/old/1) (z9rit3,https://example.com/old/2)
87	app	SELECT code, resolve_link(code, 'offers') FROM insert_link('https://a.example/', space => 'offers') code	f	(satknj,https://a.example/)
88	app	SELECT code, resolve_link(code, 'offers') FROM insert_links(urls('new', 3), space => 'offers')	f	(rcd3p2,https://example.com/new/1) (ahjn86,https://example.com/new/2) (2rhr4k,https://example.com/new/3)
89	app	SELECT * FROM typed_offers	f	(MENU,live,lunch,https://example.com/menu) (lunch,live,lunch,https://example.com/menu) (native,live,native,myapp://open) (gone,retired,gone,) (banned,disabled,banned,) (soon,not_started,soon,) (over,expired,over,) (never,unknown,,)
90	app	UPDATE offers SET code = 'dinner' WHERE code = 'lunch' RETURNING code	f	(dinner)
91	app	DELETE FROM offers WHERE code = 'native' RETURNING code	f	(native)
92	app	SELECT * FROM typed_offers	f	(MENU,live,dinner,https://example.com/menu) (lunch,live,dinner,https://example.com/menu) (native,retired,native,) (gone,retired,gone,) (banned,disabled,banned,) (soon,not_started,soon,) (over,expired,over,) (never,unknown,,)
93	app	SELECT shortcode.lookup('SAVE10', 'discounts', store) FROM unnest('{1,2}'::text[]) AS store	f	("(live,SAVE10,)") ("(unknown,,)")
94	app	SELECT shortcode.lookup(lower(code), 'vouchers') FROM vouchers ORDER BY code	f	("(live,AUTUMN-TBGG-M00S,)") ("(live,SPRING-T4AN-CADY,)")
95	app	INSERT INTO vouchers (campaign) VALUES ('winter') RETURNING left(code::text, 7)	f	(WINTER-)
96	app	SELECT shortcode.lookup('shown', 'unheeded')	f	("(disabled,shown,)")
97	app	SELECT insert_link('https://example.com/', 'gone', space => 'offers')	t	23505
98	app	INSERT INTO offers (code, url) VALUES ('menu', 'https://example.com/') RETURNING 1	t	23505
99	app	SELECT shortcode.lookup(typed, 'articles')\n     FROM unnest('{café,leaked,fresh,hidden,over,never}'::text[]) AS typed	f	("(retired,café,)") ("(retired,leaked,)") ("(live,fresh,https://example.com/leaked)") ("(disabled,hidden,)") ("(expired,over,)") ("(unknown,,)")
100	app	SELECT shortcode.lookup('leaked', 'articles', '2')	f	("(live,leaked,https://example.org/)")
101	app	SELECT shortcode.lookup(typed, 'menus') FROM unnest('{MENU,lunch,shut}'::text[]) AS typed	f	("(live,lunch,https://example.com/menu)") ("(live,lunch,https://example.com/menu)") ("(disabled,shut,)")
102	app	SELECT shortcode.lookup('WITHDRAWN')	f	("(retired,Withdrawn,)")
103	app	SELECT shortcode.lookup(public_id, 'members') FROM members	f	("(live,cus_hxqs2bitkj,)")
104	app	INSERT INTO members (id) VALUES (2) RETURNING length(public_id)	f	(14)
105	app	INSERT INTO pins DEFAULT VALUES RETURNING length(code)	f	(6)
106	app	INSERT INTO articles (code, url) VALUES ('café', 'https://example.com/') RETURNING 1	t	23505
107	app	SELECT insert_link('https://example.com/', 'menu', space => 'menus')	t	23505
108	app	INSERT INTO members VALUES (3, 'undefined') RETURNING 1	t	22P02
\.


--
-- Data for Name: hash; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.hash (code, url, created_at, expires_at, reusable) FROM stdin;
0vvt09	https://example.com/old/2	2027-01-01 00:30:36.349521+00	\N	t
52jnnf	https://example.com/old/1	2027-01-01 00:30:36.349521+00	\N	t
nijikc	https://example.com/old/3	2027-01-01 00:30:36.349521+00	\N	t
Sale-2030	https://example.com/é	2027-01-01 00:30:36.349521+00	\N	f
hlah82	https://example.com/lasting	2027-01-01 00:30:36.349521+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2027-01-01 00:30:36.349521+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: import_report; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.import_report (line, code, url, status, error_code, message) FROM stdin;
2	aB3	https://example.com/lower	inserted	\N	\N
3	Ab3	https://example.com/upper	inserted	\N	\N
4	blog/faq	https://example.com/faq	inserted	\N	\N
5	broken	example.com	refused	22023	URL has no scheme: "example.com"
\.


--
-- Data for Name: invites; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.invites (token, note) FROM stdin;
8ryp4x	1
p45xvy	2
cjd8qy	3
\.


--
-- Data for Name: invoices; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.invoices (code, url, created_at, expires_at, reusable) FROM stdin;
inv_334d5g2	https://example.com/old/2	2027-01-01 00:30:36.521447+00	\N	f
inv_btu8eda	https://example.com/old/3	2027-01-01 00:30:36.521447+00	\N	f
inv_i68f4ue	https://example.com/old/1	2027-01-01 00:30:36.521447+00	\N	f
Expired	https://example.com/expired	2027-01-01 00:30:36.521447+00	\N	f
\.


--
-- Data for Name: lasting; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.lasting (code, url, expires_at) FROM stdin;
aaaaaa	https://example.com/old/1	\N
aaaaab	https://example.com/old/2	\N
aaaaac	https://example.com/old/3	\N
Expired	https://example.com/expired	2001-01-01 00:00:00+00
\.


--
-- Data for Name: leased; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.leased (space, code) FROM stdin;
counter	S
counter	T
counter	U
counter	V
counter	W
scrambled	k3zw
scrambled	gd36
scrambled	3r9z
scrambled	nzca
scrambled	c6e7
snowflake	bu2xzk33scpaa
snowflake	bu2xzk33scpab
snowflake	bu2xzk33scpac
snowflake	bu2xzk33scpad
snowflake	bu2xzk33scpae
pool	h2
pool	tz
pool	sv
pool	uy
pool	pj
\.


--
-- Data for Name: listed; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.listed (code, url, created_at, expires_at, reusable) FROM stdin;
55555	https://example.com/old/1	2027-01-01 00:30:36.349521+00	\N	f
5555h	https://example.com/old/2	2027-01-01 00:30:36.349521+00	\N	f
5555i	https://example.com/old/3	2027-01-01 00:30:36.349521+00	\N	f
Sale-2030	https://example.com/é	2027-01-01 00:30:36.349521+00	\N	f
55557	https://example.com/lasting	2027-01-01 00:30:36.349521+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2027-01-01 00:30:36.349521+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.members (id, public_id) FROM stdin;
1	cus_hxqs2bitkj
\.


--
-- Data for Name: menus; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.menus (code, url, state) FROM stdin;
shut	https://example.com/shut	closed
lunch	https://example.com/menu	\N
\.


--
-- Data for Name: moved; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.moved (code, url, title, created_at, expires_at) FROM stdin;
Ab3	https://example.com/upper	\N	2019-03-05 00:00:00+00	\N
aB3	https://example.com/lower	\N	2019-03-04 05:06:07+00	\N
blog/faq	https://example.com/faq	\N	2019-03-06 00:00:00+00	\N
aaaaaa	https://example.com/old/1	\N	2020-01-01 00:00:00+00	\N
aaaaab	https://example.com/old/2	\N	2020-01-01 00:00:00+00	\N
aaaaac	https://example.com/old/3	\N	2020-01-01 00:00:00+00	\N
Expired	https://example.com/expired	\N	2020-01-01 00:00:00+00	\N
\.


--
-- Data for Name: offer_history; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.offer_history (code, moved_to, retired_at) FROM stdin;
menu	lunch	2027-01-01 00:30:36.62211+00
gone	\N	2027-01-01 00:30:36.622918+00
\.


--
-- Data for Name: offers; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.offers (code, url, banned, valid_since, expires_at) FROM stdin;
native	myapp://open	f	\N	\N
banned	https://example.com/banned	t	\N	\N
soon	https://example.com/soon	f	2999-01-01 00:00:00+00	\N
over	https://example.com/over	f	\N	2001-01-01 00:00:00+00
lunch	https://example.com/menu	f	\N	\N
pdinvu	https://example.com/old/3	f	\N	\N
x22ytq	https://example.com/old/1	f	\N	\N
z9rit3	https://example.com/old/2	f	\N	\N
\.


--
-- Data for Name: own; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.own (id, slug, target, clicks, expires_at) FROM stdin;
1	aaaaaa	https://example.com/old/1	0	\N
2	aaaaab	https://example.com/old/2	0	\N
3	aaaaac	https://example.com/old/3	0	\N
4	Sale-2030	https://example.com/é	0	\N
5	aaaaad	https://example.com/lasting	0	2999-01-01
6	Expired	https://example.com/expired	0	2001-01-01
\.


--
-- Data for Name: pages; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.pages (id, site, slug, address, title, ends_at) FROM stdin;
1	1	admin	 javascript:old() 	\N	\N
2	1	Docs/v1.2	https://one.example/	\N	\N
3	2	docs/V1.2	https://two.example/	\N	\N
4	2	8r2q7b	https://two.example/guarded	\N	\N
5	1	cjzvzt	https://example.com/old/1	\N	\N
6	1	mb9cxm	https://example.com/old/2	\N	\N
7	1	wg5mft	https://example.com/old/3	\N	\N
8	1	Expired	https://example.com/expired	\N	2001-01-01 00:00:00+00
\.


--
-- Data for Name: parted_0; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.parted_0 (code, url, expires_at) FROM stdin;
s4fh8s	https://example.com/old/3	\N
ynb5ah	https://example.com/old/1	\N
vgtaq4	https://example.com/lasting	2999-01-01 00:00:00+00
\.


--
-- Data for Name: parted_1; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.parted_1 (code, url, expires_at) FROM stdin;
mdrdyj	https://example.com/old/2	\N
Sale-2030	https://example.com/é	\N
Expired	https://example.com/expired	2001-01-01 00:00:00+00
\.


--
-- Data for Name: pins; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.pins (code) FROM stdin;
\.


--
-- Data for Name: pool; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.pool (code, url, created_at, expires_at, reusable) FROM stdin;
iw	https://example.com/old/3	2027-01-01 00:30:36.349521+00	\N	f
uz	https://example.com/old/2	2027-01-01 00:30:36.349521+00	\N	f
xb	https://example.com/old/1	2027-01-01 00:30:36.349521+00	\N	f
Sale-2030	https://example.com/é	2027-01-01 00:30:36.349521+00	\N	f
zb	https://example.com/lasting	2027-01-01 00:30:36.349521+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2027-01-01 00:30:36.349521+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: printed; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.printed (space, code, url) FROM stdin;
counter	O	https://example.com/old/1
counter	P	https://example.com/old/2
counter	Q	https://example.com/old/3
counter	Sale-2030	https://example.com/é
counter	R	https://example.com/lasting
counter	Expired	https://example.com/expired
hash	52jnnf	https://example.com/old/1
hash	0vvt09	https://example.com/old/2
hash	nijikc	https://example.com/old/3
hash	Sale-2030	https://example.com/é
hash	hlah82	https://example.com/lasting
hash	Expired	https://example.com/expired
links	n7vbid	https://example.com/old/1
links	25f4w5	https://example.com/old/2
links	mwdxga	https://example.com/old/3
links	Sale-2030	https://example.com/é
links	92iy7p	https://example.com/lasting
links	Expired	https://example.com/expired
listed	55555	https://example.com/old/1
listed	5555h	https://example.com/old/2
listed	5555i	https://example.com/old/3
listed	Sale-2030	https://example.com/é
listed	55557	https://example.com/lasting
listed	Expired	https://example.com/expired
own	aaaaaa	https://example.com/old/1
own	aaaaab	https://example.com/old/2
own	aaaaac	https://example.com/old/3
own	Sale-2030	https://example.com/é
own	aaaaad	https://example.com/lasting
own	Expired	https://example.com/expired
parted	ynb5ah	https://example.com/old/1
parted	mdrdyj	https://example.com/old/2
parted	s4fh8s	https://example.com/old/3
parted	Sale-2030	https://example.com/é
parted	vgtaq4	https://example.com/lasting
parted	Expired	https://example.com/expired
pool	xb	https://example.com/old/1
pool	uz	https://example.com/old/2
pool	iw	https://example.com/old/3
pool	Sale-2030	https://example.com/é
pool	zb	https://example.com/lasting
pool	Expired	https://example.com/expired
random	wm	https://example.com/old/1
random	p9	https://example.com/old/2
random	x2	https://example.com/old/3
random	Sale-2030	https://example.com/é
random	dm	https://example.com/lasting
random	Expired	https://example.com/expired
scrambled	96ha	https://example.com/old/1
scrambled	z6i2	https://example.com/old/2
scrambled	ngf7	https://example.com/old/3
scrambled	Sale-2030	https://example.com/é
scrambled	78md	https://example.com/lasting
scrambled	Expired	https://example.com/expired
snowflake	bu2xzk322cpaa	https://example.com/old/1
snowflake	bu2xzk322cpab	https://example.com/old/2
snowflake	bu2xzk322cpac	https://example.com/old/3
snowflake	Sale-2030	https://example.com/é
snowflake	bu2xzk322cpad	https://example.com/lasting
snowflake	Expired	https://example.com/expired
pages	cjzvzt	https://example.com/old/1
pages	mb9cxm	https://example.com/old/2
pages	wg5mft	https://example.com/old/3
pages	Expired	https://example.com/expired
tenants	me2pq4	https://example.com/old/1
tenants	y9nhyj	https://example.com/old/2
tenants	69usa3	https://example.com/old/3
tenants	Expired	https://example.com/expired
invoices	inv_i68f4ue	https://example.com/old/1
invoices	inv_334d5g2	https://example.com/old/2
invoices	inv_btu8eda	https://example.com/old/3
invoices	Expired	https://example.com/expired
lasting	aaaaaa	https://example.com/old/1
lasting	aaaaab	https://example.com/old/2
lasting	aaaaac	https://example.com/old/3
lasting	Expired	https://example.com/expired
moved	aaaaaa	https://example.com/old/1
moved	aaaaab	https://example.com/old/2
moved	aaaaac	https://example.com/old/3
moved	Expired	https://example.com/expired
adopted	go-aaaaaa	https://example.com/old/1
adopted	go-aaaaab	https://example.com/old/2
adopted	go-aaaaac	https://example.com/old/3
adopted	Expired	https://example.com/expired
offers	x22ytq	https://example.com/old/1
offers	z9rit3	https://example.com/old/2
offers	pdinvu	https://example.com/old/3
\.


--
-- Data for Name: random; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.random (code, url, created_at, expires_at, reusable) FROM stdin;
p9	https://example.com/old/2	2027-01-01 00:30:36.349521+00	\N	f
wm	https://example.com/old/1	2027-01-01 00:30:36.349521+00	\N	f
x2	https://example.com/old/3	2027-01-01 00:30:36.349521+00	\N	f
Sale-2030	https://example.com/é	2027-01-01 00:30:36.349521+00	\N	f
dm	https://example.com/lasting	2027-01-01 00:30:36.349521+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2027-01-01 00:30:36.349521+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: renames; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.renames (a, b) FROM stdin;
Old	New
Gone	\N
\.


--
-- Data for Name: scrambled; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.scrambled (code, url, created_at, expires_at, reusable) FROM stdin;
96ha	https://example.com/old/1	2027-01-01 00:30:36.349521+00	\N	f
ngf7	https://example.com/old/3	2027-01-01 00:30:36.349521+00	\N	f
z6i2	https://example.com/old/2	2027-01-01 00:30:36.349521+00	\N	f
Sale-2030	https://example.com/é	2027-01-01 00:30:36.349521+00	\N	f
78md	https://example.com/lasting	2027-01-01 00:30:36.349521+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2027-01-01 00:30:36.349521+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: snowflake; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.snowflake (code, url, created_at, expires_at, reusable) FROM stdin;
bu2xzk322cpaa	https://example.com/old/1	2027-01-01 00:30:36.349521+00	\N	f
bu2xzk322cpab	https://example.com/old/2	2027-01-01 00:30:36.349521+00	\N	f
bu2xzk322cpac	https://example.com/old/3	2027-01-01 00:30:36.349521+00	\N	f
Sale-2030	https://example.com/é	2027-01-01 00:30:36.349521+00	\N	f
bu2xzk322cpad	https://example.com/lasting	2027-01-01 00:30:36.349521+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2027-01-01 00:30:36.349521+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: tenants_acme; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.tenants_acme (tenant, code, url, expires_at) FROM stdin;
acme	69usa3	https://example.com/old/3	\N
acme	me2pq4	https://example.com/old/1	\N
acme	y9nhyj	https://example.com/old/2	\N
acme	Expired	https://example.com/expired	\N
\.


--
-- Data for Name: tenants_rest; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.tenants_rest (tenant, code, url, expires_at) FROM stdin;
other	iq2zvj	https://example.com/guarded/1	\N
other	79ved6	https://example.com/guarded/2	\N
other	97t98g	https://example.com/guarded/3	\N
\.


--
-- Data for Name: unheeded; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.unheeded (code, url, banned, valid_from) FROM stdin;
shown	https://example.com/	t	2999-01-01
\.


--
-- Data for Name: visits; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.visits (code) FROM stdin;
25f4w5
mwdxga
n7vbid
Sale-2030
92iy7p
Expired
SALE-2030
\.


--
-- Data for Name: vouchers; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.vouchers (campaign, code) FROM stdin;
spring	SPRING-T4AN-CADY
autumn	AUTUMN-TBGG-M00S
\.


--
-- Data for Name: _history; Type: TABLE DATA; Schema: shortcode; Owner: pg_database_owner
--

COPY shortcode._history (space, scope, folded, code, moved_to, retired_at, by_deletion, is_revoked, tag) FROM stdin;
articles	=1	café	café	\N	2027-01-01 00:30:36.698005+00	t	t	128184494354093239
articles	=1	leaked	leaked	fresh	2027-01-01 00:30:36.698355+00	f	t	128184495059430681
menus		menu	Menu	lunch	2027-01-01 00:30:36.711242+00	f	f	-8338315841642373830
links		withdrawn	Withdrawn	\N	2027-01-01 00:30:36.723091+00	t	t	-1600296369117120773
\.


--
-- Data for Name: _pool; Type: TABLE DATA; Schema: shortcode; Owner: pg_database_owner
--

COPY shortcode._pool (space, code, leased, slot) FROM stdin;
pool	8i	f	428455420
pool	22	f	-226898468
pool	mn	f	-1349927536
pool	5d	f	-364155463
pool	ta	f	-414351836
pool	dt	f	719967715
pool	ng	f	-1153470530
pool	9b	f	2146595401
pool	td	f	-1347466019
pool	pi	f	-876830289
pool	8b	f	-1848724192
pool	6k	f	680829388
pool	37	f	-1382372203
pool	9c	f	-1061536717
pool	p6	f	-1753103560
pool	f6	f	-1337013844
pool	t9	f	-1037502983
pool	9g	f	1012242060
pool	yj	f	554498053
pool	r5	f	-1251356227
pool	t3	f	-148687004
pool	ab	f	-679126464
pool	ec	f	2139667912
pool	m6	f	-1876852878
pool	7i	f	-1473847944
pool	h2	t	-1544742564
pool	tz	t	382517601
pool	sv	t	-1344497873
pool	uy	t	1970053969
pool	pj	t	-2033605350
\.


--
-- Data for Name: _settings; Type: TABLE DATA; Schema: shortcode; Owner: pg_database_owner
--

COPY shortcode._settings (name, sequence, made_table, key_given, counted_at, occupied, url_column, strategy, alphabet, min_length, max_length, max_fill, max_attempts, reserved, blocked, schemes, reuse, node, nodes, block_size, epoch, key, expires_column, scope_column, ignore_case, alias_pattern, guard, format, live_when, starts_column, history_table, settings) FROM stdin;
links	shortcode.links_code_seq	f	f	0	{}	url	random	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www,pricing}	{beaner,8eaner,b3aner,83aner,be4ner,8e4ner,b34ner,834ner,bean3r,8ean3r,b3an3r,83an3r,be4n3r,8e4n3r,b34n3r,834n3r,chink,ch1nk,coon,c0on,co0n,c00n,dago,d4go,da6o,d46o,da9o,d49o,dag0,d4g0,da60,d460,da90,d490,darkie,d4rkie,dark1e,d4rk1e,darki3,d4rki3,dark13,d4rk13,darky,d4rky,dyke,dyk3,fag,f4g,fa6,f46,fa9,f49,gook,6ook,9ook,g0ok,60ok,90ok,go0k,6o0k,9o0k,g00k,600k,900k,gyp,6yp,9yp,heeb,h3eb,he3b,h33b,hee8,h3e8,he38,h338,heil,h3il,he1l,h31l,hei1,h3i1,he11,h311,hitler,h1tler,hi7ler,h17ler,hit1er,h1t1er,hi71er,h171er,hitl3r,h1tl3r,hi7l3r,h17l3r,hit13r,h1t13r,hi713r,h1713r,homo,h0mo,hom0,h0m0,honky,h0nky,injun,1njun,jap,j4p,jigab,j1gab,ji6ab,j16ab,ji9ab,j19ab,jig4b,j1g4b,ji64b,j164b,ji94b,j194b,jiga8,j1ga8,ji6a8,j16a8,ji9a8,j19a8,jig48,j1g48,ji648,j1648,ji948,j1948,kaffir,k4ffir,kaff1r,k4ff1r,kafir,k4fir,kaf1r,k4f1r,kike,k1ke,kik3,k1k3,kkk,kyke,kyk3,lesb,1esb,l3sb,13sb,le5b,1e5b,l35b,135b,les8,1es8,l3s8,13s8,le58,1e58,l358,mong,m0ng,mon6,m0n6,mon9,m0n9,muzzi,mu2zi,muz2i,mu22i,muzz1,mu2z1,muz21,mu221,nazi,n4zi,na2i,n42i,naz1,n4z1,na21,n421,nig,n1g,ni6,n16,ni9,n19,paki,p4ki,pak1,p4k1,poof,p0of,po0f,p00f,queer,qu3er,que3r,qu33r,raghe,r4ghe,ra6he,r46he,ra9he,r49he,ragh3,r4gh3,ra6h3,r46h3,ra9h3,r49h3,redskin,r3dskin,red5kin,r3d5kin,redsk1n,r3dsk1n,red5k1n,r3d5k1n,sambo,5ambo,s4mbo,54mbo,sam8o,5am8o,s4m8o,54m8o,samb0,5amb0,s4mb0,54mb0,sam80,5am80,s4m80,54m80,shemal,5hemal,sh3mal,5h3mal,shem4l,5hem4l,sh3m4l,5h3m4l,shema1,5hema1,sh3ma1,5h3ma1,shem41,5hem41,sh3m41,5h3m41,spast,5past,sp4st,5p4st,spa5t,5pa5t,sp45t,5p45t,spas7,5pas7,sp4s7,5p4s7,spa57,5pa57,sp457,5p457,spaz,5paz,sp4z,5p4z,spa2,5pa2,sp42,5p42,spic,5pic,sp1c,5p1c,squaw,5quaw,squ4w,5qu4w,tard,7ard,t4rd,74rd,towelh,7owelh,t0welh,70welh,tow3lh,7ow3lh,t0w3lh,70w3lh,towe1h,7owe1h,t0we1h,70we1h,tow31h,7ow31h,t0w31h,70w31h,trann,7rann,tr4nn,7r4nn,wetbac,w3tbac,we7bac,w37bac,wet8ac,w3t8ac,we78ac,w378ac,wetb4c,w3tb4c,we7b4c,w37b4c,wet84c,w3t84c,we784c,w3784c,wog,w0g,wo6,w06,wo9,w09,wop,w0p,yid,y1d,anal,4nal,an4l,4n4l,ana1,4na1,an41,4n41,anus,4nus,anu5,4nu5,arse,4rse,ar5e,4r5e,ars3,4rs3,ar53,4r53,ass,4ss,a5s,45s,as5,4s5,a55,bitch,8itch,b1tch,81tch,bi7ch,8i7ch,b17ch,817ch,blowj,8lowj,b1owj,81owj,bl0wj,8l0wj,b10wj,810wj,bollo,8ollo,b0llo,80llo,bo1lo,8o1lo,b01lo,801lo,bol1o,8ol1o,b0l1o,80l1o,bo11o,8o11o,b011o,8011o,boll0,8oll0,b0ll0,80ll0,bo1l0,8o1l0,b01l0,801l0,bol10,8ol10,b0l10,80l10,bo110,8o110,b0110,boner,8oner,b0ner,80ner,bon3r,8on3r,b0n3r,80n3r,boob,8oob,b0ob,80ob,bo0b,8o0b,b00b,800b,boo8,8oo8,b0o8,80o8,bo08,8o08,b008,butt,8utt,bu7t,8u7t,but7,8ut7,bu77,8u77,clit,c1it,cl1t,c11t,cli7,c1i7,cl17,c117,cock,c0ck,crap,cr4p,cum,cunt,cun7,dick,d1ck,dildo,d1ldo,di1do,d11do,dild0,d1ld0,di1d0,d11d0,fck,felch,f3lch,fe1ch,f31ch,fuc,fuk,fuq,fvck,handj,h4ndj,horny,h0rny,incest,1ncest,inc3st,1nc3st,ince5t,1nce5t,inc35t,1nc35t,inces7,1nces7,inc3s7,1nc3s7,ince57,1nce57,inc357,1nc357,jism,j1sm,ji5m,j15m,jizz,j1zz,ji2z,j12z,jiz2,j1z2,ji22,j122,kunt,kun7,milf,m1lf,mi1f,m11f,nonce,n0nce,nonc3,n0nc3,nude,nud3,orgas,0rgas,or6as,0r6as,or9as,0r9as,org4s,0rg4s,or64s,0r64s,or94s,0r94s,orga5,0rga5,or6a5,0r6a5,or9a5,0r9a5,org45,0rg45,or645,0r645,or945,0r945,orgy,0rgy,or6y,0r6y,or9y,0r9y,paedo,p4edo,pa3do,p43do,paed0,p4ed0,pa3d0,p43d0,pedo,p3do,ped0,p3d0,penis,p3nis,pen1s,p3n1s,peni5,p3ni5,pen15,p3n15,phuc,phuk,piss,p1ss,pi5s,p15s,pis5,p1s5,pi55,p155,poon,p0on,po0n,p00n,porn,p0rn,prick,pr1ck,puss,pu5s,pus5,pu55,quim,qu1m,rape,r4pe,rap3,r4p3,rapis,r4pis,rap1s,r4p1s,rapi5,r4pi5,rap15,r4p15,rimj,r1mj,semen,5emen,s3men,53men,sem3n,5em3n,s3m3n,53m3n,sex,5ex,s3x,53x,shit,5hit,sh1t,5h1t,shi7,5hi7,sh17,5h17,skank,5kank,sk4nk,5k4nk,slut,5lut,s1ut,51ut,slu7,5lu7,s1u7,51u7,smut,5mut,smu7,5mu7,sperm,5perm,sp3rm,5p3rm,suck,5uck,tit,7it,t1t,71t,ti7,7i7,t17,turd,7urd,twat,7wat,tw4t,7w4t,twa7,7wa7,tw47,7w47,vagin,v4gin,va6in,v46in,va9in,v49in,vag1n,v4g1n,va61n,v461n,va91n,v491n,vulva,vu1va,vulv4,vu1v4,wank,w4nk,xxx,arsch,4rsch,ar5ch,4r5ch,fick,f1ck,fotz,f0tz,fo7z,f07z,fot2,f0t2,fo72,f072,hure,hur3,kack,k4ck,kanak,k4nak,kan4k,k4n4k,muschi,mu5chi,musch1,mu5ch1,neger,n3ger,ne6er,n36er,ne9er,n39er,neg3r,n3g3r,ne63r,n363r,ne93r,n393r,nutte,nu7te,nut7e,nu77e,nutt3,nu7t3,nut73,nu773,scheis,5cheis,sch3is,5ch3is,sche1s,5che1s,sch31s,5ch31s,schei5,5chei5,sch3i5,5ch3i5,sche15,5che15,sch315,5ch315,schlamp,5chlamp,sch1amp,5ch1amp,schl4mp,5chl4mp,sch14mp,5ch14mp,schwuch,5chwuch,tunte,7unte,tun7e,7un7e,tunt3,7unt3,tun73,7un73,votz,v0tz,vo7z,v07z,vot2,v0t2,vo72,v072,wichs,w1chs,wich5,w1ch5,wix,w1x,zigeun,2igeun,z1geun,21geun,zi6eun,2i6eun,z16eun,216eun,zi9eun,2i9eun,z19eun,219eun,zig3un,2ig3un,z1g3un,21g3un,zi63un,2i63un,z163un,2163un,zi93un,2i93un,z193un,2193un,bicot,8icot,b1cot,81cot,bic0t,8ic0t,b1c0t,81c0t,bico7,8ico7,b1co7,81co7,bic07,8ic07,b1c07,81c07,bite,8ite,b1te,81te,bi7e,8i7e,b17e,817e,bit3,8it3,b1t3,81t3,bi73,8i73,b173,bougn,8ougn,b0ugn,80ugn,bou6n,8ou6n,b0u6n,80u6n,bou9n,8ou9n,b0u9n,80u9n,chier,ch1er,chi3r,ch13r,conna,c0nna,conn4,c0nn4,couil,c0uil,cou1l,c0u1l,coui1,c0ui1,cou11,c0u11,encul,3ncul,encu1,3ncu1,fdp,foutr,f0utr,fou7r,f0u7r,merd,m3rd,negr,n3gr,ne6r,n36r,ne9r,n39r,nique,n1que,niqu3,n1qu3,pede,p3de,ped3,p3d3,pute,pu7e,put3,pu73,salop,5alop,s4lop,54lop,sa1op,5a1op,s41op,541op,sal0p,5al0p,s4l0p,54l0p,sa10p,5a10p,s410p,5410p,youpin,y0upin,youp1n,y0up1n,cabron,c4bron,ca8ron,c48ron,cabr0n,c4br0n,ca8r0n,c48r0n,ching,ch1ng,chin6,ch1n6,chin9,ch1n9,cono,c0no,con0,c0n0,culo,cu1o,cul0,cu10,joder,j0der,jod3r,j0d3r,joto,j0to,jo7o,j07o,jot0,j0t0,jo70,j070,maric,m4ric,mar1c,m4r1c,mierd,m1erd,mi3rd,m13rd,pendej,p3ndej,pend3j,p3nd3j,polla,p0lla,po1la,p01la,pol1a,p0l1a,po11a,p011a,poll4,p0ll4,po1l4,p01l4,pol14,p0l14,po114,p0114,puta,pu7a,put4,pu74,puto,pu7o,put0,pu70,sudaca,5udaca,sud4ca,5ud4ca,sudac4,5udac4,sud4c4,5ud4c4,verga,v3rga,ver6a,v3r6a,ver9a,v3r9a,verg4,v3rg4,ver64,v3r64,ver94,v3r94,zorra,2orra,z0rra,20rra,zorr4,2orr4,z0rr4,20rr4,cazz,c4zz,ca2z,c42z,caz2,c4z2,ca22,c422,fancul,f4ncul,fancu1,f4ncu1,fica,f1ca,fic4,f1c4,figa,f1ga,fi6a,f16a,fi9a,f19a,fig4,f1g4,fi64,f164,fi94,f194,froci,fr0ci,froc1,fr0c1,minchi,m1nchi,minch1,m1nch1,putta,pu7ta,put7a,pu77a,putt4,pu7t4,put74,pu774,ricchi,r1cchi,ricch1,r1cch1,sborr,5borr,s8orr,58orr,sb0rr,5b0rr,s80rr,580rr,stronz,5tronz,s7ronz,57ronz,str0nz,5tr0nz,s7r0nz,57r0nz,stron2,5tron2,s7ron2,57ron2,str0n2,5tr0n2,s7r0n2,57r0n2,terron,7erron,t3rron,73rron,terr0n,7err0n,t3rr0n,73rr0n,troia,7roia,tr0ia,7r0ia,tro1a,7ro1a,tr01a,7r01a,troi4,7roi4,tr0i4,7r0i4,tro14,7ro14,tr014,7r014,bicha,8icha,b1cha,81cha,bich4,8ich4,b1ch4,81ch4,bucet,8ucet,buc3t,8uc3t,buce7,8uce7,buc37,8uc37,caralh,c4ralh,car4lh,c4r4lh,cara1h,c4ra1h,car41h,c4r41h,cuzao,cu2ao,cuz4o,cu24o,cuza0,cu2a0,cuz40,cu240,foda,f0da,fod4,f0d4,fode,f0de,fod3,f0d3,piroc,p1roc,pir0c,p1r0c,porra,p0rra,porr4,p0rr4,viado,v1ado,vi4do,v14do,viad0,v1ad0,vi4d0,v14d0,xota,x0ta,xo7a,x07a,xot4,x0t4,xo74,x074,flikk,f1ikk,fl1kk,f11kk,hoer,h0er,ho3r,h03r,kanker,k4nker,kank3r,k4nk3r,kloot,k1oot,kl0ot,k10ot,klo0t,k1o0t,kl00t,k100t,kloo7,k1oo7,kl0o7,k10o7,klo07,k1o07,kl007,k1007,kut,ku7,lul,1ul,lu1,1u1,neuk,n3uk,nikker,n1kker,nikk3r,n1kk3r,slet,5let,s1et,51et,sl3t,5l3t,s13t,513t,sle7,5le7,s1e7,51e7,sl37,5l37,s137,tyfus,7yfus,tyfu5,7yfu5,cipa,c1pa,cip4,c1p4,cwel,cw3l,cwe1,cw31,czarnuch,c2arnuch,cz4rnuch,c24rnuch,dupa,dup4,dziwk,d2iwk,dz1wk,d21wk,gown,6own,9own,g0wn,60wn,90wn,huj,jeb,j3b,je8,j38,kurw,pedal,p3dal,ped4l,p3d4l,peda1,p3da1,ped41,p3d41,pierd,p1erd,pi3rd,p13rd,faen,f4en,fa3n,f43n,fisse,f1sse,fi5se,f15se,fis5e,f1s5e,fi55e,f155e,fiss3,f1ss3,fi5s3,f15s3,fis53,f1s53,fi553,f1553,fitt,f1tt,fi7t,f17t,fit7,f1t7,fi77,f177,helvet,h3lvet,he1vet,h31vet,helv3t,h3lv3t,he1v3t,h31v3t,helve7,h3lve7,he1ve7,h31ve7,helv37,h3lv37,he1v37,h31v37,hora,h0ra,hor4,h0r4,hore,h0re,hor3,h0r3,huora,hu0ra,huor4,hu0r4,javl,j4vl,jav1,j4v1,knul,knu1,kuk,kusse,ku5se,kus5e,ku55e,kuss3,ku5s3,kus53,ku553,kyrpa,kyrp4,luder,1uder,lud3r,1ud3r,mulkku,mu1kku,neeker,n3eker,ne3ker,n33ker,neek3r,n3ek3r,ne3k3r,n33k3r,paska,p4ska,pa5ka,p45ka,pask4,p4sk4,pa5k4,p45k4,perke,p3rke,perk3,p3rk3,pik,p1k,pillu,p1llu,pi1lu,p11lu,pil1u,p1l1u,pi11u,p111u,runk,skit,5kit,sk1t,5k1t,ski7,5ki7,sk17,5k17,tussa,7ussa,tu5sa,7u5sa,tus5a,7us5a,tu55a,7u55a,tuss4,7uss4,tu5s4,7u5s4,tus54,7us54,tu554,7u554,vittu,v1ttu,vi7tu,v17tu,vit7u,v1t7u,vi77u,v177u,bliad,8liad,b1iad,81iad,bl1ad,8l1ad,b11ad,811ad,bli4d,8li4d,b1i4d,81i4d,bl14d,8l14d,b114d,8114d,blja,8lja,b1ja,81ja,blj4,8lj4,b1j4,81j4,blya,8lya,b1ya,81ya,bly4,8ly4,b1y4,81y4,churk,cyka,cyk4,droch,dr0ch,eba,3ba,e8a,38a,eb4,3b4,e84,gandon,6andon,9andon,g4ndon,64ndon,94ndon,gand0n,6and0n,9and0n,g4nd0n,64nd0n,94nd0n,govn,6ovn,9ovn,g0vn,60vn,90vn,hui,hu1,huy,khach,kh4ch,mudak,mud4k,pidar,p1dar,pid4r,p1d4r,pidor,p1dor,pid0r,p1d0r,pizd,p1zd,pi2d,p12d,shlyu,5hlyu,sh1yu,5h1yu,suka,5uka,suk4,5uk4,xuy,yob,y0b,yo8,y08,zalup,2alup,z4lup,24lup,za1up,2a1up,z41up,241up,zhid,2hid,zh1d,2h1d,zhop,2hop,zh0p,2h0p,bdsm,8dsm,bd5m,8d5m,nsfw,n5fw,pthc,p7hc}	{https,mailto}	t	0	1	1000000	2026-01-01 00:00:00+00	\\xa2a4b4062d0dfa58529c7acd346f78c7	expires_at	\N	\N	\N	t	\N	\N	\N	\N	{"history": "retire"}
random	public.random_code_seq	t	f	0	{}	url	random	unambiguous	2	32	0.05	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xabf05de74e42fa1a7e8a2fdb33329abc	expires_at	\N	t	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.random"]}
counter	public.counter_code_seq	t	f	0	{}	url	counter	base62	1	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{x}	{http,https}	f	1	3	50	2026-01-01 00:00:00+00	\\x1f9093b73f07552b905fdb3888a4ed00	expires_at	\N	f	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.counter"]}
scrambled	public.scrambled_code_seq	t	f	0	{}	url	scrambled	unambiguous	4	32	0.0001	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xcc0390565abcacba3df3b117bbbbe973	expires_at	\N	t	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.scrambled"]}
snowflake	public.snowflake_code_seq	t	f	0	{}	url	snowflake	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	77	1	1000000	2020-02-03 04:05:06.789+00	\\xa9d13279e4677b963455a3c00c53f15d	expires_at	\N	t	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.snowflake"]}
pool	public.pool_code_seq	t	f	0	{}	url	pool	unambiguous	2	2	1	1000	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xe1a87161969a0abc19f2ac7c2902c8d8	expires_at	\N	t	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.pool"]}
listed	public.listed_code_seq	t	f	0	{}	url	counter	symbols:5hi7	5	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{beaner,8eaner,b3aner,83aner,be4ner,8e4ner,b34ner,834ner,bean3r,8ean3r,b3an3r,83an3r,be4n3r,8e4n3r,b34n3r,834n3r,chink,ch1nk,coon,c0on,co0n,c00n,dago,d4go,da6o,d46o,da9o,d49o,dag0,d4g0,da60,d460,da90,d490,darkie,d4rkie,dark1e,d4rk1e,darki3,d4rki3,dark13,d4rk13,darky,d4rky,dyke,dyk3,fag,f4g,fa6,f46,fa9,f49,gook,6ook,9ook,g0ok,60ok,90ok,go0k,6o0k,9o0k,g00k,600k,900k,gyp,6yp,9yp,heeb,h3eb,he3b,h33b,hee8,h3e8,he38,h338,heil,h3il,he1l,h31l,hei1,h3i1,he11,h311,hitler,h1tler,hi7ler,h17ler,hit1er,h1t1er,hi71er,h171er,hitl3r,h1tl3r,hi7l3r,h17l3r,hit13r,h1t13r,hi713r,h1713r,homo,h0mo,hom0,h0m0,honky,h0nky,injun,1njun,jap,j4p,jigab,j1gab,ji6ab,j16ab,ji9ab,j19ab,jig4b,j1g4b,ji64b,j164b,ji94b,j194b,jiga8,j1ga8,ji6a8,j16a8,ji9a8,j19a8,jig48,j1g48,ji648,j1648,ji948,j1948,kaffir,k4ffir,kaff1r,k4ff1r,kafir,k4fir,kaf1r,k4f1r,kike,k1ke,kik3,k1k3,kkk,kyke,kyk3,lesb,1esb,l3sb,13sb,le5b,1e5b,l35b,135b,les8,1es8,l3s8,13s8,le58,1e58,l358,mong,m0ng,mon6,m0n6,mon9,m0n9,muzzi,mu2zi,muz2i,mu22i,muzz1,mu2z1,muz21,mu221,nazi,n4zi,na2i,n42i,naz1,n4z1,na21,n421,nig,n1g,ni6,n16,ni9,n19,paki,p4ki,pak1,p4k1,poof,p0of,po0f,p00f,queer,qu3er,que3r,qu33r,raghe,r4ghe,ra6he,r46he,ra9he,r49he,ragh3,r4gh3,ra6h3,r46h3,ra9h3,r49h3,redskin,r3dskin,red5kin,r3d5kin,redsk1n,r3dsk1n,red5k1n,r3d5k1n,sambo,5ambo,s4mbo,54mbo,sam8o,5am8o,s4m8o,54m8o,samb0,5amb0,s4mb0,54mb0,sam80,5am80,s4m80,54m80,shemal,5hemal,sh3mal,5h3mal,shem4l,5hem4l,sh3m4l,5h3m4l,shema1,5hema1,sh3ma1,5h3ma1,shem41,5hem41,sh3m41,5h3m41,spast,5past,sp4st,5p4st,spa5t,5pa5t,sp45t,5p45t,spas7,5pas7,sp4s7,5p4s7,spa57,5pa57,sp457,5p457,spaz,5paz,sp4z,5p4z,spa2,5pa2,sp42,5p42,spic,5pic,sp1c,5p1c,squaw,5quaw,squ4w,5qu4w,tard,7ard,t4rd,74rd,towelh,7owelh,t0welh,70welh,tow3lh,7ow3lh,t0w3lh,70w3lh,towe1h,7owe1h,t0we1h,70we1h,tow31h,7ow31h,t0w31h,70w31h,trann,7rann,tr4nn,7r4nn,wetbac,w3tbac,we7bac,w37bac,wet8ac,w3t8ac,we78ac,w378ac,wetb4c,w3tb4c,we7b4c,w37b4c,wet84c,w3t84c,we784c,w3784c,wog,w0g,wo6,w06,wo9,w09,wop,w0p,yid,y1d,anal,4nal,an4l,4n4l,ana1,4na1,an41,4n41,anus,4nus,anu5,4nu5,arse,4rse,ar5e,4r5e,ars3,4rs3,ar53,4r53,ass,4ss,a5s,45s,as5,4s5,a55,bitch,8itch,b1tch,81tch,bi7ch,8i7ch,b17ch,817ch,blowj,8lowj,b1owj,81owj,bl0wj,8l0wj,b10wj,810wj,bollo,8ollo,b0llo,80llo,bo1lo,8o1lo,b01lo,801lo,bol1o,8ol1o,b0l1o,80l1o,bo11o,8o11o,b011o,8011o,boll0,8oll0,b0ll0,80ll0,bo1l0,8o1l0,b01l0,801l0,bol10,8ol10,b0l10,80l10,bo110,8o110,b0110,boner,8oner,b0ner,80ner,bon3r,8on3r,b0n3r,80n3r,boob,8oob,b0ob,80ob,bo0b,8o0b,b00b,800b,boo8,8oo8,b0o8,80o8,bo08,8o08,b008,butt,8utt,bu7t,8u7t,but7,8ut7,bu77,8u77,clit,c1it,cl1t,c11t,cli7,c1i7,cl17,c117,cock,c0ck,crap,cr4p,cum,cunt,cun7,dick,d1ck,dildo,d1ldo,di1do,d11do,dild0,d1ld0,di1d0,d11d0,fck,felch,f3lch,fe1ch,f31ch,fuc,fuk,fuq,fvck,handj,h4ndj,horny,h0rny,incest,1ncest,inc3st,1nc3st,ince5t,1nce5t,inc35t,1nc35t,inces7,1nces7,inc3s7,1nc3s7,ince57,1nce57,inc357,1nc357,jism,j1sm,ji5m,j15m,jizz,j1zz,ji2z,j12z,jiz2,j1z2,ji22,j122,kunt,kun7,milf,m1lf,mi1f,m11f,nonce,n0nce,nonc3,n0nc3,nude,nud3,orgas,0rgas,or6as,0r6as,or9as,0r9as,org4s,0rg4s,or64s,0r64s,or94s,0r94s,orga5,0rga5,or6a5,0r6a5,or9a5,0r9a5,org45,0rg45,or645,0r645,or945,0r945,orgy,0rgy,or6y,0r6y,or9y,0r9y,paedo,p4edo,pa3do,p43do,paed0,p4ed0,pa3d0,p43d0,pedo,p3do,ped0,p3d0,penis,p3nis,pen1s,p3n1s,peni5,p3ni5,pen15,p3n15,phuc,phuk,piss,p1ss,pi5s,p15s,pis5,p1s5,pi55,p155,poon,p0on,po0n,p00n,porn,p0rn,prick,pr1ck,puss,pu5s,pus5,pu55,quim,qu1m,rape,r4pe,rap3,r4p3,rapis,r4pis,rap1s,r4p1s,rapi5,r4pi5,rap15,r4p15,rimj,r1mj,semen,5emen,s3men,53men,sem3n,5em3n,s3m3n,53m3n,sex,5ex,s3x,53x,shit,5hit,sh1t,5h1t,shi7,5hi7,sh17,5h17,skank,5kank,sk4nk,5k4nk,slut,5lut,s1ut,51ut,slu7,5lu7,s1u7,51u7,smut,5mut,smu7,5mu7,sperm,5perm,sp3rm,5p3rm,suck,5uck,tit,7it,t1t,71t,ti7,7i7,t17,turd,7urd,twat,7wat,tw4t,7w4t,twa7,7wa7,tw47,7w47,vagin,v4gin,va6in,v46in,va9in,v49in,vag1n,v4g1n,va61n,v461n,va91n,v491n,vulva,vu1va,vulv4,vu1v4,wank,w4nk,xxx,arsch,4rsch,ar5ch,4r5ch,fick,f1ck,fotz,f0tz,fo7z,f07z,fot2,f0t2,fo72,f072,hure,hur3,kack,k4ck,kanak,k4nak,kan4k,k4n4k,muschi,mu5chi,musch1,mu5ch1,neger,n3ger,ne6er,n36er,ne9er,n39er,neg3r,n3g3r,ne63r,n363r,ne93r,n393r,nutte,nu7te,nut7e,nu77e,nutt3,nu7t3,nut73,nu773,scheis,5cheis,sch3is,5ch3is,sche1s,5che1s,sch31s,5ch31s,schei5,5chei5,sch3i5,5ch3i5,sche15,5che15,sch315,5ch315,schlamp,5chlamp,sch1amp,5ch1amp,schl4mp,5chl4mp,sch14mp,5ch14mp,schwuch,5chwuch,tunte,7unte,tun7e,7un7e,tunt3,7unt3,tun73,7un73,votz,v0tz,vo7z,v07z,vot2,v0t2,vo72,v072,wichs,w1chs,wich5,w1ch5,wix,w1x,zigeun,2igeun,z1geun,21geun,zi6eun,2i6eun,z16eun,216eun,zi9eun,2i9eun,z19eun,219eun,zig3un,2ig3un,z1g3un,21g3un,zi63un,2i63un,z163un,2163un,zi93un,2i93un,z193un,2193un,bicot,8icot,b1cot,81cot,bic0t,8ic0t,b1c0t,81c0t,bico7,8ico7,b1co7,81co7,bic07,8ic07,b1c07,81c07,bite,8ite,b1te,81te,bi7e,8i7e,b17e,817e,bit3,8it3,b1t3,81t3,bi73,8i73,b173,bougn,8ougn,b0ugn,80ugn,bou6n,8ou6n,b0u6n,80u6n,bou9n,8ou9n,b0u9n,80u9n,chier,ch1er,chi3r,ch13r,conna,c0nna,conn4,c0nn4,couil,c0uil,cou1l,c0u1l,coui1,c0ui1,cou11,c0u11,encul,3ncul,encu1,3ncu1,fdp,foutr,f0utr,fou7r,f0u7r,merd,m3rd,negr,n3gr,ne6r,n36r,ne9r,n39r,nique,n1que,niqu3,n1qu3,pede,p3de,ped3,p3d3,pute,pu7e,put3,pu73,salop,5alop,s4lop,54lop,sa1op,5a1op,s41op,541op,sal0p,5al0p,s4l0p,54l0p,sa10p,5a10p,s410p,5410p,youpin,y0upin,youp1n,y0up1n,cabron,c4bron,ca8ron,c48ron,cabr0n,c4br0n,ca8r0n,c48r0n,ching,ch1ng,chin6,ch1n6,chin9,ch1n9,cono,c0no,con0,c0n0,culo,cu1o,cul0,cu10,joder,j0der,jod3r,j0d3r,joto,j0to,jo7o,j07o,jot0,j0t0,jo70,j070,maric,m4ric,mar1c,m4r1c,mierd,m1erd,mi3rd,m13rd,pendej,p3ndej,pend3j,p3nd3j,polla,p0lla,po1la,p01la,pol1a,p0l1a,po11a,p011a,poll4,p0ll4,po1l4,p01l4,pol14,p0l14,po114,p0114,puta,pu7a,put4,pu74,puto,pu7o,put0,pu70,sudaca,5udaca,sud4ca,5ud4ca,sudac4,5udac4,sud4c4,5ud4c4,verga,v3rga,ver6a,v3r6a,ver9a,v3r9a,verg4,v3rg4,ver64,v3r64,ver94,v3r94,zorra,2orra,z0rra,20rra,zorr4,2orr4,z0rr4,20rr4,cazz,c4zz,ca2z,c42z,caz2,c4z2,ca22,c422,fancul,f4ncul,fancu1,f4ncu1,fica,f1ca,fic4,f1c4,figa,f1ga,fi6a,f16a,fi9a,f19a,fig4,f1g4,fi64,f164,fi94,f194,froci,fr0ci,froc1,fr0c1,minchi,m1nchi,minch1,m1nch1,putta,pu7ta,put7a,pu77a,putt4,pu7t4,put74,pu774,ricchi,r1cchi,ricch1,r1cch1,sborr,5borr,s8orr,58orr,sb0rr,5b0rr,s80rr,580rr,stronz,5tronz,s7ronz,57ronz,str0nz,5tr0nz,s7r0nz,57r0nz,stron2,5tron2,s7ron2,57ron2,str0n2,5tr0n2,s7r0n2,57r0n2,terron,7erron,t3rron,73rron,terr0n,7err0n,t3rr0n,73rr0n,troia,7roia,tr0ia,7r0ia,tro1a,7ro1a,tr01a,7r01a,troi4,7roi4,tr0i4,7r0i4,tro14,7ro14,tr014,7r014,bicha,8icha,b1cha,81cha,bich4,8ich4,b1ch4,81ch4,bucet,8ucet,buc3t,8uc3t,buce7,8uce7,buc37,8uc37,caralh,c4ralh,car4lh,c4r4lh,cara1h,c4ra1h,car41h,c4r41h,cuzao,cu2ao,cuz4o,cu24o,cuza0,cu2a0,cuz40,cu240,foda,f0da,fod4,f0d4,fode,f0de,fod3,f0d3,piroc,p1roc,pir0c,p1r0c,porra,p0rra,porr4,p0rr4,viado,v1ado,vi4do,v14do,viad0,v1ad0,vi4d0,v14d0,xota,x0ta,xo7a,x07a,xot4,x0t4,xo74,x074,flikk,f1ikk,fl1kk,f11kk,hoer,h0er,ho3r,h03r,kanker,k4nker,kank3r,k4nk3r,kloot,k1oot,kl0ot,k10ot,klo0t,k1o0t,kl00t,k100t,kloo7,k1oo7,kl0o7,k10o7,klo07,k1o07,kl007,k1007,kut,ku7,lul,1ul,lu1,1u1,neuk,n3uk,nikker,n1kker,nikk3r,n1kk3r,slet,5let,s1et,51et,sl3t,5l3t,s13t,513t,sle7,5le7,s1e7,51e7,sl37,5l37,s137,tyfus,7yfus,tyfu5,7yfu5,cipa,c1pa,cip4,c1p4,cwel,cw3l,cwe1,cw31,czarnuch,c2arnuch,cz4rnuch,c24rnuch,dupa,dup4,dziwk,d2iwk,dz1wk,d21wk,gown,6own,9own,g0wn,60wn,90wn,huj,jeb,j3b,je8,j38,kurw,pedal,p3dal,ped4l,p3d4l,peda1,p3da1,ped41,p3d41,pierd,p1erd,pi3rd,p13rd,faen,f4en,fa3n,f43n,fisse,f1sse,fi5se,f15se,fis5e,f1s5e,fi55e,f155e,fiss3,f1ss3,fi5s3,f15s3,fis53,f1s53,fi553,f1553,fitt,f1tt,fi7t,f17t,fit7,f1t7,fi77,f177,helvet,h3lvet,he1vet,h31vet,helv3t,h3lv3t,he1v3t,h31v3t,helve7,h3lve7,he1ve7,h31ve7,helv37,h3lv37,he1v37,h31v37,hora,h0ra,hor4,h0r4,hore,h0re,hor3,h0r3,huora,hu0ra,huor4,hu0r4,javl,j4vl,jav1,j4v1,knul,knu1,kuk,kusse,ku5se,kus5e,ku55e,kuss3,ku5s3,kus53,ku553,kyrpa,kyrp4,luder,1uder,lud3r,1ud3r,mulkku,mu1kku,neeker,n3eker,ne3ker,n33ker,neek3r,n3ek3r,ne3k3r,n33k3r,paska,p4ska,pa5ka,p45ka,pask4,p4sk4,pa5k4,p45k4,perke,p3rke,perk3,p3rk3,pik,p1k,pillu,p1llu,pi1lu,p11lu,pil1u,p1l1u,pi11u,p111u,runk,skit,5kit,sk1t,5k1t,ski7,5ki7,sk17,5k17,tussa,7ussa,tu5sa,7u5sa,tus5a,7us5a,tu55a,7u55a,tuss4,7uss4,tu5s4,7u5s4,tus54,7us54,tu554,7u554,vittu,v1ttu,vi7tu,v17tu,vit7u,v1t7u,vi77u,v177u,bliad,8liad,b1iad,81iad,bl1ad,8l1ad,b11ad,811ad,bli4d,8li4d,b1i4d,81i4d,bl14d,8l14d,b114d,8114d,blja,8lja,b1ja,81ja,blj4,8lj4,b1j4,81j4,blya,8lya,b1ya,81ya,bly4,8ly4,b1y4,81y4,churk,cyka,cyk4,droch,dr0ch,eba,3ba,e8a,38a,eb4,3b4,e84,gandon,6andon,9andon,g4ndon,64ndon,94ndon,gand0n,6and0n,9and0n,g4nd0n,64nd0n,94nd0n,govn,6ovn,9ovn,g0vn,60vn,90vn,hui,hu1,huy,khach,kh4ch,mudak,mud4k,pidar,p1dar,pid4r,p1d4r,pidor,p1dor,pid0r,p1d0r,pizd,p1zd,pi2d,p12d,shlyu,5hlyu,sh1yu,5h1yu,suka,5uka,suk4,5uk4,xuy,yob,y0b,yo8,y08,zalup,2alup,z4lup,24lup,za1up,2a1up,z41up,241up,zhid,2hid,zh1d,2h1d,zhop,2hop,zh0p,2h0p,bdsm,8dsm,bd5m,8d5m,nsfw,n5fw,pthc,p7hc}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x2eaf330685b39b0d369e03b9b4943661	expires_at	\N	t	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.listed"]}
own	public.own_slug_seq	f	f	0	{}	target	counter	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xa98e3ff6f99b13e840cfbe51b7306575	expires_at	\N	f	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.own"]}
parted	public.parted_code_seq	f	f	0	{}	url	scrambled	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xb9ed5af7a245d0d57b4ada79549b964c	expires_at	\N	t	\N	f	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.parted"]}
invites	public.invites_token_seq	f	f	0	{}	\N	scrambled	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x852b18c7fea4be0a3229a819933713ee	\N	\N	t	\N	t	\N	\N	\N	\N	{"history": "none", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.invites"]}
hash	public.hash_code_seq	t	f	4	{0,0,0,0,0,4,1}	url	hash	base36	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xe73128f7acac34e125480022605a18ee	expires_at	\N	t	\N	f	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.hash"]}
pages	public.pages_slug_seq	f	f	0	{}	address	scrambled	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x80c0c65111c6253ccd8dac5cf3789aab	ends_at	site	t	[[:alnum:]]+([./-][[:alnum:]]+)*	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": true, "table_names": ["public.pages"]}
tenants	public.tenants_code_seq	f	f	0	{}	url	random	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x5f13296dbb1d6d6128046a6a471e117a	expires_at	tenant	t	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": true, "table_names": ["public.tenants"]}
coupons	public.coupons_code_seq	f	f	0	{}	\N	random	crockford	7	7	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xc87bd31c90620c405ea72cfd72477114	\N	\N	t	\N	t	SUMMER-####-###?	\N	\N	\N	{"history": "none", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": true, "table_names": ["public.coupons"]}
invoices	public.invoices_code_seq	t	f	0	{}	url	scrambled	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xe8897ec6ed0372f0c5acb51de9e45b78	expires_at	\N	t	\N	t	inv_*?	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.invoices"]}
lasting	public.lasting_code_seq	f	f	0	{}	url	counter	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x1d8c22947899dce458986b0ad0a8685f		\N	t	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.lasting"]}
moved	public.moved_code_seq	f	f	0	{}	url	counter	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x22bd18833b860a848b1745bf3a9897b4	expires_at	\N	f	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.moved"]}
offers	public.offers_code_seq	f	f	0	{}	url	scrambled	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{*}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x5883ce7a9ec078afacfb6de8ef22c7b3	expires_at	\N	t	\N	t	\N	{"banned": false}	valid_since	offer_history	{"history": "follow", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": true, "table_names": ["public.offers"]}
discounts	public.discounts_code_seq	f	f	0	{}	\N	random	unambiguous	10	32	1e-09	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xbf5d52cc8660f3dc89def87784f37eee	\N	store_id	f	\N	t	\N	{"deleted_at": null}	\N	\N	{"history": "none", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.discounts"]}
vouchers	public.vouchers_code_seq	f	f	0	{}	\N	random	crockford	7	7	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x8eb5d87e50a1f74c0a3e0be66d831032	\N	\N	t	\N	t	{campaign}-####-###?	\N	\N	\N	{"history": "none", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": true, "table_names": ["public.vouchers"]}
unheeded	public.unheeded_code_seq	f	f	0	{}	url	random	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xa58fed43312a2188fd74096c2afaa581	\N	\N	t	\N	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.unheeded"]}
articles	public.articles_code_seq	f	f	0	{}	url	random	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x0eae17c2425bcb2a870b4f1ae0179566	valid_until	site	f	[a-zé]+	t	\N	\N	\N	\N	{"history": "retire", "time_zone": "Asia/Tokyo", "zone_given": true, "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.articles"]}
menus	public.menus_code_seq	f	f	0	{}	url	random	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x434b78b2b0c51a3614fe2e33ef51acdd	\N	\N	t	\N	t	\N	{"state": ["open", null]}	\N	\N	{"history": "follow", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.menus"]}
members	public.members_public_id_seq	f	f	0	{}	\N	random	unambiguous	10	32	1e-09	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x0f52cddd551e557dffd798c6df517f39	\N	\N	f	\N	t	cus_*	\N	\N	\N	{"aliases": false, "history": "none", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.members"]}
pins	public.pins_code_seq	f	f	0	{}	\N	random	symbols:0123456789	6	6	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xd4dfcd63e3ea8d5d836e7a4e56911680	\N	\N	f	\N	t	\N	\N	\N	\N	{"history": "none", "time_zone": "UTC", "finds_flags": true, "finds_times": true, "guard_given": false, "table_names": ["public.pins"]}
\.


--
-- Data for Name: links; Type: TABLE DATA; Schema: shortcode; Owner: pg_database_owner
--

COPY shortcode.links (code, url, created_at, expires_at, reusable) FROM stdin;
25f4w5	https://example.com/old/2	2027-01-01 00:30:36.349521+00	\N	t
mwdxga	https://example.com/old/3	2027-01-01 00:30:36.349521+00	\N	t
n7vbid	https://example.com/old/1	2027-01-01 00:30:36.349521+00	\N	t
Sale-2030	https://example.com/é	2027-01-01 00:30:36.349521+00	\N	f
92iy7p	https://example.com/lasting	2027-01-01 00:30:36.349521+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2027-01-01 00:30:36.349521+00	2001-01-01 00:00:00+00	f
admin	https://example.com/admin	2027-01-01 00:30:36.377587+00	\N	f
bookmarklet	javascript:old()	2027-01-01 00:30:36.377587+00	\N	f
\.


--
-- Name: adopted_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.adopted_code_seq', 3, true);


--
-- Name: articles_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.articles_code_seq', 1, false);


--
-- Name: counter_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.counter_code_seq', 9, true);


--
-- Name: coupons_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.coupons_code_seq', 3, true);


--
-- Name: discounts_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.discounts_code_seq', 1, false);


--
-- Name: expected_n_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.expected_n_seq', 108, true);


--
-- Name: hash_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.hash_code_seq', 4, true);


--
-- Name: invites_token_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.invites_token_seq', 3, true);


--
-- Name: invoices_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.invoices_code_seq', 3, true);


--
-- Name: lasting_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.lasting_code_seq', 3, true);


--
-- Name: listed_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.listed_code_seq', 4, true);


--
-- Name: members_public_id_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.members_public_id_seq', 1, true);


--
-- Name: menus_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.menus_code_seq', 1, false);


--
-- Name: moved_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.moved_code_seq', 3, true);


--
-- Name: offers_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.offers_code_seq', 3, true);


--
-- Name: own_id_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.own_id_seq', 6, true);


--
-- Name: own_slug_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.own_slug_seq', 4, true);


--
-- Name: pages_id_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.pages_id_seq', 8, true);


--
-- Name: pages_slug_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.pages_slug_seq', 4, true);


--
-- Name: parted_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.parted_code_seq', 4, true);


--
-- Name: pins_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.pins_code_seq', 1, false);


--
-- Name: pool_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.pool_code_seq', 34, true);


--
-- Name: random_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.random_code_seq', 4, true);


--
-- Name: scrambled_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.scrambled_code_seq', 9, true);


--
-- Name: snowflake_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.snowflake_code_seq', 223294187083781, true);


--
-- Name: tenants_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.tenants_code_seq', 6, true);


--
-- Name: unheeded_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.unheeded_code_seq', 1, false);


--
-- Name: vouchers_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.vouchers_code_seq', 2, true);


--
-- Name: links_code_seq; Type: SEQUENCE SET; Schema: shortcode; Owner: pg_database_owner
--

SELECT pg_catalog.setval('shortcode.links_code_seq', 4, true);


--
-- Name: adopted adopted_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.adopted
    ADD CONSTRAINT adopted_pkey PRIMARY KEY (code);


--
-- Name: articles articles_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (site, code);


--
-- Name: counter counter_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.counter
    ADD CONSTRAINT counter_pkey PRIMARY KEY (code);


--
-- Name: coupons coupons_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.coupons
    ADD CONSTRAINT coupons_pkey PRIMARY KEY (code);


--
-- Name: hash hash_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.hash
    ADD CONSTRAINT hash_pkey PRIMARY KEY (code);


--
-- Name: invites invites_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.invites
    ADD CONSTRAINT invites_pkey PRIMARY KEY (token);


--
-- Name: invoices invoices_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.invoices
    ADD CONSTRAINT invoices_pkey PRIMARY KEY (code);


--
-- Name: lasting lasting_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.lasting
    ADD CONSTRAINT lasting_pkey PRIMARY KEY (code);


--
-- Name: listed listed_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.listed
    ADD CONSTRAINT listed_pkey PRIMARY KEY (code);


--
-- Name: members members_public_id_key; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_public_id_key UNIQUE (public_id);


--
-- Name: menus menus_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.menus
    ADD CONSTRAINT menus_pkey PRIMARY KEY (code);


--
-- Name: moved moved_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.moved
    ADD CONSTRAINT moved_pkey PRIMARY KEY (code);


--
-- Name: offer_history offer_history_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.offer_history
    ADD CONSTRAINT offer_history_pkey PRIMARY KEY (code);


--
-- Name: offers offers_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.offers
    ADD CONSTRAINT offers_pkey PRIMARY KEY (code);


--
-- Name: own own_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.own
    ADD CONSTRAINT own_pkey PRIMARY KEY (slug);


--
-- Name: parted parted_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.parted
    ADD CONSTRAINT parted_pkey PRIMARY KEY (code);


--
-- Name: parted_0 parted_0_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.parted_0
    ADD CONSTRAINT parted_0_pkey PRIMARY KEY (code);


--
-- Name: parted_1 parted_1_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.parted_1
    ADD CONSTRAINT parted_1_pkey PRIMARY KEY (code);


--
-- Name: pins pins_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.pins
    ADD CONSTRAINT pins_pkey PRIMARY KEY (code);


--
-- Name: pool pool_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.pool
    ADD CONSTRAINT pool_pkey PRIMARY KEY (code);


--
-- Name: random random_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.random
    ADD CONSTRAINT random_pkey PRIMARY KEY (code);


--
-- Name: scrambled scrambled_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.scrambled
    ADD CONSTRAINT scrambled_pkey PRIMARY KEY (code);


--
-- Name: snowflake snowflake_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.snowflake
    ADD CONSTRAINT snowflake_pkey PRIMARY KEY (code);


--
-- Name: tenants tenants_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (tenant, code);


--
-- Name: tenants_acme tenants_acme_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.tenants_acme
    ADD CONSTRAINT tenants_acme_pkey PRIMARY KEY (tenant, code);


--
-- Name: tenants_rest tenants_rest_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.tenants_rest
    ADD CONSTRAINT tenants_rest_pkey PRIMARY KEY (tenant, code);


--
-- Name: unheeded unheeded_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.unheeded
    ADD CONSTRAINT unheeded_pkey PRIMARY KEY (code);


--
-- Name: vouchers vouchers_code_key; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.vouchers
    ADD CONSTRAINT vouchers_code_key UNIQUE (code);


--
-- Name: coupons_lower_idx; Type: INDEX; Schema: public; Owner: keeper
--

CREATE INDEX coupons_lower_idx ON public.coupons USING btree (public.lower(code));


--
-- Name: discounts_store_id_code_idx; Type: INDEX; Schema: public; Owner: keeper
--

CREATE UNIQUE INDEX discounts_store_id_code_idx ON public.discounts USING btree (store_id, code) WHERE (deleted_at IS NULL);


--
-- Name: hash_url_digest_idx; Type: INDEX; Schema: public; Owner: keeper
--

CREATE UNIQUE INDEX hash_url_digest_idx ON public.hash USING btree (shortcode.url_digest(url)) WHERE reusable;


--
-- Name: offer_history_moved_to_idx; Type: INDEX; Schema: public; Owner: keeper
--

CREATE INDEX offer_history_moved_to_idx ON public.offer_history USING btree (moved_to) WHERE (moved_to IS NOT NULL);


--
-- Name: pages_site_lower_idx; Type: INDEX; Schema: public; Owner: keeper
--

CREATE UNIQUE INDEX pages_site_lower_idx ON public.pages USING btree (site, lower(((slug)::text COLLATE "C")));


--
-- Name: visits_code_idx; Type: INDEX; Schema: public; Owner: keeper
--

CREATE INDEX visits_code_idx ON public.visits USING hash (code);


--
-- Name: parted_0_pkey; Type: INDEX ATTACH; Schema: public; Owner: keeper
--

ALTER INDEX public.parted_pkey ATTACH PARTITION public.parted_0_pkey;


--
-- Name: parted_1_pkey; Type: INDEX ATTACH; Schema: public; Owner: keeper
--

ALTER INDEX public.parted_pkey ATTACH PARTITION public.parted_1_pkey;


--
-- Name: tenants_acme_pkey; Type: INDEX ATTACH; Schema: public; Owner: keeper
--

ALTER INDEX public.tenants_pkey ATTACH PARTITION public.tenants_acme_pkey;


--
-- Name: tenants_rest_pkey; Type: INDEX ATTACH; Schema: public; Owner: keeper
--

ALTER INDEX public.tenants_pkey ATTACH PARTITION public.tenants_rest_pkey;


--
-- Name: adopted aa_shortcode_adopted_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_adopted_history AFTER INSERT OR DELETE OR UPDATE ON public.adopted FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('adopted');


--
-- Name: adopted aa_shortcode_adopted_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_adopted_truncate AFTER TRUNCATE ON public.adopted FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('adopted');


--
-- Name: articles aa_shortcode_articles_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_articles_history AFTER INSERT OR DELETE OR UPDATE ON public.articles FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('articles');


--
-- Name: articles aa_shortcode_articles_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_articles_truncate AFTER TRUNCATE ON public.articles FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('articles');


--
-- Name: counter aa_shortcode_counter_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_counter_history AFTER INSERT OR DELETE OR UPDATE ON public.counter FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('counter');


--
-- Name: counter aa_shortcode_counter_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_counter_truncate AFTER TRUNCATE ON public.counter FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('counter');


--
-- Name: hash aa_shortcode_hash_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_hash_history AFTER INSERT OR DELETE OR UPDATE ON public.hash FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('hash');


--
-- Name: hash aa_shortcode_hash_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_hash_truncate AFTER TRUNCATE ON public.hash FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('hash');


--
-- Name: invoices aa_shortcode_invoices_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_invoices_history AFTER INSERT OR DELETE OR UPDATE ON public.invoices FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('invoices');


--
-- Name: invoices aa_shortcode_invoices_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_invoices_truncate AFTER TRUNCATE ON public.invoices FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('invoices');


--
-- Name: lasting aa_shortcode_lasting_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_lasting_history AFTER INSERT OR DELETE OR UPDATE ON public.lasting FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('lasting');


--
-- Name: lasting aa_shortcode_lasting_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_lasting_truncate AFTER TRUNCATE ON public.lasting FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('lasting');


--
-- Name: listed aa_shortcode_listed_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_listed_history AFTER INSERT OR DELETE OR UPDATE ON public.listed FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('listed');


--
-- Name: listed aa_shortcode_listed_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_listed_truncate AFTER TRUNCATE ON public.listed FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('listed');


--
-- Name: menus aa_shortcode_menus_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_menus_history AFTER INSERT OR DELETE OR UPDATE ON public.menus FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('menus');


--
-- Name: menus aa_shortcode_menus_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_menus_truncate AFTER TRUNCATE ON public.menus FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('menus');


--
-- Name: moved aa_shortcode_moved_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_moved_history AFTER INSERT OR DELETE OR UPDATE ON public.moved FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('moved');


--
-- Name: moved aa_shortcode_moved_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_moved_truncate AFTER TRUNCATE ON public.moved FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('moved');


--
-- Name: offers aa_shortcode_offers_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_offers_history AFTER INSERT OR DELETE OR UPDATE ON public.offers FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('offers');


--
-- Name: offers aa_shortcode_offers_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_offers_truncate AFTER TRUNCATE ON public.offers FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('offers');


--
-- Name: own aa_shortcode_own_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_own_history AFTER INSERT OR DELETE OR UPDATE ON public.own FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('own');


--
-- Name: own aa_shortcode_own_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_own_truncate AFTER TRUNCATE ON public.own FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('own');


--
-- Name: pages aa_shortcode_pages_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_pages_history AFTER INSERT OR DELETE OR UPDATE ON public.pages FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('pages');


--
-- Name: pages aa_shortcode_pages_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_pages_truncate AFTER TRUNCATE ON public.pages FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('pages');


--
-- Name: parted aa_shortcode_parted_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_parted_history AFTER INSERT OR DELETE OR UPDATE ON public.parted FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('parted');


--
-- Name: parted aa_shortcode_parted_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_parted_truncate AFTER TRUNCATE ON public.parted FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('parted');


--
-- Name: pool aa_shortcode_pool_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_pool_history AFTER INSERT OR DELETE OR UPDATE ON public.pool FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('pool');


--
-- Name: pool aa_shortcode_pool_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_pool_truncate AFTER TRUNCATE ON public.pool FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('pool');


--
-- Name: random aa_shortcode_random_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_random_history AFTER INSERT OR DELETE OR UPDATE ON public.random FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('random');


--
-- Name: random aa_shortcode_random_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_random_truncate AFTER TRUNCATE ON public.random FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('random');


--
-- Name: scrambled aa_shortcode_scrambled_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_scrambled_history AFTER INSERT OR DELETE OR UPDATE ON public.scrambled FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('scrambled');


--
-- Name: scrambled aa_shortcode_scrambled_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_scrambled_truncate AFTER TRUNCATE ON public.scrambled FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('scrambled');


--
-- Name: snowflake aa_shortcode_snowflake_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_snowflake_history AFTER INSERT OR DELETE OR UPDATE ON public.snowflake FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('snowflake');


--
-- Name: snowflake aa_shortcode_snowflake_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_snowflake_truncate AFTER TRUNCATE ON public.snowflake FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('snowflake');


--
-- Name: tenants aa_shortcode_tenants_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_tenants_history AFTER INSERT OR DELETE OR UPDATE ON public.tenants FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('tenants');


--
-- Name: tenants aa_shortcode_tenants_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_tenants_truncate AFTER TRUNCATE ON public.tenants FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('tenants');


--
-- Name: unheeded aa_shortcode_unheeded_history; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_unheeded_history AFTER INSERT OR DELETE OR UPDATE ON public.unheeded FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('unheeded');


--
-- Name: unheeded aa_shortcode_unheeded_truncate; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER aa_shortcode_unheeded_truncate AFTER TRUNCATE ON public.unheeded FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('unheeded');


--
-- Name: adopted zz_shortcode_adopted_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_adopted_guard BEFORE INSERT OR UPDATE ON public.adopted FOR EACH ROW EXECUTE FUNCTION shortcode._guard('adopted');


--
-- Name: articles zz_shortcode_articles_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_articles_guard BEFORE INSERT OR UPDATE ON public.articles FOR EACH ROW EXECUTE FUNCTION shortcode._guard('articles');


--
-- Name: counter zz_shortcode_counter_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_counter_guard BEFORE INSERT OR UPDATE ON public.counter FOR EACH ROW EXECUTE FUNCTION shortcode._guard('counter');


--
-- Name: coupons zz_shortcode_coupons_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_coupons_guard BEFORE INSERT OR UPDATE ON public.coupons FOR EACH ROW EXECUTE FUNCTION shortcode._guard('coupons');


--
-- Name: discounts zz_shortcode_discounts_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_discounts_guard BEFORE INSERT OR UPDATE ON public.discounts FOR EACH ROW EXECUTE FUNCTION shortcode._guard('discounts');


--
-- Name: invites zz_shortcode_invites_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_invites_guard BEFORE INSERT OR UPDATE ON public.invites FOR EACH ROW EXECUTE FUNCTION shortcode._guard('invites');


--
-- Name: invoices zz_shortcode_invoices_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_invoices_guard BEFORE INSERT OR UPDATE ON public.invoices FOR EACH ROW EXECUTE FUNCTION shortcode._guard('invoices');


--
-- Name: lasting zz_shortcode_lasting_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_lasting_guard BEFORE INSERT OR UPDATE ON public.lasting FOR EACH ROW EXECUTE FUNCTION shortcode._guard('lasting');


--
-- Name: listed zz_shortcode_listed_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_listed_guard BEFORE INSERT OR UPDATE ON public.listed FOR EACH ROW EXECUTE FUNCTION shortcode._guard('listed');


--
-- Name: members zz_shortcode_members_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_members_guard BEFORE INSERT OR UPDATE ON public.members FOR EACH ROW EXECUTE FUNCTION shortcode._guard('members');


--
-- Name: menus zz_shortcode_menus_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_menus_guard BEFORE INSERT OR UPDATE ON public.menus FOR EACH ROW EXECUTE FUNCTION shortcode._guard('menus');


--
-- Name: moved zz_shortcode_moved_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_moved_guard BEFORE INSERT OR UPDATE ON public.moved FOR EACH ROW EXECUTE FUNCTION shortcode._guard('moved');


--
-- Name: offers zz_shortcode_offers_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_offers_guard BEFORE INSERT OR UPDATE ON public.offers FOR EACH ROW EXECUTE FUNCTION shortcode._guard('offers');


--
-- Name: own zz_shortcode_own_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_own_guard BEFORE INSERT OR UPDATE ON public.own FOR EACH ROW EXECUTE FUNCTION shortcode._guard('own');


--
-- Name: pages zz_shortcode_pages_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_pages_guard BEFORE INSERT OR UPDATE ON public.pages FOR EACH ROW EXECUTE FUNCTION shortcode._guard('pages');


--
-- Name: pins zz_shortcode_pins_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_pins_guard BEFORE INSERT OR UPDATE ON public.pins FOR EACH ROW EXECUTE FUNCTION shortcode._guard('pins');


--
-- Name: pool zz_shortcode_pool_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_pool_guard BEFORE INSERT OR UPDATE ON public.pool FOR EACH ROW EXECUTE FUNCTION shortcode._guard('pool');


--
-- Name: random zz_shortcode_random_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_random_guard BEFORE INSERT OR UPDATE ON public.random FOR EACH ROW EXECUTE FUNCTION shortcode._guard('random');


--
-- Name: scrambled zz_shortcode_scrambled_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_scrambled_guard BEFORE INSERT OR UPDATE ON public.scrambled FOR EACH ROW EXECUTE FUNCTION shortcode._guard('scrambled');


--
-- Name: snowflake zz_shortcode_snowflake_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_snowflake_guard BEFORE INSERT OR UPDATE ON public.snowflake FOR EACH ROW EXECUTE FUNCTION shortcode._guard('snowflake');


--
-- Name: tenants zz_shortcode_tenants_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_tenants_guard BEFORE INSERT OR UPDATE ON public.tenants FOR EACH ROW EXECUTE FUNCTION shortcode._guard('tenants');


--
-- Name: unheeded zz_shortcode_unheeded_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_unheeded_guard BEFORE INSERT OR UPDATE ON public.unheeded FOR EACH ROW EXECUTE FUNCTION shortcode._guard('unheeded');


--
-- Name: vouchers zz_shortcode_vouchers_guard; Type: TRIGGER; Schema: public; Owner: keeper
--

CREATE TRIGGER zz_shortcode_vouchers_guard BEFORE INSERT OR UPDATE ON public.vouchers FOR EACH ROW EXECUTE FUNCTION shortcode._guard('vouchers');


--
-- Name: visits visits_code_fkey; Type: FK CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.visits
    ADD CONSTRAINT visits_code_fkey FOREIGN KEY (code) REFERENCES shortcode.links(code);


--
-- Name: TABLE expected; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.expected TO app;


--
-- Name: FUNCTION resolve_link(code text, space text); Type: ACL; Schema: public; Owner: postgres
--

REVOKE ALL ON FUNCTION public.resolve_link(code text, space text) FROM PUBLIC;
GRANT ALL ON FUNCTION public.resolve_link(code text, space text) TO keeper;
GRANT ALL ON FUNCTION public.resolve_link(code text, space text) TO app;
GRANT ALL ON FUNCTION public.resolve_link(code text, space text) TO reader;


--
-- Name: FUNCTION encode(n bigint, alphabet text); Type: ACL; Schema: shortcode; Owner: postgres
--

REVOKE ALL ON FUNCTION shortcode.encode(n bigint, alphabet text) FROM PUBLIC;
GRANT ALL ON FUNCTION shortcode.encode(n bigint, alphabet text) TO keeper;
GRANT ALL ON FUNCTION shortcode.encode(n bigint, alphabet text) TO app;
GRANT ALL ON FUNCTION shortcode.encode(n bigint, alphabet text) TO reader;


--
-- Name: FUNCTION find_code(typed text, space text, scope text); Type: ACL; Schema: shortcode; Owner: postgres
--

REVOKE ALL ON FUNCTION shortcode.find_code(typed text, space text, scope text) FROM PUBLIC;
GRANT ALL ON FUNCTION shortcode.find_code(typed text, space text, scope text) TO keeper;
GRANT ALL ON FUNCTION shortcode.find_code(typed text, space text, scope text) TO app;


--
-- Name: TABLE adopted; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.adopted TO app;


--
-- Name: TABLE arithmetic; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.arithmetic TO app;


--
-- Name: TABLE articles; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.articles TO app;


--
-- Name: TABLE pages; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT,UPDATE ON TABLE public.pages TO app;


--
-- Name: COLUMN pages.site; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT(site) ON TABLE public.pages TO reader;


--
-- Name: COLUMN pages.slug; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT(slug) ON TABLE public.pages TO reader;


--
-- Name: COLUMN pages.address; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT(address) ON TABLE public.pages TO reader;


--
-- Name: COLUMN pages.ends_at; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT(ends_at) ON TABLE public.pages TO reader;


--
-- Name: TABLE checked_pages; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.checked_pages TO app;


--
-- Name: TABLE counter; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.counter TO app;
GRANT SELECT ON TABLE public.counter TO stranger;


--
-- Name: TABLE coupons; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.coupons TO app;


--
-- Name: TABLE discounts; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.discounts TO app;


--
-- Name: TABLE every_setting; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.every_setting TO app;


--
-- Name: TABLE every_space; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.every_space TO app;


--
-- Name: TABLE every_status; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.every_status TO app;


--
-- Name: TABLE hash; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.hash TO app;


--
-- Name: TABLE extremes; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.extremes TO app;


--
-- Name: TABLE import_report; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.import_report TO app;


--
-- Name: TABLE invites; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.invites TO app;


--
-- Name: TABLE invoices; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.invoices TO app;


--
-- Name: TABLE visits; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.visits TO app;


--
-- Name: TABLE links; Type: ACL; Schema: shortcode; Owner: pg_database_owner
--

GRANT SELECT,INSERT ON TABLE shortcode.links TO app;


--
-- Name: COLUMN links.code; Type: ACL; Schema: shortcode; Owner: pg_database_owner
--

GRANT SELECT(code) ON TABLE shortcode.links TO reader;


--
-- Name: COLUMN links.url; Type: ACL; Schema: shortcode; Owner: pg_database_owner
--

GRANT SELECT(url) ON TABLE shortcode.links TO reader;


--
-- Name: COLUMN links.expires_at; Type: ACL; Schema: shortcode; Owner: pg_database_owner
--

GRANT SELECT(expires_at) ON TABLE shortcode.links TO reader;


--
-- Name: TABLE joined; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.joined TO app;


--
-- Name: TABLE lasting; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.lasting TO app;


--
-- Name: TABLE leased; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.leased TO app;


--
-- Name: TABLE listed; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.listed TO app;


--
-- Name: TABLE members; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.members TO app;


--
-- Name: TABLE menus; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.menus TO app;


--
-- Name: TABLE moved; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.moved TO app;


--
-- Name: TABLE offers; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.offers TO app;


--
-- Name: TABLE own; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.own TO app;


--
-- Name: TABLE parted; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.parted TO app;


--
-- Name: TABLE parted_0; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.parted_0 TO app;


--
-- Name: TABLE parted_1; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.parted_1 TO app;


--
-- Name: TABLE pins; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.pins TO app;


--
-- Name: TABLE pool; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.pool TO app;


--
-- Name: TABLE printed; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.printed TO app;


--
-- Name: TABLE random; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.random TO app;


--
-- Name: TABLE renames; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.renames TO app;


--
-- Name: TABLE scrambled; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.scrambled TO app;


--
-- Name: TABLE snowflake; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.snowflake TO app;


--
-- Name: TABLE tenants; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.tenants TO app;


--
-- Name: TABLE tenant_links; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.tenant_links TO app;


--
-- Name: TABLE tenants_acme; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.tenants_acme TO app;


--
-- Name: TABLE tenants_rest; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.tenants_rest TO app;


--
-- Name: TABLE typed_coupons; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.typed_coupons TO app;


--
-- Name: TABLE typed_offers; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.typed_offers TO app;


--
-- Name: TABLE unheeded; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.unheeded TO app;


--
-- Name: TABLE visited; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.visited TO app;


--
-- Name: TABLE vouchers; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.vouchers TO app;


--
-- PostgreSQL database dump complete
--


