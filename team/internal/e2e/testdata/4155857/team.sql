--
-- PostgreSQL database dump
--

\restrict 3U8LzDYNmFspm9cK6zzpCAYCZOq28SdaMnR3bAU2rTalwh8cCYjrqtKa1eZIyNW

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: brainspike; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA brainspike;


--
-- Name: hit; Type: TYPE; Schema: brainspike; Owner: -
--

CREATE TYPE brainspike.hit AS (
	owner name,
	source text,
	folder text,
	path text,
	title text,
	noted date,
	words text,
	line integer,
	among bigint
);


--
-- Name: matching(tsquery, tsquery, integer, integer); Type: FUNCTION; Schema: brainspike; Owner: -
--

CREATE FUNCTION brainspike.matching(filter tsquery, ranking tsquery, pool integer, most integer) RETURNS SETOF brainspike.hit
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET max_parallel_workers_per_gather TO '0'
    AS $$
begin
    return query
    select p.owner, f.source, f.name, p.path, p.title, p.noted, p.words, 0, p.among
    from (
        select folder, owner, path, title, noted, words, ts_rank(stems, ranking) as rank, count(*) over () as among
        from (select * from brainspike.pointers where stems @@ filter limit pool) candidates
        order by rank desc, noted desc
        limit most
    ) p
    join brainspike.folders f on f.id = p.folder
    order by p.rank desc, p.noted desc;
end
$$;


--
-- Name: with_link(text, integer); Type: FUNCTION; Schema: brainspike; Owner: -
--

CREATE FUNCTION brainspike.with_link(link text, most integer) RETURNS SETOF brainspike.hit
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
begin
    return query
    select p.owner, f.source, f.name, p.path, p.title, p.noted, p.words, coalesce(p.line, 0), p.among
    from (
        select folder, owner, path, title, noted, words, lines[array_position(links, link)] as line,
            row_number() over (partition by owner order by noted desc, path) as turn, count(*) over () as among
        from brainspike.pointers
        where links @> array[link]
        order by turn, noted desc, owner
        limit most
    ) p
    join brainspike.folders f on f.id = p.folder
    order by p.turn, p.noted desc, p.owner;
end
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: folders; Type: TABLE; Schema: brainspike; Owner: -
--

CREATE TABLE brainspike.folders (
    id bigint NOT NULL,
    owner name DEFAULT CURRENT_USER NOT NULL,
    source text NOT NULL,
    name text NOT NULL,
    pushed timestamp with time zone DEFAULT now() NOT NULL,
    base_url text DEFAULT ''::text NOT NULL,
    CONSTRAINT folders_base_url_check CHECK ((length(base_url) <= 500)),
    CONSTRAINT folders_name_check CHECK ((length(name) <= 1000)),
    CONSTRAINT folders_source_check CHECK ((length(source) <= 64))
);


--
-- Name: folders_id_seq; Type: SEQUENCE; Schema: brainspike; Owner: -
--

ALTER TABLE brainspike.folders ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME brainspike.folders_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: members; Type: TABLE; Schema: brainspike; Owner: -
--

CREATE TABLE brainspike.members (
    name name NOT NULL
);


--
-- Name: pointers; Type: TABLE; Schema: brainspike; Owner: -
--

CREATE TABLE brainspike.pointers (
    folder bigint NOT NULL,
    owner name DEFAULT CURRENT_USER NOT NULL,
    path text NOT NULL,
    title text NOT NULL,
    noted date NOT NULL,
    words text NOT NULL,
    stems tsvector NOT NULL,
    links text[] NOT NULL,
    lines integer[] NOT NULL,
    digest bytea NOT NULL,
    CONSTRAINT pointers_check CHECK ((cardinality(lines) = cardinality(links))),
    CONSTRAINT pointers_digest_check CHECK ((length(digest) <= 32)),
    CONSTRAINT pointers_links_check CHECK (((cardinality(links) <= 2000) AND (COALESCE(array_ndims(links), 1) = 1))),
    CONSTRAINT pointers_noted_check CHECK (((noted >= '0001-01-01'::date) AND (noted <= '9999-12-31'::date))),
    CONSTRAINT pointers_path_check CHECK ((octet_length(path) <= 2000)),
    CONSTRAINT pointers_stems_check CHECK ((length(stems) <= 400)),
    CONSTRAINT pointers_title_check CHECK ((length(title) <= 200)),
    CONSTRAINT pointers_words_check CHECK ((length(words) <= 1000))
);


--
-- Name: version; Type: TABLE; Schema: brainspike; Owner: -
--

CREATE TABLE brainspike.version (
    version integer NOT NULL
);


--
-- Data for Name: folders; Type: TABLE DATA; Schema: brainspike; Owner: -
--

COPY brainspike.folders (id, owner, source, name, pushed, base_url) FROM stdin;
1	alice	afcf3504ff8f542738d9	vault	2026-12-31 09:15:44.912667+00	https://wiki.example.com/vault
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: brainspike; Owner: -
--

COPY brainspike.members (name) FROM stdin;
keeper
alice
bob
\.


--
-- Data for Name: pointers; Type: TABLE DATA; Schema: brainspike; Owner: -
--

COPY brainspike.pointers (folder, owner, path, title, noted, words, stems, links, lines, digest) FROM stdin;
1	alice	invitation.md	Dirigible invitation at https://example.com/rsvp?code=550177&guest=dmitri	2026-03-15		'dirig':1A 'invit':1A	{https://example.com/rsvp?code=550177&guest=dmitri}	{4}	\\xb2eede4ef9daa480c62542561be226ce
1	alice	links.md	Airship links	2026-03-14		'airship':1A 'link':1A	{https://example.com/join?code=482913&email=carol%40example.com,https://example.com/app#/verify%2F771204,https://example.com/d/~7f799e48469c19?page=2&q=caf%C3%A9,https://youtube.com/watch?v=dQw4w9WgXcQ,https://example.com/plain,https://example.com/find?terms=mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast+mast~5e52b373752c6e}	{6,7,8,9,10,11}	\\xa0ee1b8f2de9bfa1d8089d7f479c194b
\.


--
-- Data for Name: version; Type: TABLE DATA; Schema: brainspike; Owner: -
--

COPY brainspike.version (version) FROM stdin;
2
\.


--
-- Name: folders_id_seq; Type: SEQUENCE SET; Schema: brainspike; Owner: -
--

SELECT pg_catalog.setval('brainspike.folders_id_seq', 1, true);


--
-- Name: folders folders_id_owner_key; Type: CONSTRAINT; Schema: brainspike; Owner: -
--

ALTER TABLE ONLY brainspike.folders
    ADD CONSTRAINT folders_id_owner_key UNIQUE (id, owner);


--
-- Name: folders folders_owner_source_key; Type: CONSTRAINT; Schema: brainspike; Owner: -
--

ALTER TABLE ONLY brainspike.folders
    ADD CONSTRAINT folders_owner_source_key UNIQUE (owner, source);


--
-- Name: folders folders_pkey; Type: CONSTRAINT; Schema: brainspike; Owner: -
--

ALTER TABLE ONLY brainspike.folders
    ADD CONSTRAINT folders_pkey PRIMARY KEY (id);


--
-- Name: members members_pkey; Type: CONSTRAINT; Schema: brainspike; Owner: -
--

ALTER TABLE ONLY brainspike.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (name);


--
-- Name: pointers pointers_pkey; Type: CONSTRAINT; Schema: brainspike; Owner: -
--

ALTER TABLE ONLY brainspike.pointers
    ADD CONSTRAINT pointers_pkey PRIMARY KEY (folder, path);


--
-- Name: pointers_links; Type: INDEX; Schema: brainspike; Owner: -
--

CREATE INDEX pointers_links ON brainspike.pointers USING gin (links) WITH (fastupdate=off);


--
-- Name: pointers_stems; Type: INDEX; Schema: brainspike; Owner: -
--

CREATE INDEX pointers_stems ON brainspike.pointers USING gin (stems) WITH (fastupdate=off);


--
-- Name: folders folders_owner_fkey; Type: FK CONSTRAINT; Schema: brainspike; Owner: -
--

ALTER TABLE ONLY brainspike.folders
    ADD CONSTRAINT folders_owner_fkey FOREIGN KEY (owner) REFERENCES brainspike.members(name) ON DELETE CASCADE;


--
-- Name: pointers pointers_folder_owner_fkey; Type: FK CONSTRAINT; Schema: brainspike; Owner: -
--

ALTER TABLE ONLY brainspike.pointers
    ADD CONSTRAINT pointers_folder_owner_fkey FOREIGN KEY (folder, owner) REFERENCES brainspike.folders(id, owner) ON DELETE CASCADE;


--
-- Name: folders change_own; Type: POLICY; Schema: brainspike; Owner: -
--

CREATE POLICY change_own ON brainspike.folders USING ((owner = CURRENT_USER));


--
-- Name: pointers change_own; Type: POLICY; Schema: brainspike; Owner: -
--

CREATE POLICY change_own ON brainspike.pointers USING ((owner = CURRENT_USER));


--
-- Name: folders; Type: ROW SECURITY; Schema: brainspike; Owner: -
--

ALTER TABLE brainspike.folders ENABLE ROW LEVEL SECURITY;

--
-- Name: pointers; Type: ROW SECURITY; Schema: brainspike; Owner: -
--

ALTER TABLE brainspike.pointers ENABLE ROW LEVEL SECURITY;

--
-- Name: folders read_all; Type: POLICY; Schema: brainspike; Owner: -
--

CREATE POLICY read_all ON brainspike.folders FOR SELECT USING (true);


--
-- Name: pointers read_all; Type: POLICY; Schema: brainspike; Owner: -
--

CREATE POLICY read_all ON brainspike.pointers FOR SELECT USING (true);


--
-- PostgreSQL database dump complete
--

\unrestrict 3U8LzDYNmFspm9cK6zzpCAYCZOq28SdaMnR3bAU2rTalwh8cCYjrqtKa1eZIyNW

