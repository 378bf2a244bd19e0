-- The server's own time --------------------------------------------------------------------------
-- A day is a date in the server's time zone, counted from 1970.

-- A change of zone can turn the date back, but never reopens a week or a month: play counts from this day on.
ALTER TABLE servers ADD COLUMN earliest_day INTEGER NOT NULL DEFAULT 0;
-- The month and the week that went on past the end of a season, as in `totals.period`, or empty.
ALTER TABLE servers ADD COLUMN carried_month TEXT NOT NULL DEFAULT '';
ALTER TABLE servers ADD COLUMN carried_week TEXT NOT NULL DEFAULT '';
-- The closing of its weeks and months is owed, so a round need not see to that.
ALTER TABLE servers ADD COLUMN closing_owed INTEGER NOT NULL DEFAULT 0;

-- The day that the round counted for. It is NULL for earlier rounds, whose days were UTC's.
ALTER TABLE plays ADD COLUMN day INTEGER;

ALTER TABLE members ADD COLUMN daily_at INTEGER NOT NULL DEFAULT 0;
UPDATE members
SET daily_at = coalesce((SELECT at FROM ledger WHERE ledger.server = members.server
                         AND key = 'daily:' || members.daily_day || ':' || members.user), 0)
WHERE daily_day > 0;

-- Announcements ----------------------------------------------------------------------------------

-- Those that are still to be posted.
CREATE TABLE announcements (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,  -- a post carries it, so it is never used twice
    server     INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    details    TEXT NOT NULL,               -- JSON
    user       INTEGER NOT NULL,            -- whom it is about, or 0
    channel    INTEGER NOT NULL,            -- or 0 for the server's announcements channel
    at         INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,            -- or 0
    tried_at   INTEGER NOT NULL DEFAULT 0,  -- when a post that may have got through was first sent, or 0
    tried_in   INTEGER NOT NULL DEFAULT 0   -- and to which channel
) STRICT;
CREATE INDEX announcements_by_server ON announcements (server, id);

-- The hall of fame -------------------------------------------------------------------------------

CREATE TABLE honours (
    server   INTEGER NOT NULL,
    kind     TEXT NOT NULL,     -- of the occasion: a week, a month, a season, a tournament
    details  TEXT NOT NULL,     -- JSON: which one
    position INTEGER NOT NULL,  -- in the occasion's list, from 0
    at       INTEGER NOT NULL,
    board    TEXT NOT NULL,
    rank     INTEGER NOT NULL,
    user     INTEGER NOT NULL,  -- 0 once they have deleted their data
    score    INTEGER NOT NULL,
    PRIMARY KEY (server, kind, details, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX honours_by_time ON honours (server, at) WHERE position = 0;
CREATE INDEX honours_by_user ON honours (server, user);
