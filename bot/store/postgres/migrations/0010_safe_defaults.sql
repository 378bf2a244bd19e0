-- Owed work is read in this order.
DROP INDEX owed_by_time;
CREATE INDEX owed_by_time ON owed (due_at, server, kind, details);

-- 1 for an admin's ban, which staff cannot change. The rank behind an earlier ban is unknown, so it counts as that.
ALTER TABLE members ADD COLUMN ban_rank bigint NOT NULL DEFAULT 0;
UPDATE members SET ban_rank = banned;

-- Whether a season ended with its wallets kept.
ALTER TABLE periods ADD COLUMN kept_wallets bigint NOT NULL DEFAULT 0;
UPDATE periods SET kept_wallets = 1 WHERE span = 'season' AND EXISTS (
    SELECT 1 FROM changes WHERE changes.server = periods.server AND what = 'end season'
    AND details = '{"season":' || periods.period || ',"keep_wallets":true}');

-- A role that has left the shop keeps its row while any buyer holds it, so that they can get it back.
ALTER TABLE offered_roles ADD COLUMN withdrawn bigint NOT NULL DEFAULT 0;
INSERT INTO offered_roles (server, role, admin, price, days, withdrawn)
SELECT held.server, held.role, changes.admin, 1, 0, 1
FROM (SELECT DISTINCT server, role FROM granted_roles) AS held JOIN changes ON changes.id = (
    SELECT max(id) FROM changes AS listed WHERE listed.server = held.server AND listed.what = 'sell'
    AND substr(listed.details, 1, length('{"role":' || held.role || ',')) = '{"role":' || held.role || ',')
WHERE NOT EXISTS (SELECT 1 FROM offered_roles WHERE server = held.server AND role = held.role);

-- Posted lobbies, which are redrawn when the settings change.
CREATE TABLE lobbies (
    server  bigint NOT NULL,
    message bigint NOT NULL,
    channel bigint NOT NULL,
    PRIMARY KEY (server, message)
);

-- An edit in a server's own export is applied once, to the member's present balance.

ALTER TABLE imports ADD COLUMN method text COLLATE "C" NOT NULL DEFAULT 'wallets';

ALTER TABLE import_rows ADD COLUMN code text COLLATE "C";
ALTER TABLE import_rows ADD COLUMN edited_from bigint;
ALTER TABLE import_rows ADD COLUMN edited_to bigint;
ALTER TABLE import_rows ADD COLUMN wallet bigint;

CREATE TABLE imported_edits (
    server    bigint NOT NULL,
    user      bigint NOT NULL,
    code      text COLLATE "C" NOT NULL,
    edited_to bigint NOT NULL,
    PRIMARY KEY (server, user, code)
);

-- Finds the other players of a past round.
CREATE INDEX plays_by_round ON plays (round);
