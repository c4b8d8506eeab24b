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

COMMENT ON EXTENSION shortcode IS 'short, unique, unguessable codes for links, invites and coupons';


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
    spaces.epoch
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
-- Name: parted_0; Type: TABLE ATTACH; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.parted ATTACH PARTITION public.parted_0 FOR VALUES WITH (modulus 2, remainder 0);


--
-- Name: parted_1; Type: TABLE ATTACH; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.parted ATTACH PARTITION public.parted_1 FOR VALUES WITH (modulus 2, remainder 1);


--
-- Name: expected n; Type: DEFAULT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.expected ALTER COLUMN n SET DEFAULT nextval('public.expected_n_seq'::regclass);


--
-- Data for Name: counter; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.counter (code, url, created_at, expires_at, reusable) FROM stdin;
O	https://example.com/old/1	2026-12-31 19:26:16.061456+00	\N	f
P	https://example.com/old/2	2026-12-31 19:26:16.061456+00	\N	f
Q	https://example.com/old/3	2026-12-31 19:26:16.061456+00	\N	f
Sale-2030	https://example.com/é	2026-12-31 19:26:16.061456+00	\N	f
R	https://example.com/lasting	2026-12-31 19:26:16.061456+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2026-12-31 19:26:16.061456+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: expected; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.expected (n, asker, question, is_refused, answer) FROM stdin;
1	keeper	SELECT name, target, code_column, url_column, strategy, alphabet, min_length,\n     max_length, max_fill, max_attempts, md5(reserved::text), md5(blocked::text), schemes, reuse,\n     node, nodes, block_size, extract(epoch FROM epoch) FROM every_space ORDER BY name	f	(counter,counter,code,url,counter,base62,1,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,3c5ebbf97ec2ddee340ce732126a670c,"{http,https}",f,1,3,50,1767225600.000000) (hash,hash,code,url,hash,base36,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",t,0,1,1000000,1767225600.000000) (invites,invites,token,,scrambled,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (links,shortcode.links,code,url,random,unambiguous,6,32,0.01,12,480d4892ef7b5233abc3823d866bbf62,2f640425681c34262d5696f99d708036,"{https,mailto}",t,0,1,1000000,1767225600.000000) (listed,listed,code,url,counter,symbols:5hi7,5,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,2f640425681c34262d5696f99d708036,"{http,https}",f,0,1,1000000,1767225600.000000) (own,own,slug,target,counter,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (parted,parted,code,url,scrambled,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (pool,pool,code,url,pool,unambiguous,2,2,1,1000,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (random,random,code,url,random,unambiguous,2,32,0.05,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (scrambled,scrambled,code,url,scrambled,unambiguous,4,32,0.0001,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,0,1,1000000,1767225600.000000) (snowflake,snowflake,code,url,snowflake,unambiguous,6,32,0.01,12,3e05db9018e4662407697dce4dbd02d7,99914b932bd37a50b983c5e7c90ae93b,"{http,https}",f,77,1,1000000,1580702706.789000)
2	keeper	SELECT name, length, issued, codes_in_pool FROM every_status ORDER BY name	f	(counter,1,9,0) (hash,6,4,0) (invites,6,3,0) (links,6,4,0) (listed,5,4,0) (own,6,4,0) (parted,6,4,0) (pool,2,34,25) (random,2,4,0) (scrambled,4,9,0) (snowflake,13,,0)
3	keeper	SELECT * FROM joined ORDER BY code	f	(25gnvn,https://example.com/lasting) (2uuusd,https://example.com/old/3) (Expired,https://example.com/expired) (jbsyir,https://example.com/old/1) (pdxs75,https://example.com/old/2) (Sale-2030,https://example.com/é) (Sale-2030,https://example.com/é)
4	keeper	SELECT * FROM renames ORDER BY a	f	(Gone,) (Old,New)
5	app	SELECT code, by_code, by_text, canonical_url, url_digest FROM visited ORDER BY code	f	(25gnvn,https://example.com/lasting,https://example.com/lasting,https://example.com/lasting,"\\\\xe2adc5f5313ce16cc716812ab9186e0281e116c3e9821ddedfef1c03685f1271") (2uuusd,https://example.com/old/3,https://example.com/old/3,https://example.com/old/3,"\\\\xe4a1c6bef05ea6c010c9cbc4006b7ecdc51db04e5643f6ce8921168f1fc212bc") (Expired,,,https://example.com/expired,"\\\\xf4248e226ac3d1d6df105f66a2f597b9f1b6c9cca1b34915a3a0e894b44f5345") (jbsyir,https://example.com/old/1,https://example.com/old/1,https://example.com/old/1,"\\\\x973cadf65a8c4a11820aeb2f7940a972fef90dd6df280d6ff9b937fe054fc47b") (pdxs75,https://example.com/old/2,https://example.com/old/2,https://example.com/old/2,"\\\\x2597a5cb4aa26afa4f50c2c0ae31b2271beaff91cabec7ce075bfd5cce668399") (Sale-2030,https://example.com/é,https://example.com/é,https://example.com/é,"\\\\xbd66231abfb4df41b230ec78501766bd1ddca19bd9287bb3773182944d8a48a1") (Sale-2030,https://example.com/é,https://example.com/é,https://example.com/é,"\\\\xbd66231abfb4df41b230ec78501766bd1ddca19bd9287bb3773182944d8a48a1")
6	app	SELECT * FROM extremes, arithmetic	f	(0vvt09,Sale-2030,4c92,1000000,f,7,5i4mpu,6,8,1073741824,t)
7	app	SELECT code, node_of(code) FROM leased WHERE space = 'snowflake' ORDER BY code	f	(bu2tnazqicpaa,77) (bu2tnazqicpab,77) (bu2tnazqicpac,77) (bu2tnazqicpad,77) (bu2tnazqicpae,77)
8	reader	SELECT resolve_link(code)\n     FROM unnest('{" SALE-2030.",expired,admin,bookmarklet,?}'::text[]) AS code	f	(https://example.com/é) () (https://example.com/admin) ("javascript:old()") ()
9	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'hash' ORDER BY code	f	(0vvt09,https://example.com/old/2) (52jnnf,https://example.com/old/1) (9whn9x,https://example.com/lasting) (Expired,) (Sale-2030,https://example.com/é) (nijikc,https://example.com/old/3)
10	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'counter' ORDER BY code	f	(Expired,) (O,https://example.com/old/1) (P,https://example.com/old/2) (Q,https://example.com/old/3) (R,https://example.com/lasting) (Sale-2030,https://example.com/é)
11	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'scrambled' ORDER BY code	f	(7xgh,https://example.com/old/3) (Expired,) (Sale-2030,https://example.com/é) (hpv2,https://example.com/old/1) (nmaz,https://example.com/old/2) (yu42,https://example.com/lasting)
12	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'own' ORDER BY code	f	(Expired,) (Sale-2030,https://example.com/é) (aaaaaa,https://example.com/old/1) (aaaaab,https://example.com/old/2) (aaaaac,https://example.com/old/3) (aaaaad,https://example.com/lasting)
13	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'parted' ORDER BY code	f	(55c4y7,https://example.com/old/1) (Expired,) (Sale-2030,https://example.com/é) (guc7q3,https://example.com/lasting) (inb7di,https://example.com/old/2) (jab7xr,https://example.com/old/3)
14	app	SELECT code, resolve_link(code, 'hash') FROM insert_link('https://a.example/', space => 'hash') code	f	(0tg0wl,https://a.example/)
15	app	SELECT code, resolve_link(code, 'counter') FROM insert_link('https://a.example/', space => 'counter') code	f	(Y,https://a.example/)
16	app	SELECT code, resolve_link(code, 'scrambled') FROM insert_link('https://a.example/', space => 'scrambled') code	f	(dmh6,https://a.example/)
17	app	SELECT code, resolve_link(code, 'own') FROM insert_link('https://a.example/', space => 'own') code	f	(aaaaae,https://a.example/)
18	app	SELECT code, resolve_link(code, 'parted') FROM insert_link('https://a.example/', space => 'parted') code	f	(k7vrdq,https://a.example/)
19	app	SELECT code, resolve_link(code, 'hash') FROM insert_links(urls('new', 3), space => 'hash')	f	(qroqr7,https://example.com/new/1) (m2kx4f,https://example.com/new/2) (avblob,https://example.com/new/3)
20	app	SELECT code, resolve_link(code, 'counter') FROM insert_links(urls('new', 3), space => 'counter')	f	(Z,https://example.com/new/1) (10,https://example.com/new/2) (11,https://example.com/new/3)
21	app	SELECT code, resolve_link(code, 'scrambled') FROM insert_links(urls('new', 3), space => 'scrambled')	f	(muvv,https://example.com/new/1) (uk29,https://example.com/new/2) (jdh7,https://example.com/new/3)
22	app	SELECT code, resolve_link(code, 'own') FROM insert_links(urls('new', 3), space => 'own')	f	(aaaaaf,https://example.com/new/1) (aaaaag,https://example.com/new/2) (aaaaah,https://example.com/new/3)
23	app	SELECT code, resolve_link(code, 'parted') FROM insert_links(urls('new', 3), space => 'parted')	f	(urekax,https://example.com/new/1) (qwdd2p,https://example.com/new/2) (a9f6ea,https://example.com/new/3)
24	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'links' ORDER BY code	f	(25gnvn,https://example.com/lasting) (2uuusd,https://example.com/old/3) (Expired,) (Sale-2030,https://example.com/é) (jbsyir,https://example.com/old/1) (pdxs75,https://example.com/old/2)
25	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'random' ORDER BY code	f	(6f,https://example.com/old/3) (98,https://example.com/lasting) (Expired,) (Sale-2030,https://example.com/é) (hh,https://example.com/old/2) (w6,https://example.com/old/1)
26	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'snowflake' ORDER BY code	f	(Expired,) (Sale-2030,https://example.com/é) (bu2tnazpicpaa,https://example.com/old/1) (bu2tnazpicpab,https://example.com/old/2) (bu2tnazpicpac,https://example.com/old/3) (bu2tnazpicpad,https://example.com/lasting)
27	app	SELECT code, resolve_link(code, space) FROM printed WHERE space = 'pool' ORDER BY code	f	(6c,https://example.com/old/1) (Expired,) (Sale-2030,https://example.com/é) (ed,https://example.com/old/2) (sh,https://example.com/old/3) (up,https://example.com/lasting)
28	app	SELECT length(code), resolve_link(code, 'links') FROM insert_link('https://a.example/', space => 'links') code	f	(6,https://a.example/)
29	app	SELECT length(code), resolve_link(code, 'random') FROM insert_link('https://a.example/', space => 'random') code	f	(2,https://a.example/)
30	app	SELECT length(code), resolve_link(code, 'snowflake') FROM insert_link('https://a.example/', space => 'snowflake') code	f	(13,https://a.example/)
31	app	SELECT length(code), resolve_link(code, 'pool') FROM insert_link('https://a.example/', space => 'pool') code	f	(2,https://a.example/)
32	app	SELECT length(code), resolve_link(code, 'links') FROM insert_links(urls('new', 3), space => 'links')	f	(6,https://example.com/new/1) (6,https://example.com/new/2) (6,https://example.com/new/3)
33	app	SELECT length(code), resolve_link(code, 'random') FROM insert_links(urls('new', 3), space => 'random')	f	(2,https://example.com/new/1) (2,https://example.com/new/2) (2,https://example.com/new/3)
34	app	SELECT length(code), resolve_link(code, 'snowflake') FROM insert_links(urls('new', 3), space => 'snowflake')	f	(13,https://example.com/new/1) (13,https://example.com/new/2) (13,https://example.com/new/3)
35	app	SELECT length(code), resolve_link(code, 'pool') FROM insert_links(urls('new', 3), space => 'pool')	f	(2,https://example.com/new/1) (2,https://example.com/new/2) (2,https://example.com/new/3)
36	app	SELECT code FROM insert_links(urls('old', 3))	f	(jbsyir) (pdxs75) (2uuusd)
37	app	SELECT insert_link('HTTPS://EXAMPLE.com:443/old/2', space => 'hash')	f	(0vvt09)
38	app	SELECT resolve_link(insert_link('mailto:help@example.com'))	f	(mailto:help@example.com)
39	app	SELECT shorten('https://example.com/atomic')	f	("{12,13,14,15,16}")
40	app	INSERT INTO invites (note) VALUES ('a'), ('b') RETURNING token	f	(7r4i9t) (5uze37)
41	app	SELECT shortcode.lease('scrambled', 3)	f	(zfn9) (uhuc) (g236)
42	app	SELECT md5(string_agg(code, ' ')), count(*) FILTER (WHERE code LIKE '%5hi7%')\n     FROM shortcode.lease('listed', 500) AS code	f	(0e8c7c3e926511eca8f92e37c1699ad9,6)
43	app	SELECT count(*) FROM insert_links(urls('crowd', 600), space => 'pool')\n     WHERE code IN (SELECT code FROM leased WHERE space = 'pool')	f	(0)
44	app	SELECT insert_link('https://example.com/leased', code, space => space)\n     FROM leased ORDER BY space, code	f	(S) (T) (U) (V) (W) (3j) (3p) (fs) (hm) (vm) (98e4) (hczm) (r7sy) (x6ax) (ysr8) (bu2tnazqicpaa) (bu2tnazqicpab) (bu2tnazqicpac) (bu2tnazqicpad) (bu2tnazqicpae)
45	app	SELECT insert_link('http://example.com/')	t	22023
46	app	SELECT insert_link('https://example.com/', 'Pricing')	t	42939
47	app	SELECT insert_link('https://example.com/', 'EXPIRED')	t	23505
48	app	SELECT insert_link('https://example.com/', repeat('a', 13), NULL, 'own')	t	22001
49	app	SELECT key FROM shortcode._settings	t	42501
50	keeper	INSERT INTO renames VALUES ('same', 'SAME') RETURNING a	t	23514
51	reader	SELECT insert_link('https://example.com/')	t	42501
52	stranger	SELECT resolve_link('Sale-2030'::text, 'counter')	t	42501
53	stranger	SELECT shortcode.encode(1)	t	42501
\.


--
-- Data for Name: hash; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.hash (code, url, created_at, expires_at, reusable) FROM stdin;
0vvt09	https://example.com/old/2	2026-12-31 19:26:16.061456+00	\N	t
52jnnf	https://example.com/old/1	2026-12-31 19:26:16.061456+00	\N	t
nijikc	https://example.com/old/3	2026-12-31 19:26:16.061456+00	\N	t
Sale-2030	https://example.com/é	2026-12-31 19:26:16.061456+00	\N	f
9whn9x	https://example.com/lasting	2026-12-31 19:26:16.061456+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2026-12-31 19:26:16.061456+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: invites; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.invites (token, note) FROM stdin;
6p9hyq	1
zawkgh	2
kvi4aw	3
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
scrambled	98e4
scrambled	hczm
scrambled	r7sy
scrambled	ysr8
scrambled	x6ax
snowflake	bu2tnazqicpaa
snowflake	bu2tnazqicpab
snowflake	bu2tnazqicpac
snowflake	bu2tnazqicpad
snowflake	bu2tnazqicpae
pool	3p
pool	vm
pool	3j
pool	fs
pool	hm
\.


--
-- Data for Name: listed; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.listed (code, url, created_at, expires_at, reusable) FROM stdin;
55555	https://example.com/old/1	2026-12-31 19:26:16.061456+00	\N	f
5555h	https://example.com/old/2	2026-12-31 19:26:16.061456+00	\N	f
5555i	https://example.com/old/3	2026-12-31 19:26:16.061456+00	\N	f
Sale-2030	https://example.com/é	2026-12-31 19:26:16.061456+00	\N	f
55557	https://example.com/lasting	2026-12-31 19:26:16.061456+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2026-12-31 19:26:16.061456+00	2001-01-01 00:00:00+00	f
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
-- Data for Name: parted_0; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.parted_0 (code, url, expires_at) FROM stdin;
55c4y7	https://example.com/old/1	\N
jab7xr	https://example.com/old/3	\N
\.


--
-- Data for Name: parted_1; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.parted_1 (code, url, expires_at) FROM stdin;
inb7di	https://example.com/old/2	\N
Sale-2030	https://example.com/é	\N
guc7q3	https://example.com/lasting	2999-01-01 00:00:00+00
Expired	https://example.com/expired	2001-01-01 00:00:00+00
\.


--
-- Data for Name: pool; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.pool (code, url, created_at, expires_at, reusable) FROM stdin;
6c	https://example.com/old/1	2026-12-31 19:26:16.061456+00	\N	f
ed	https://example.com/old/2	2026-12-31 19:26:16.061456+00	\N	f
sh	https://example.com/old/3	2026-12-31 19:26:16.061456+00	\N	f
Sale-2030	https://example.com/é	2026-12-31 19:26:16.061456+00	\N	f
up	https://example.com/lasting	2026-12-31 19:26:16.061456+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2026-12-31 19:26:16.061456+00	2001-01-01 00:00:00+00	f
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
hash	9whn9x	https://example.com/lasting
hash	Expired	https://example.com/expired
links	jbsyir	https://example.com/old/1
links	pdxs75	https://example.com/old/2
links	2uuusd	https://example.com/old/3
links	Sale-2030	https://example.com/é
links	25gnvn	https://example.com/lasting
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
parted	55c4y7	https://example.com/old/1
parted	inb7di	https://example.com/old/2
parted	jab7xr	https://example.com/old/3
parted	Sale-2030	https://example.com/é
parted	guc7q3	https://example.com/lasting
parted	Expired	https://example.com/expired
pool	6c	https://example.com/old/1
pool	ed	https://example.com/old/2
pool	sh	https://example.com/old/3
pool	Sale-2030	https://example.com/é
pool	up	https://example.com/lasting
pool	Expired	https://example.com/expired
random	w6	https://example.com/old/1
random	hh	https://example.com/old/2
random	6f	https://example.com/old/3
random	Sale-2030	https://example.com/é
random	98	https://example.com/lasting
random	Expired	https://example.com/expired
scrambled	hpv2	https://example.com/old/1
scrambled	nmaz	https://example.com/old/2
scrambled	7xgh	https://example.com/old/3
scrambled	Sale-2030	https://example.com/é
scrambled	yu42	https://example.com/lasting
scrambled	Expired	https://example.com/expired
snowflake	bu2tnazpicpaa	https://example.com/old/1
snowflake	bu2tnazpicpab	https://example.com/old/2
snowflake	bu2tnazpicpac	https://example.com/old/3
snowflake	Sale-2030	https://example.com/é
snowflake	bu2tnazpicpad	https://example.com/lasting
snowflake	Expired	https://example.com/expired
\.


--
-- Data for Name: random; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.random (code, url, created_at, expires_at, reusable) FROM stdin;
6f	https://example.com/old/3	2026-12-31 19:26:16.061456+00	\N	f
hh	https://example.com/old/2	2026-12-31 19:26:16.061456+00	\N	f
w6	https://example.com/old/1	2026-12-31 19:26:16.061456+00	\N	f
Sale-2030	https://example.com/é	2026-12-31 19:26:16.061456+00	\N	f
98	https://example.com/lasting	2026-12-31 19:26:16.061456+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2026-12-31 19:26:16.061456+00	2001-01-01 00:00:00+00	f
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
7xgh	https://example.com/old/3	2026-12-31 19:26:16.061456+00	\N	f
hpv2	https://example.com/old/1	2026-12-31 19:26:16.061456+00	\N	f
nmaz	https://example.com/old/2	2026-12-31 19:26:16.061456+00	\N	f
Sale-2030	https://example.com/é	2026-12-31 19:26:16.061456+00	\N	f
yu42	https://example.com/lasting	2026-12-31 19:26:16.061456+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2026-12-31 19:26:16.061456+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: snowflake; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.snowflake (code, url, created_at, expires_at, reusable) FROM stdin;
bu2tnazpicpaa	https://example.com/old/1	2026-12-31 19:26:16.061456+00	\N	f
bu2tnazpicpab	https://example.com/old/2	2026-12-31 19:26:16.061456+00	\N	f
bu2tnazpicpac	https://example.com/old/3	2026-12-31 19:26:16.061456+00	\N	f
Sale-2030	https://example.com/é	2026-12-31 19:26:16.061456+00	\N	f
bu2tnazpicpad	https://example.com/lasting	2026-12-31 19:26:16.061456+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2026-12-31 19:26:16.061456+00	2001-01-01 00:00:00+00	f
\.


--
-- Data for Name: visits; Type: TABLE DATA; Schema: public; Owner: keeper
--

COPY public.visits (code) FROM stdin;
2uuusd
jbsyir
pdxs75
Sale-2030
25gnvn
Expired
SALE-2030
\.


--
-- Data for Name: _pool; Type: TABLE DATA; Schema: shortcode; Owner: pg_database_owner
--

COPY shortcode._pool (space, code, leased, slot) FROM stdin;
pool	bc	f	331203509
pool	nm	f	-12147048
pool	jr	f	296704266
pool	vd	f	-1816388050
pool	f6	f	1509791727
pool	9k	f	-538066911
pool	ja	f	-1355526048
pool	3h	f	-1894647142
pool	hd	f	-56799516
pool	xs	f	1819240645
pool	76	f	-779799876
pool	qs	f	493076298
pool	wp	f	-1467068744
pool	pn	f	1726463361
pool	rm	f	2017632277
pool	vg	f	-1032123794
pool	pt	f	-376772894
pool	be	f	-611569381
pool	v7	f	-755875867
pool	gw	f	-1260999214
pool	mt	f	-1563891409
pool	v2	f	-1371732110
pool	r2	f	413285404
pool	bb	f	265464542
pool	vv	f	-1735997086
pool	3p	t	-1273800372
pool	vm	t	-680811435
pool	3j	t	-1537213189
pool	fs	t	-1911845980
pool	hm	t	274934214
\.


--
-- Data for Name: _settings; Type: TABLE DATA; Schema: shortcode; Owner: pg_database_owner
--

COPY shortcode._settings (name, sequence, made_table, key_given, counted_at, occupied, url_column, strategy, alphabet, min_length, max_length, max_fill, max_attempts, reserved, blocked, schemes, reuse, node, nodes, block_size, epoch, key) FROM stdin;
links	shortcode.links_code_seq	f	f	0	{}	url	random	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www,pricing}	{anal,4nal,an4l,4n4l,anus,4nus,anu5,arse,4rse,ars3,bitch,b1tch,b17ch,bi7ch,boob,b00b,cock,c0ck,cunt,cun7,dick,d1ck,dildo,d1ldo,d1ld0,fag,f4g,fuck,fuk,jizz,j1zz,kkk,nazi,n4zi,naz1,n4z1,nigg,n1gg,ni99,penis,p3nis,pen1s,p3n1s,piss,p1ss,pi55,p155,porn,p0rn,pussy,pu55y,rape,r4pe,rap3,r4p3,shit,sh1t,5hit,shi7,5h1t,sh17,slut,5lut,slu7,tits,t1ts,7its,twat,tw4t,wank,w4nk,whore,wh0re,whor3}	{https,mailto}	t	0	1	1000000	2026-01-01 00:00:00+00	\\x5da7ec6aaec9156d9cc643ccfc94616d
random	public.random_code_seq	t	f	0	{}	url	random	unambiguous	2	32	0.05	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x06def33ee3f20f8dd9bcf09e14572325
counter	public.counter_code_seq	t	f	0	{}	url	counter	base62	1	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{x}	{http,https}	f	1	3	50	2026-01-01 00:00:00+00	\\x16ea82e7f903fb0b0517598da53725c1
scrambled	public.scrambled_code_seq	t	f	0	{}	url	scrambled	unambiguous	4	32	0.0001	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x8d3e542f318d591363ed11dc20dc92ef
snowflake	public.snowflake_code_seq	t	f	0	{}	url	snowflake	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	77	1	1000000	2020-02-03 04:05:06.789+00	\\x4bdf5c07b07cd8bb5cd15d34c0da1ffa
pool	public.pool_code_seq	t	f	0	{}	url	pool	unambiguous	2	2	1	1000	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xe4370c2feb3b973b8f4f319c1730213c
listed	public.listed_code_seq	t	f	0	{}	url	counter	symbols:5hi7	5	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{anal,4nal,an4l,4n4l,anus,4nus,anu5,arse,4rse,ars3,bitch,b1tch,b17ch,bi7ch,boob,b00b,cock,c0ck,cunt,cun7,dick,d1ck,dildo,d1ldo,d1ld0,fag,f4g,fuck,fuk,jizz,j1zz,kkk,nazi,n4zi,naz1,n4z1,nigg,n1gg,ni99,penis,p3nis,pen1s,p3n1s,piss,p1ss,pi55,p155,porn,p0rn,pussy,pu55y,rape,r4pe,rap3,r4p3,shit,sh1t,5hit,shi7,5h1t,sh17,slut,5lut,slu7,tits,t1ts,7its,twat,tw4t,wank,w4nk,whore,wh0re,whor3}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xc67ddb55f268d02fd77f5a29c8cb4c05
own	public.own_slug_seq	f	f	0	{}	target	counter	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x3e330215bebd97be4c35a09f3c176f61
parted	public.parted_code_seq	f	f	0	{}	url	scrambled	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\x1ea2a108482cae6e88240c7fedb89642
invites	public.invites_token_seq	f	f	0	{}	\N	scrambled	unambiguous	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xfa3828bf7259b244a490385fd6037390
hash	public.hash_code_seq	t	f	4	{0,0,0,0,0,4,1}	url	hash	base36	6	32	0.01	12	{about,account,admin,api,app,assets,auth,blog,contact,dashboard,docs,download,favicon,health,help,home,images,index,login,logout,metrics,oauth,privacy,public,register,robots,search,settings,signin,signout,signup,sitemap,static,status,support,terms,www}	{}	{http,https}	f	0	1	1000000	2026-01-01 00:00:00+00	\\xd2011eb7facd9cc7a1e7a36c0d7e1964
\.


--
-- Data for Name: links; Type: TABLE DATA; Schema: shortcode; Owner: pg_database_owner
--

COPY shortcode.links (code, url, created_at, expires_at, reusable) FROM stdin;
2uuusd	https://example.com/old/3	2026-12-31 19:26:16.061456+00	\N	t
jbsyir	https://example.com/old/1	2026-12-31 19:26:16.061456+00	\N	t
pdxs75	https://example.com/old/2	2026-12-31 19:26:16.061456+00	\N	t
Sale-2030	https://example.com/é	2026-12-31 19:26:16.061456+00	\N	f
25gnvn	https://example.com/lasting	2026-12-31 19:26:16.061456+00	2999-01-01 00:00:00+00	f
Expired	https://example.com/expired	2026-12-31 19:26:16.061456+00	2001-01-01 00:00:00+00	f
admin	https://example.com/admin	2026-12-31 19:26:16.141708+00	\N	f
bookmarklet	javascript:old()	2026-12-31 19:26:16.141708+00	\N	f
\.


--
-- Name: counter_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.counter_code_seq', 9, true);


--
-- Name: expected_n_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.expected_n_seq', 53, true);


--
-- Name: hash_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.hash_code_seq', 4, true);


--
-- Name: invites_token_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.invites_token_seq', 3, true);


--
-- Name: listed_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.listed_code_seq', 4, true);


--
-- Name: own_id_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.own_id_seq', 6, true);


--
-- Name: own_slug_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.own_slug_seq', 4, true);


--
-- Name: parted_code_seq; Type: SEQUENCE SET; Schema: public; Owner: keeper
--

SELECT pg_catalog.setval('public.parted_code_seq', 4, true);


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

SELECT pg_catalog.setval('public.snowflake_code_seq', 223275488568325, true);


--
-- Name: links_code_seq; Type: SEQUENCE SET; Schema: shortcode; Owner: pg_database_owner
--

SELECT pg_catalog.setval('shortcode.links_code_seq', 4, true);


--
-- Name: counter counter_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.counter
    ADD CONSTRAINT counter_pkey PRIMARY KEY (code);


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
-- Name: listed listed_pkey; Type: CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.listed
    ADD CONSTRAINT listed_pkey PRIMARY KEY (code);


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
-- Name: hash_url_digest_idx; Type: INDEX; Schema: public; Owner: keeper
--

CREATE UNIQUE INDEX hash_url_digest_idx ON public.hash USING btree (shortcode.url_digest(url)) WHERE reusable;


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
-- Name: visits visits_code_fkey; Type: FK CONSTRAINT; Schema: public; Owner: keeper
--

ALTER TABLE ONLY public.visits
    ADD CONSTRAINT visits_code_fkey FOREIGN KEY (code) REFERENCES shortcode.links(code);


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
-- Name: TABLE arithmetic; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.arithmetic TO app;


--
-- Name: TABLE counter; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.counter TO app;
GRANT SELECT ON TABLE public.counter TO stranger;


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
-- Name: TABLE invites; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.invites TO app;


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
-- Name: TABLE leased; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.leased TO app;


--
-- Name: TABLE listed; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.listed TO app;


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
-- Name: TABLE scrambled; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.scrambled TO app;


--
-- Name: TABLE snowflake; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.snowflake TO app;


--
-- Name: TABLE visited; Type: ACL; Schema: public; Owner: keeper
--

GRANT SELECT,INSERT ON TABLE public.visited TO app;


--
-- PostgreSQL database dump complete
--


