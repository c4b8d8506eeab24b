-- A table t for partial unique indexes.

CREATE TYPE state AS ENUM ('active', 'paused', 'deleted');
CREATE TABLE t (store int NOT NULL DEFAULT 1, code text, url text, deleted_at timestamptz,
  banned boolean NOT NULL DEFAULT false, state state DEFAULT 'active', kind varchar(9), n bigint);
CREATE FUNCTION index_on(key text, condition text) RETURNS text
  RETURN format('CREATE UNIQUE INDEX ON t (%s) WHERE %s; ', key, condition);
\set soft '{"live_when": {"deleted_at": null, "banned": false}}'
