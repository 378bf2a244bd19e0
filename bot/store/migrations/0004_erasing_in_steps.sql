-- Erasing in steps -------------------------------------------------------------------------------

-- A member's ledger entries and plays up to these ids are out of view, and are being erased.
CREATE TABLE erasures (
    server     INTEGER NOT NULL,
    user       INTEGER NOT NULL,
    last_entry INTEGER NOT NULL,
    last_round INTEGER NOT NULL,
    PRIMARY KEY (server, user)
) STRICT, WITHOUT ROWID;

-- A server that is to be erased. Nothing is put here by an upgrade.
CREATE TABLE removals (
    server  INTEGER PRIMARY KEY,
    bot     INTEGER NOT NULL,  -- the bot account that was removed, or 0 if the host asked
    due_at  INTEGER NOT NULL,
    erasing INTEGER NOT NULL   -- it has begun, and can no longer be called off
) STRICT;

CREATE INDEX tables_by_server ON tables (server);
CREATE INDEX shoes_by_server ON shoes (server);

-- Each server's rounds are graded by themselves --------------------------------------------------

DROP INDEX plays_ungraded;
CREATE INDEX plays_ungraded ON plays (server, round) WHERE mistakes IS NULL;
