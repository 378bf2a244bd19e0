-- Owed work is read in this order.
DROP INDEX owed_by_time;
CREATE INDEX owed_by_time ON owed (due_at, server, kind, details);

-- 1 for an admin's ban, which staff cannot change. The rank behind an earlier ban is unknown, so it counts as that.
ALTER TABLE members ADD COLUMN ban_rank INTEGER NOT NULL DEFAULT 0;
UPDATE members SET ban_rank = banned;

-- Whether a season ended with its wallets kept.
ALTER TABLE periods ADD COLUMN kept_wallets INTEGER NOT NULL DEFAULT 0;
UPDATE periods SET kept_wallets = 1 WHERE span = 'season' AND EXISTS (
    SELECT 1 FROM changes WHERE changes.server = periods.server AND what = 'end season'
    AND details = '{"season":' || periods.period || ',"keep_wallets":true}');

-- A role that has left the shop keeps its row while any buyer holds it, so that they can get it back.
ALTER TABLE offered_roles ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
INSERT INTO offered_roles (server, role, admin, price, days, withdrawn)
SELECT held.server, held.role, changes.admin, 1, 0, 1
FROM (SELECT DISTINCT server, role FROM granted_roles) AS held JOIN changes ON changes.id = (
    SELECT max(id) FROM changes AS listed WHERE listed.server = held.server AND listed.what = 'sell'
    AND substr(listed.details, 1, length('{"role":' || held.role || ',')) = '{"role":' || held.role || ',')
WHERE NOT EXISTS (SELECT 1 FROM offered_roles WHERE server = held.server AND role = held.role);

-- Posted lobbies, which are redrawn when the settings change.
CREATE TABLE lobbies (
    server  INTEGER NOT NULL,
    message INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    PRIMARY KEY (server, message)
) STRICT, WITHOUT ROWID;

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

-- Finds the other players of a past round.
CREATE INDEX plays_by_round ON plays (round);
