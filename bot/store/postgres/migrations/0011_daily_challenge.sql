-- A day's five hands. They and their attempts are kept for a week.
CREATE TABLE challenges (
    server  bigint NOT NULL,
    day     bigint NOT NULL,
    puzzles text COLLATE "C" NOT NULL,
    streak  bigint NOT NULL,
    PRIMARY KEY (server, day)
);

CREATE TABLE challenge_attempts (
    server bigint NOT NULL,
    user   bigint NOT NULL,
    day    bigint NOT NULL,
    moves  text COLLATE "C" NOT NULL,
    grid   text COLLATE "C" NOT NULL,
    streak bigint NOT NULL,
    paid   bigint NOT NULL,
    shared bigint NOT NULL,
    PRIMARY KEY (server, user, day)
);
CREATE INDEX challenge_attempts_by_day ON challenge_attempts (server, day, grid);

CREATE TABLE felts (
    server bigint NOT NULL,
    user   bigint NOT NULL,
    felt   text COLLATE "C" NOT NULL,
    in_use bigint NOT NULL,
    PRIMARY KEY (server, user, felt)
);

-- A season's podium leaves out gifts.
CREATE INDEX ledger_gifts ON ledger (server, bankroll, user) WHERE kind = 'gift';
