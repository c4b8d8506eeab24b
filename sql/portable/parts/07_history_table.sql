
---- The former codes of all spaces. Only the installer has rights on this table.

IF to_regclass('shortcode._history') IS NULL THEN
  CREATE TABLE shortcode._history (
    space text COLLATE "C",
    scope text COLLATE "C",         -- "=" and the scope's text, or "" for none
    folded text COLLATE "C",        -- the code as the space compares it
    code text COLLATE "C" NOT NULL,
    moved_to text COLLATE "C",      -- the code that its row has now
    retired_at timestamptz NOT NULL,
    is_revoked boolean NOT NULL,    -- it was given up under "retire", and so never leads to a row
    deleted_by xid8,                -- the transaction that deleted its row
    PRIMARY KEY (space, scope, folded)
  );
  CREATE INDEX _history_moved_to_idx ON shortcode._history (space, scope, moved_to)
    WHERE moved_to IS NOT NULL;
END IF;
