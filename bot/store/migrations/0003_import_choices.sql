-- A preview belongs to its season, and keeps its file so that the admin can have it read another way.

ALTER TABLE imports ADD COLUMN season INTEGER NOT NULL DEFAULT 1;
ALTER TABLE imports ADD COLUMN choices TEXT NOT NULL DEFAULT '[[],null,"1"]';  -- JSON: columns, server, scale

-- The admins' log tells how many seasons have ended since each preview was made.
UPDATE imports SET season = coalesce((SELECT season FROM servers WHERE server = imports.server), 1) - (
    SELECT count(*) FROM changes
    WHERE server = imports.server AND what LIKE 'end season%' AND changes.at > imports.at
);

CREATE TABLE import_files (
    import INTEGER NOT NULL,
    part   INTEGER NOT NULL,  -- from 0: a file is written and removed in small transactions
    data   BLOB NOT NULL,     -- The parts together are a gzip of the upload.
    PRIMARY KEY (import, part)
) STRICT;
