-- A day's five hands. They and their attempts are kept for a week.
CREATE TABLE challenges (
    server  INTEGER NOT NULL,
    day     INTEGER NOT NULL,
    puzzles TEXT NOT NULL,
    streak  INTEGER NOT NULL,
    PRIMARY KEY (server, day)
) STRICT;

CREATE TABLE challenge_attempts (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    day    INTEGER NOT NULL,
    moves  TEXT NOT NULL,
    grid   TEXT NOT NULL,
    streak INTEGER NOT NULL,
    paid   INTEGER NOT NULL,
    shared INTEGER NOT NULL,
    PRIMARY KEY (server, user, day)
) STRICT, WITHOUT ROWID;
CREATE INDEX challenge_attempts_by_day ON challenge_attempts (server, day, grid);

CREATE TABLE felts (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    felt   TEXT NOT NULL,
    in_use INTEGER NOT NULL,
    PRIMARY KEY (server, user, felt)
) STRICT, WITHOUT ROWID;

-- A season's podium leaves out gifts.
CREATE INDEX ledger_gifts ON ledger (server, bankroll, user) WHERE kind = 'gift';
