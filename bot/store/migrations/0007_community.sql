-- Members ----------------------------------------------------------------------------------------
-- `daily_day` and `gift_day` now count days in the server's time zone, which was UTC until here.

ALTER TABLE members ADD COLUMN daily_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN daily_until INTEGER NOT NULL DEFAULT 0;   -- the end of that day, as it was then
ALTER TABLE members ADD COLUMN banned_until INTEGER NOT NULL DEFAULT 0;  -- 0 for a ban with no end
ALTER TABLE members ADD COLUMN quiet INTEGER NOT NULL DEFAULT 0;         -- wants no big win announced

UPDATE members SET
    daily_until = (daily_day + 1) * 86400,
    daily_at = coalesce(
        (SELECT at FROM ledger WHERE server = members.server AND key = 'daily:' || daily_day || ':' || members.user),
        daily_day * 86400)
WHERE daily_day > 0;

CREATE TABLE badges (
    server    INTEGER NOT NULL,
    user      INTEGER NOT NULL,
    badge     TEXT NOT NULL,
    progress  INTEGER NOT NULL,
    earned_at INTEGER NOT NULL,  -- 0 until then
    PRIMARY KEY (server, user, badge)
) STRICT, WITHOUT ROWID;

-- Servers ----------------------------------------------------------------------------------------

ALTER TABLE servers ADD COLUMN season_ends_at INTEGER NOT NULL DEFAULT 0;  -- 0 unless it ends by itself
ALTER TABLE servers ADD COLUMN record_win INTEGER NOT NULL DEFAULT 0;      -- of one round, in any season

INSERT INTO servers (server, record_win)
SELECT server, max(biggest_win) FROM totals WHERE biggest_win > 0 GROUP BY server
ON CONFLICT (server) DO UPDATE SET record_win = excluded.record_win;

-- Periods ----------------------------------------------------------------------------------------
-- A week or a month has a row from its first round on, and a season from its end.

CREATE TABLE periods (
    server    INTEGER NOT NULL,
    period    TEXT NOT NULL,     -- as in `totals` and `scores`
    span      TEXT NOT NULL,     -- week, month or season
    first_day INTEGER NOT NULL,  -- days since 1970; 0 for a season
    season    INTEGER NOT NULL,  -- in which it began
    starts_at INTEGER NOT NULL,  -- no later than its first round
    ends_at   INTEGER NOT NULL,
    cut       INTEGER NOT NULL,  -- It ended with a season, and not by the calendar.
    frozen    INTEGER NOT NULL,
    PRIMARY KEY (server, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX periods_by_day ON periods (server, span, first_day, season);
CREATE INDEX periods_unfrozen ON periods (server, frozen);
CREATE INDEX totals_by_period ON totals (server, period);

-- The winners of frozen periods, for good.
CREATE TABLE honours (
    server INTEGER NOT NULL,
    period TEXT NOT NULL,
    board  TEXT NOT NULL,
    place  INTEGER NOT NULL,  -- from 1, with no ties
    rank   INTEGER NOT NULL,
    user   INTEGER NOT NULL,  -- 0 once they have deleted their data
    score  INTEGER NOT NULL,
    PRIMARY KEY (server, period, board, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX honours_by_user ON honours (server, user);

-- The periods so far, which were in UTC and ended with their season. Week 1 is the one with 4 January in it.
INSERT INTO periods
SELECT server, period, span, strftime('%s', day) / 86400, season, strftime('%s', day) + 0,
       strftime('%s', day, iif(span = 'week', '+7 days', '+1 month')) + 0, 0, 0
FROM (SELECT server, period, CAST(period AS INTEGER) AS season, iif(name LIKE '%W%', 'week', 'month') AS span,
             iif(name LIKE '%W%',
                 date(substr(name, 1, 4) || '-01-04', '-6 days', 'weekday 1', (7 * (substr(name, 7) - 1)) || ' days'),
                 name || '-01') AS day
      FROM (SELECT DISTINCT server, period, substr(period, instr(period, ' ') + 1) AS name
            FROM bands WHERE period LIKE '% %'));

INSERT INTO periods
SELECT server, CAST(season AS TEXT), 'season', 0, season, 0, at, 1, 0
FROM (SELECT server, at, row_number() OVER (PARTITION BY server ORDER BY id) AS season
      FROM changes WHERE what LIKE 'end season%');

UPDATE periods SET cut = 1, ends_at = ended.ends_at
FROM (SELECT server, season, ends_at FROM periods WHERE span = 'season') AS ended
WHERE periods.server = ended.server AND periods.season = ended.season AND periods.ends_at > ended.ends_at;

INSERT INTO owed (server, kind, details, due_at)
SELECT server, 'freeze periods', '{}', min(ends_at) FROM periods GROUP BY server;

-- Announcements ----------------------------------------------------------------------------------
-- A row outlasts its post by a day, so that big wins can be counted and limited.

CREATE TABLE announcements (
    server   INTEGER NOT NULL,
    key      TEXT NOT NULL,
    at       INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    details  TEXT NOT NULL,     -- JSON; it names nobody
    user     INTEGER NOT NULL,  -- whom it is about, or 0
    tried_at INTEGER NOT NULL,  -- when it was first sent, if that may have got through; or 0
    done     INTEGER NOT NULL,
    PRIMARY KEY (server, key)
) STRICT, WITHOUT ROWID;

-- What stands in the way of a post or a role, until that works again.
CREATE TABLE snags (
    server   INTEGER NOT NULL,
    subject  INTEGER NOT NULL,  -- the channel or the role, or 0 for the whole server
    what     TEXT NOT NULL,
    told     INTEGER NOT NULL,  -- to an admin
    PRIMARY KEY (server, subject, what)
) STRICT, WITHOUT ROWID;

-- Roles ------------------------------------------------------------------------------------------

CREATE TABLE offered_roles (
    server INTEGER NOT NULL,
    role   INTEGER NOT NULL,
    admin  INTEGER NOT NULL,  -- who offered it, and must still be able to assign it
    price  INTEGER NOT NULL,  -- 0 for the champion's role
    days   INTEGER NOT NULL,  -- 0 for good
    PRIMARY KEY (server, role)
) STRICT, WITHOUT ROWID;

CREATE TABLE granted_roles (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    role   INTEGER NOT NULL,
    given  INTEGER NOT NULL,  -- 0 while Discord has yet to be asked
    until  INTEGER NOT NULL,  -- when it is to be taken back, or 0
    PRIMARY KEY (server, user, role)
) STRICT, WITHOUT ROWID;
CREATE INDEX granted_roles_by_role ON granted_roles (server, role);

-- A role that is paid for and not yet given, or one that was refunded while its buyer was not looking.
CREATE TABLE orders (
    server   INTEGER NOT NULL,
    user     INTEGER NOT NULL,
    role     INTEGER NOT NULL,
    request  INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    price    INTEGER NOT NULL,
    days     INTEGER NOT NULL,
    obstacle TEXT NOT NULL,  -- why it was refunded; empty while it is open
    PRIMARY KEY (server, user, role)
) STRICT, WITHOUT ROWID;
