-- An edit in a server's own export is applied once, to the member's present balance.

ALTER TABLE imports ADD COLUMN method TEXT NOT NULL DEFAULT 'wallets';  -- wallets, totals or edits

-- These are NULL unless the row is an edit.
ALTER TABLE import_rows ADD COLUMN code TEXT;            -- the row's export code
ALTER TABLE import_rows ADD COLUMN edited_from INTEGER;  -- its amount as exported, or as last imported
ALTER TABLE import_rows ADD COLUMN edited_to INTEGER;
ALTER TABLE import_rows ADD COLUMN wallet INTEGER;       -- at the preview; NULL if `balance` replaces it

CREATE TABLE imported_edits (
    server    INTEGER NOT NULL,
    user      INTEGER NOT NULL,
    code      TEXT NOT NULL,
    edited_to INTEGER NOT NULL,
    PRIMARY KEY (server, user, code)
) STRICT, WITHOUT ROWID;
