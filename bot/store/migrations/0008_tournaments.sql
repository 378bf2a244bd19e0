-- Tournaments ------------------------------------------------------------------------------------
-- A tournament's own chips are the bankroll -number. Its pool is season chips, in the account `pool`,
-- and the ledger entries that move those have -number as their table_id.

CREATE TABLE tournaments (
    server      INTEGER NOT NULL,
    number      INTEGER NOT NULL CHECK (number > 0),
    channel     INTEGER NOT NULL,
    parent      INTEGER NOT NULL,
    phase       TEXT NOT NULL CHECK (phase IN ('open', 'playing', 'over', 'too few', 'cancelled')),
    buy_in      INTEGER NOT NULL CHECK (buy_in >= 0),
    added       INTEGER NOT NULL CHECK (added >= 0),  -- to the pool, by the treasury
    plan        TEXT NOT NULL,     -- JSON: the format, the stack, the rules and so on
    starts_at   INTEGER NOT NULL,
    ends_at     INTEGER NOT NULL,  -- a race's close, or when it ended; or else 0
    stage       INTEGER NOT NULL,  -- 0 until the start
    tickets     INTEGER NOT NULL,  -- given out so far, so that none is used twice
    message     INTEGER NOT NULL,  -- or 0
    unposted_at INTEGER NOT NULL,  -- since when it has been without one
    PRIMARY KEY (server, number)
) STRICT, WITHOUT ROWID;

CREATE INDEX tournaments_by_phase ON tournaments (server, phase);

CREATE TABLE entrants (
    server       INTEGER NOT NULL,
    tournament   INTEGER NOT NULL,
    ticket       INTEGER NOT NULL,
    user         INTEGER NOT NULL,  -- 0 once they have deleted their data
    stage        INTEGER NOT NULL,  -- the last that they reached; the next five are of that stage
    table_number INTEGER NOT NULL,
    stack        INTEGER NOT NULL,  -- after their last hand
    hands        INTEGER NOT NULL,
    out_at       INTEGER NOT NULL,  -- the hand that left them less than the minimum bet, or 0
    table_place  INTEGER NOT NULL,  -- 0 until their table has finished
    place        INTEGER NOT NULL,  -- 0 until the end
    prize        INTEGER NOT NULL CHECK (prize >= 0),
    to_call      INTEGER NOT NULL,  -- They have not yet been told that the race is on.
    PRIMARY KEY (server, tournament, ticket)
) STRICT, WITHOUT ROWID;

CREATE UNIQUE INDEX entrants_by_user ON entrants (server, user, tournament) WHERE user != 0;

-- As `plays` is for a season.
CREATE TABLE tournament_hands (
    server     INTEGER NOT NULL,
    user       INTEGER NOT NULL,
    round      INTEGER NOT NULL,
    tournament INTEGER NOT NULL,
    number     INTEGER NOT NULL,  -- the member's nth hand of the tournament
    box        INTEGER NOT NULL,
    net        INTEGER NOT NULL,
    stack      INTEGER NOT NULL,
    PRIMARY KEY (server, user, round)
) STRICT, WITHOUT ROWID;

CREATE UNIQUE INDEX tournament_hands_by_number ON tournament_hands (server, user, tournament, number);

-- Tables -----------------------------------------------------------------------------------------

ALTER TABLE tables ADD COLUMN shown_in INTEGER NOT NULL DEFAULT 0;  -- the thread that has its messages, or 0

CREATE INDEX tables_by_bankroll ON tables (server, bankroll, live) WHERE bankroll != 0;

-- Side bets --------------------------------------------------------------------------------------

ALTER TABLE totals ADD COLUMN side_cost REAL NOT NULL DEFAULT 0;  -- their edge, which is part of `worth`

-- The pool ---------------------------------------------------------------------------------------
-- SQLite cannot change a CHECK, so the table is made again. Its triggers find it by name.

CREATE TABLE accounts_before AS SELECT * FROM accounts;
DROP TABLE accounts;

CREATE TABLE accounts (
    server   INTEGER NOT NULL,
    bankroll INTEGER NOT NULL,
    account  TEXT NOT NULL CHECK (account IN ('house', 'treasury', 'gifts', 'pool')),
    balance  INTEGER NOT NULL,
    PRIMARY KEY (server, bankroll, account)
) STRICT, WITHOUT ROWID;

INSERT INTO accounts SELECT server, bankroll, account, balance FROM accounts_before;
DROP TABLE accounts_before;
