-- Amounts are hundredths of a chip. Times are Unix seconds. `server`, `channel` and `user` are Discord ids.

-- Servers and members ----------------------------------------------------------------------------

CREATE TABLE servers (
    server    INTEGER PRIMARY KEY,
    season    INTEGER NOT NULL DEFAULT 1,
    importing INTEGER,                    -- a confirmed import whose rows are still being applied
    settings  TEXT NOT NULL DEFAULT '{}'  -- JSON: only what differs from the defaults
) STRICT;

CREATE TABLE channels (
    server   INTEGER NOT NULL,
    channel  INTEGER NOT NULL,
    parent   INTEGER NOT NULL,  -- a thread's channel, or 0
    settings TEXT NOT NULL,     -- JSON: only what this channel sets for itself
    PRIMARY KEY (server, channel)
) STRICT, WITHOUT ROWID;

CREATE TABLE members (
    server       INTEGER NOT NULL,
    user         INTEGER NOT NULL,
    name         TEXT NOT NULL DEFAULT '',
    absent       INTEGER NOT NULL DEFAULT 0,  -- has left the server
    banned       INTEGER NOT NULL DEFAULT 0,
    break_until  INTEGER NOT NULL DEFAULT 0,
    daily_day    INTEGER NOT NULL DEFAULT 0,  -- days since 1970, UTC
    daily_streak INTEGER NOT NULL DEFAULT 0,
    bailout_at   INTEGER NOT NULL DEFAULT 0,
    gave_at      INTEGER NOT NULL DEFAULT 0,
    gift_day     INTEGER NOT NULL DEFAULT 0,  -- the day that `sent` and `received` count
    sent         INTEGER NOT NULL DEFAULT 0,
    received     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (server, user)
) STRICT, WITHOUT ROWID;

CREATE TABLE changes (
    id     INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    at     INTEGER NOT NULL,
    admin  INTEGER NOT NULL,
    what   TEXT NOT NULL,
    member INTEGER NOT NULL,  -- whom it was done to, or 0
    reason TEXT NOT NULL
) STRICT;
CREATE INDEX changes_by_server ON changes (server);

-- The books --------------------------------------------------------------------------------------
-- A ledger row moves chips from one account to another, and its trigger keeps the three tables of
-- balances in step. A season has its own wallets, so ending one changes a single row of `servers`.

CREATE TABLE ledger (
    id      INTEGER PRIMARY KEY,
    server  INTEGER NOT NULL,
    season  INTEGER NOT NULL,
    key     TEXT NOT NULL,
    kind    TEXT NOT NULL,
    at      INTEGER NOT NULL,
    user    INTEGER NOT NULL,  -- whose wallet or stake; 0 once they have deleted their data
    channel INTEGER NOT NULL,  -- which table holds the stake, or 0
    source  TEXT NOT NULL,
    target  TEXT NOT NULL CHECK (target != source),
    amount  INTEGER NOT NULL CHECK (amount > 0),
    other   INTEGER NOT NULL,  -- the other side of a gift, or the admin; or 0
    note    TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX ledger_by_key ON ledger (server, key);
CREATE INDEX ledger_by_user ON ledger (server, user);
CREATE INDEX ledger_by_other ON ledger (server, other) WHERE other != 0;

CREATE TABLE wallets (
    server  INTEGER NOT NULL,
    user    INTEGER NOT NULL,
    season  INTEGER NOT NULL,
    balance INTEGER NOT NULL CHECK (balance >= 0),
    PRIMARY KEY (server, user, season)
) STRICT, WITHOUT ROWID;

CREATE TABLE stakes (
    server  INTEGER NOT NULL,
    user    INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    balance INTEGER NOT NULL CHECK (balance >= 0),
    PRIMARY KEY (server, user, channel)
) STRICT, WITHOUT ROWID;

CREATE TABLE accounts (
    server  INTEGER NOT NULL,
    season  INTEGER NOT NULL,
    account TEXT NOT NULL CHECK (account IN ('house', 'treasury', 'gifts')),
    balance INTEGER NOT NULL,
    PRIMARY KEY (server, season, account)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER post_to_wallet AFTER INSERT ON ledger WHEN 'wallet' IN (new.source, new.target) BEGIN
    UPDATE wallets SET balance = balance + iif(new.target = 'wallet', new.amount, -new.amount)
    WHERE server = new.server AND user = new.user AND season = new.season;
    SELECT RAISE(ABORT, 'no such wallet') WHERE changes() = 0;
END;

CREATE TRIGGER post_to_stake AFTER INSERT ON ledger WHEN new.target = 'stake' BEGIN
    INSERT INTO stakes VALUES (new.server, new.user, new.channel, new.amount)
    ON CONFLICT DO UPDATE SET balance = balance + new.amount;
END;

CREATE TRIGGER post_from_stake AFTER INSERT ON ledger WHEN new.source = 'stake' BEGIN
    UPDATE stakes SET balance = balance - new.amount
    WHERE server = new.server AND user = new.user AND channel = new.channel;
    SELECT RAISE(ABORT, 'no such stake') WHERE changes() = 0;
    DELETE FROM stakes WHERE server = new.server AND user = new.user AND channel = new.channel AND balance = 0;
END;

CREATE TRIGGER post_to_account AFTER INSERT ON ledger WHEN new.target NOT IN ('wallet', 'stake') BEGIN
    INSERT INTO accounts VALUES (new.server, new.season, new.target, new.amount)
    ON CONFLICT DO UPDATE SET balance = balance + new.amount;
END;

CREATE TRIGGER post_from_account AFTER INSERT ON ledger WHEN new.source NOT IN ('wallet', 'stake') BEGIN
    INSERT INTO accounts VALUES (new.server, new.season, new.source, -new.amount)
    ON CONFLICT DO UPDATE SET balance = balance - new.amount;
END;

CREATE TABLE imports (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,  -- buttons carry it, so it is never used twice
    server INTEGER NOT NULL,
    admin  INTEGER NOT NULL,
    at     INTEGER NOT NULL,
    size   INTEGER NOT NULL,
    state  TEXT NOT NULL CHECK (state IN ('staged', 'confirmed', 'dropped'))
) STRICT;

CREATE TABLE import_rows (
    import  INTEGER NOT NULL,
    user    INTEGER NOT NULL,
    balance INTEGER NOT NULL CHECK (balance >= 0),
    name    TEXT NOT NULL,
    PRIMARY KEY (import, user)
) STRICT, WITHOUT ROWID;

-- Tables, shoes and history ----------------------------------------------------------------------

CREATE TABLE tables (
    channel  INTEGER PRIMARY KEY,
    server   INTEGER NOT NULL,
    parent   INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    live     INTEGER NOT NULL,            -- somebody is seated
    untidy   INTEGER NOT NULL DEFAULT 0,  -- even with nobody seated, the channel may still need work
    message  INTEGER NOT NULL DEFAULT 0,  -- the table's message
    ping     INTEGER NOT NULL DEFAULT 0,  -- a reminder that is still to be removed
    copies   TEXT NOT NULL DEFAULT '[]',  -- JSON: older messages of the table, likewise
    state    BLOB NOT NULL                -- JSON
) STRICT;

CREATE TABLE shoes (
    id          INTEGER PRIMARY KEY,
    server      INTEGER NOT NULL,
    channel     INTEGER NOT NULL,
    number      INTEGER NOT NULL,
    secret      BLOB NOT NULL,
    words       TEXT NOT NULL DEFAULT '{}',  -- JSON: each player's, until they are in the salt
    salt        TEXT NOT NULL DEFAULT '',    -- empty, like `cards`, until the shoe's first deal
    cards       TEXT NOT NULL DEFAULT '',
    spoiled     INTEGER NOT NULL DEFAULT 0,  -- restored from a backup, so its secret may be out
    retired_at  INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX shoes_by_channel ON shoes (channel, number);

CREATE TABLE rounds (
    id      INTEGER PRIMARY KEY,
    server  INTEGER NOT NULL,
    shoe    INTEGER NOT NULL,
    number  INTEGER NOT NULL,  -- counted for each channel
    at      INTEGER NOT NULL,
    record  BLOB NOT NULL      -- JSON; it names nobody, so it outlasts a player's deleted data
) STRICT;
CREATE INDEX rounds_by_shoe ON rounds (shoe);

CREATE TABLE plays (
    server   INTEGER NOT NULL,
    user     INTEGER NOT NULL,
    season   INTEGER NOT NULL,
    number   INTEGER NOT NULL,  -- the member's nth round of the season, so a chart can sample by key
    round    INTEGER NOT NULL,
    box      INTEGER NOT NULL,
    net      INTEGER NOT NULL,
    balance  INTEGER NOT NULL,
    mistakes INTEGER,           -- NULL until graded
    cost     INTEGER,
    PRIMARY KEY (server, user, season, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX plays_ungraded ON plays (round) WHERE mistakes IS NULL;

CREATE TABLE weak_spots (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    spot   TEXT NOT NULL,
    weight INTEGER NOT NULL,
    PRIMARY KEY (server, user, spot)
) STRICT, WITHOUT ROWID;

-- Standings --------------------------------------------------------------------------------------
-- `totals` are each member's running totals for a period: a season ('3'), or a month ('3 2026-12') or
-- week ('3 2026-W52') within it. Triggers copy what leaderboards rank into `scores`, and count in
-- `bands` how many scores share a sign, a length and three leading digits. A rank is then a sum over
-- the higher bands plus a count within one, which hardly grows with the server.

CREATE TABLE totals (
    server       INTEGER NOT NULL,
    user         INTEGER NOT NULL,
    period       TEXT NOT NULL,
    rounds       INTEGER NOT NULL,
    wins         INTEGER NOT NULL,
    pushes       INTEGER NOT NULL,
    losses       INTEGER NOT NULL,
    blackjacks   INTEGER NOT NULL,
    wagered      INTEGER NOT NULL,
    net          INTEGER NOT NULL,
    biggest_win  INTEGER NOT NULL,
    streak       INTEGER NOT NULL,  -- rounds won in a row; negative for rounds lost
    best_streak  INTEGER NOT NULL,
    worst_streak INTEGER NOT NULL,
    decisions    INTEGER NOT NULL DEFAULT 0,
    mistakes     INTEGER NOT NULL DEFAULT 0,
    cost         INTEGER NOT NULL DEFAULT 0,  -- of mistakes and timeouts
    worth        REAL NOT NULL DEFAULT 0,     -- an average: the edge on one chip is under a hundredth
    PRIMARY KEY (server, user, period)
) STRICT, WITHOUT ROWID;

CREATE TABLE scores (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    period TEXT NOT NULL,
    board  TEXT NOT NULL,
    score  INTEGER NOT NULL,
    absent INTEGER NOT NULL DEFAULT 0,
    band   INTEGER AS (sign(score) * (length(abs(score)) * 1000 + substr(abs(score), 1, 3))) STORED,
    PRIMARY KEY (server, user, period, board)
) STRICT, WITHOUT ROWID;
CREATE INDEX scores_by_rank ON scores (server, period, board, absent, band DESC, score DESC, user);

CREATE TABLE bands (
    server  INTEGER NOT NULL,
    period  TEXT NOT NULL,
    board   TEXT NOT NULL,
    band    INTEGER NOT NULL,
    members INTEGER NOT NULL,
    PRIMARY KEY (server, period, board, band)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER score_wallet AFTER UPDATE OF balance ON wallets BEGIN
    INSERT INTO scores (server, user, period, board, score)
    VALUES (new.server, new.user, new.season, 'chips', new.balance)
    ON CONFLICT DO UPDATE SET score = new.balance;
END;

CREATE TRIGGER score_new_wallet AFTER INSERT ON wallets BEGIN
    INSERT INTO scores (server, user, period, board, score)
    VALUES (new.server, new.user, new.season, 'chips', new.balance);
END;

CREATE TRIGGER score_new_totals AFTER INSERT ON totals BEGIN
    INSERT INTO scores (server, user, period, board, score) VALUES
        (new.server, new.user, new.period, 'profit', new.net),
        (new.server, new.user, new.period, 'hands_won', new.wins),
        (new.server, new.user, new.period, 'blackjacks', new.blackjacks),
        (new.server, new.user, new.period, 'biggest_win', new.biggest_win),
        (new.server, new.user, new.period, 'streak', new.best_streak);
END;

CREATE TRIGGER score_totals AFTER UPDATE OF rounds ON totals BEGIN
    UPDATE scores SET score = new.net WHERE new.net != old.net
        AND server = new.server AND user = new.user AND period = new.period AND board = 'profit';
    UPDATE scores SET score = new.wins WHERE new.wins != old.wins
        AND server = new.server AND user = new.user AND period = new.period AND board = 'hands_won';
    UPDATE scores SET score = new.blackjacks WHERE new.blackjacks != old.blackjacks
        AND server = new.server AND user = new.user AND period = new.period AND board = 'blackjacks';
    UPDATE scores SET score = new.biggest_win WHERE new.biggest_win != old.biggest_win
        AND server = new.server AND user = new.user AND period = new.period AND board = 'biggest_win';
    UPDATE scores SET score = new.best_streak WHERE new.best_streak != old.best_streak
        AND server = new.server AND user = new.user AND period = new.period AND board = 'streak';
END;

CREATE TRIGGER band_new_score AFTER INSERT ON scores BEGIN
    INSERT INTO bands VALUES (new.server, new.period, new.board, new.band, 1)
    ON CONFLICT DO UPDATE SET members = members + 1;
    -- A round can settle, or an import land, after its member has left.
    UPDATE scores SET absent = 1
    WHERE server = new.server AND user = new.user AND period = new.period AND board = new.board
        AND (SELECT absent FROM members WHERE server = new.server AND user = new.user);
END;

CREATE TRIGGER band_score AFTER UPDATE ON scores WHEN new.band != old.band OR new.absent != old.absent BEGIN
    UPDATE bands SET members = members - 1 WHERE NOT old.absent
        AND server = old.server AND period = old.period AND board = old.board AND band = old.band;
    INSERT INTO bands SELECT new.server, new.period, new.board, new.band, 1 WHERE NOT new.absent
    ON CONFLICT DO UPDATE SET members = members + 1;
END;

CREATE TRIGGER band_deleted_score AFTER DELETE ON scores WHEN NOT old.absent BEGIN
    UPDATE bands SET members = members - 1
    WHERE server = old.server AND period = old.period AND board = old.board AND band = old.band;
END;
