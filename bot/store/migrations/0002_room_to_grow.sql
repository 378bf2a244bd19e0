-- Bankrolls --------------------------------------------------------------------------------------
-- Wallets, stakes and the house belong to a bankroll. A season's bankroll has the season's number. Any
-- other, such as a tournament's, has a number below zero, and nothing in it is scored.

DROP TRIGGER post_to_stake;
DROP TRIGGER post_from_stake;
DROP TRIGGER score_wallet;
DROP TRIGGER score_new_wallet;

ALTER TABLE ledger RENAME COLUMN season TO bankroll;
ALTER TABLE ledger RENAME COLUMN channel TO table_id;
ALTER TABLE wallets RENAME COLUMN season TO bankroll;
ALTER TABLE accounts RENAME COLUMN season TO bankroll;

ALTER TABLE stakes RENAME TO stakes_by_channel;
CREATE TABLE stakes (
    server   INTEGER NOT NULL,
    user     INTEGER NOT NULL,
    bankroll INTEGER NOT NULL,
    table_id INTEGER NOT NULL,
    balance  INTEGER NOT NULL CHECK (balance >= 0),
    PRIMARY KEY (server, user, bankroll, table_id)
) STRICT, WITHOUT ROWID;
-- No season has ever ended with chips on a table, so every stake is the current season's.
INSERT INTO stakes
SELECT server, user, coalesce(season, 1), channel, balance FROM stakes_by_channel LEFT JOIN servers USING (server);
DROP TABLE stakes_by_channel;

CREATE TRIGGER post_to_stake AFTER INSERT ON ledger WHEN new.target = 'stake' BEGIN
    INSERT INTO stakes VALUES (new.server, new.user, new.bankroll, new.table_id, new.amount)
    ON CONFLICT DO UPDATE SET balance = balance + new.amount;
END;

CREATE TRIGGER post_from_stake AFTER INSERT ON ledger WHEN new.source = 'stake' BEGIN
    UPDATE stakes SET balance = balance - new.amount
    WHERE server = new.server AND user = new.user AND bankroll = new.bankroll AND table_id = new.table_id;
    SELECT RAISE(ABORT, 'no such stake') WHERE changes() = 0;
    DELETE FROM stakes WHERE balance = 0
        AND server = new.server AND user = new.user AND bankroll = new.bankroll AND table_id = new.table_id;
END;

CREATE TRIGGER score_wallet AFTER UPDATE OF balance ON wallets WHEN new.bankroll > 0 BEGIN
    INSERT INTO scores (server, user, period, board, score)
    VALUES (new.server, new.user, new.bankroll, 'chips', new.balance)
    ON CONFLICT DO UPDATE SET score = new.balance;
END;

CREATE TRIGGER score_new_wallet AFTER INSERT ON wallets WHEN new.bankroll > 0 BEGIN
    INSERT INTO scores (server, user, period, board, score)
    VALUES (new.server, new.user, new.bankroll, 'chips', new.balance);
END;

-- Tables with ids --------------------------------------------------------------------------------
-- A channel's shared table has the channel's id. Any other has that of the interaction that opened it.

ALTER TABLE tables RENAME TO tables_by_channel;
CREATE TABLE tables (
    id           INTEGER PRIMARY KEY,
    server       INTEGER NOT NULL,
    channel      INTEGER NOT NULL,
    parent       INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    bankroll     INTEGER NOT NULL,            -- 0 for whichever season is under way
    revision     INTEGER NOT NULL,
    live         INTEGER NOT NULL,            -- somebody is seated
    needs_redraw INTEGER NOT NULL DEFAULT 0,  -- its messages may be behind, even with nobody seated
    message      INTEGER NOT NULL DEFAULT 0,  -- the table's message
    ping         INTEGER NOT NULL DEFAULT 0,  -- a reminder that is still to be removed
    copies       TEXT NOT NULL DEFAULT '[]',  -- JSON: older messages of the table, likewise
    state        BLOB NOT NULL                -- JSON
) STRICT;
INSERT INTO tables
SELECT channel, server, channel, parent, 'shared', 0, revision, live, untidy, message, ping, copies, state
FROM tables_by_channel;
DROP TABLE tables_by_channel;

DROP INDEX shoes_by_channel;
ALTER TABLE shoes RENAME COLUMN channel TO table_id;
CREATE UNIQUE INDEX shoes_by_table ON shoes (table_id, number);

-- The admins' log as data ------------------------------------------------------------------------
-- `what` is the kind of change and `details` its JSON. A row with no details has English in `what`.

ALTER TABLE changes ADD COLUMN details TEXT;

-- Work that is owed ------------------------------------------------------------------------------

CREATE TABLE owed (
    server   INTEGER NOT NULL,            -- 0 for the bot's own
    kind     TEXT NOT NULL,
    details  TEXT NOT NULL,               -- JSON
    due_at   INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,  -- in a row
    revision INTEGER NOT NULL DEFAULT 0,  -- counts the times that it was owed again
    PRIMARY KEY (server, kind, details)
) STRICT, WITHOUT ROWID;
CREATE INDEX owed_by_time ON owed (due_at);

INSERT INTO owed (server, kind, details, due_at)
SELECT server, 'tidy import', '{"import_id":' || id || '}', CASE state WHEN 'staged' THEN at + 86400 ELSE 0 END
FROM imports;
