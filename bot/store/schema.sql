-- Today's schema, as the migrations leave it. It is for reading: the bot never runs this file.
-- `python -m tests.store.schema_file` rewrites it, and keeps the comments, which you may edit.
-- Chips are in hundredths, and times in seconds since 1970. PostgreSQL has the same columns and indexes.

-- Balances that belong to no member.
CREATE TABLE accounts (
    server   INTEGER NOT NULL,
    bankroll INTEGER NOT NULL,
    account  TEXT NOT NULL CHECK (account IN ('house', 'treasury', 'gifts', 'pool')),
    balance  INTEGER NOT NULL,
    PRIMARY KEY (server, bankroll, account)
) STRICT, WITHOUT ROWID;

-- A row is kept for a day after its post, so that big wins can be counted and limited.
CREATE TABLE announcements (
    server   INTEGER NOT NULL,
    key      TEXT NOT NULL,
    at       INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    details  TEXT NOT NULL,  -- JSON; it names nobody
    user     INTEGER NOT NULL,  -- whom it is about, or 0
    tried_at INTEGER NOT NULL,  -- when it was first sent, if that may have got through; or 0
    done     INTEGER NOT NULL,
    PRIMARY KEY (server, key)
) STRICT, WITHOUT ROWID;

-- Each member's badges, and their progress toward the others.
CREATE TABLE badges (
    server    INTEGER NOT NULL,
    user      INTEGER NOT NULL,
    badge     TEXT NOT NULL,
    progress  INTEGER NOT NULL,
    earned_at INTEGER NOT NULL,  -- 0 until it is earned
    PRIMARY KEY (server, user, badge)
) STRICT, WITHOUT ROWID;

-- How many ranked scores are in each band. See queries/scores.py.
CREATE TABLE bands (
    server  INTEGER NOT NULL,
    period  TEXT NOT NULL,
    board   TEXT NOT NULL,
    band    INTEGER NOT NULL,
    members INTEGER NOT NULL,
    PRIMARY KEY (server, period, board, band)
) STRICT, WITHOUT ROWID;

-- One member's attempt at a day's challenge.
CREATE TABLE challenge_attempts (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    day    INTEGER NOT NULL,
    moves  TEXT NOT NULL,  -- of all the hands, with spaces between
    grid   TEXT NOT NULL,  -- a coloured square for each hand that is over
    streak INTEGER NOT NULL,  -- the member's days in a row; 0 until they finish
    paid   INTEGER NOT NULL,
    shared INTEGER NOT NULL,
    PRIMARY KEY (server, user, day)
) STRICT, WITHOUT ROWID;
CREATE INDEX challenge_attempts_by_day ON challenge_attempts (server, day, grid);

-- A day's five hands. They and their attempts are kept for a week.
CREATE TABLE challenges (
    server  INTEGER NOT NULL,
    day     INTEGER NOT NULL,  -- the `first_day` of its period
    puzzles TEXT NOT NULL,  -- JSON: every card, and the cost of every move
    streak  INTEGER NOT NULL,  -- the server's days in a row; 0 until somebody finishes
    PRIMARY KEY (server, day)
) STRICT;

-- The log of what admins changed.
CREATE TABLE changes (
    id      INTEGER PRIMARY KEY,
    server  INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    admin   INTEGER NOT NULL,
    what    TEXT NOT NULL,  -- the kind of change; English text in a row with no details
    member  INTEGER NOT NULL,  -- whom it was done to, or 0
    reason  TEXT NOT NULL,
    details TEXT  -- JSON
) STRICT;
CREATE INDEX changes_by_server ON changes (server);

-- Channels with settings of their own.
CREATE TABLE channels (
    server   INTEGER NOT NULL,
    channel  INTEGER NOT NULL,
    parent   INTEGER NOT NULL,  -- a thread's channel, or 0
    settings TEXT NOT NULL,  -- JSON: only what this channel overrides
    PRIMARY KEY (server, channel)
) STRICT, WITHOUT ROWID;

-- Members in a tournament.
CREATE TABLE entrants (
    server       INTEGER NOT NULL,
    tournament   INTEGER NOT NULL,
    ticket       INTEGER NOT NULL,
    user         INTEGER NOT NULL,  -- 0 once they have deleted their data
    stage        INTEGER NOT NULL,  -- the last that they reached; the next five columns are for that stage
    table_number INTEGER NOT NULL,
    stack        INTEGER NOT NULL,  -- after their last hand
    hands        INTEGER NOT NULL,
    out_at       INTEGER NOT NULL,  -- the hand that left them less than the minimum bet, or 0
    table_place  INTEGER NOT NULL,  -- 0 until their table has finished
    place        INTEGER NOT NULL,  -- 0 until the end
    prize        INTEGER NOT NULL CHECK (prize >= 0),
    to_call      INTEGER NOT NULL,  -- 1 until they are told that the race has begun
    PRIMARY KEY (server, tournament, ticket)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX entrants_by_user ON entrants (server, user, tournament) WHERE user != 0;

-- A member's ledger entries and plays up to these ids are hidden, and are being erased.
CREATE TABLE erasures (
    server     INTEGER NOT NULL,
    user       INTEGER NOT NULL,
    last_entry INTEGER NOT NULL,
    last_round INTEGER NOT NULL,
    PRIMARY KEY (server, user)
) STRICT, WITHOUT ROWID;

-- The felts that members have bought.
CREATE TABLE felts (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    felt   TEXT NOT NULL,
    in_use INTEGER NOT NULL,
    PRIMARY KEY (server, user, felt)
) STRICT, WITHOUT ROWID;

-- Roles that members hold through the bot.
CREATE TABLE granted_roles (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    role   INTEGER NOT NULL,
    given  INTEGER NOT NULL,  -- 0 until Discord has been asked
    until  INTEGER NOT NULL,  -- when it is to be taken back, or 0
    PRIMARY KEY (server, user, role)
) STRICT, WITHOUT ROWID;
CREATE INDEX granted_roles_by_role ON granted_roles (server, role);

-- The winners of frozen periods. They are never pruned.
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

-- A preview keeps its upload, so that the admin can have it read another way.
CREATE TABLE import_files (
    import INTEGER NOT NULL,
    part   INTEGER NOT NULL,  -- from 0: a file is written and removed in small transactions
    data   BLOB NOT NULL,  -- The parts together are a gzip of the upload.
    PRIMARY KEY (import, part)
) STRICT;

-- Staged balances. The last four columns are NULL unless the row is an edit of an export.
CREATE TABLE import_rows (
    import      INTEGER NOT NULL,
    user        INTEGER NOT NULL,
    balance     INTEGER NOT NULL CHECK (balance >= 0),
    name        TEXT NOT NULL,
    code        TEXT,  -- the row's export code
    edited_from INTEGER,  -- its amount as exported, or as last imported
    edited_to   INTEGER,
    wallet      INTEGER,  -- at the preview; NULL if `balance` replaces it
    PRIMARY KEY (import, user)
) STRICT, WITHOUT ROWID;

-- Edits of an export that have been applied, so that none is applied twice.
CREATE TABLE imported_edits (
    server    INTEGER NOT NULL,
    user      INTEGER NOT NULL,
    code      TEXT NOT NULL,
    edited_to INTEGER NOT NULL,
    PRIMARY KEY (server, user, code)
) STRICT, WITHOUT ROWID;

-- Imports that are being previewed or applied.
CREATE TABLE imports (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,  -- Buttons carry it, so it is never reused.
    server  INTEGER NOT NULL,
    admin   INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    size    INTEGER NOT NULL,
    state   TEXT NOT NULL CHECK (state IN ('staged', 'confirmed', 'dropped')),
    season  INTEGER NOT NULL DEFAULT 1,
    choices TEXT NOT NULL DEFAULT '[[],null,"1"]',  -- JSON: columns, server, scale
    method  TEXT NOT NULL DEFAULT 'wallets'  -- wallets, totals or edits
) STRICT;

-- Each row moves chips between two accounts. `wallets`, `stakes` and `accounts` follow from it.
CREATE TABLE ledger (
    id       INTEGER PRIMARY KEY,
    server   INTEGER NOT NULL,
    bankroll INTEGER NOT NULL,  -- a season's number, or minus a tournament's
    key      TEXT NOT NULL,
    kind     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    user     INTEGER NOT NULL,  -- whose wallet or stake; 0 once they have deleted their data
    table_id INTEGER NOT NULL,  -- the stake's table, minus a tournament's number for its pool, or 0
    source   TEXT NOT NULL,
    target   TEXT NOT NULL CHECK (target != source),
    amount   INTEGER NOT NULL CHECK (amount > 0),
    other    INTEGER NOT NULL,  -- the other side of a gift, the admin, or a bought role or felt; or 0
    note     TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX ledger_by_key ON ledger (server, key);
CREATE INDEX ledger_by_other ON ledger (server, other) WHERE other != 0;
CREATE INDEX ledger_by_user ON ledger (server, user);
CREATE INDEX ledger_gifts ON ledger (server, bankroll, user) WHERE kind = 'gift';

-- Posted lobbies, which are redrawn when the settings change.
CREATE TABLE lobbies (
    server  INTEGER NOT NULL,
    message INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    PRIMARY KEY (server, message)
) STRICT, WITHOUT ROWID;

-- Names, bans and timers. Days count from 1970, in the server's time zone.
CREATE TABLE members (
    server       INTEGER NOT NULL,
    user         INTEGER NOT NULL,
    name         TEXT NOT NULL DEFAULT '',
    absent       INTEGER NOT NULL DEFAULT 0,  -- has left the server
    banned       INTEGER NOT NULL DEFAULT 0,
    break_until  INTEGER NOT NULL DEFAULT 0,
    daily_day    INTEGER NOT NULL DEFAULT 0,
    daily_streak INTEGER NOT NULL DEFAULT 0,
    bailout_at   INTEGER NOT NULL DEFAULT 0,
    gave_at      INTEGER NOT NULL DEFAULT 0,
    gift_day     INTEGER NOT NULL DEFAULT 0,  -- the day that `sent` and `received` count
    sent         INTEGER NOT NULL DEFAULT 0,
    received     INTEGER NOT NULL DEFAULT 0,
    daily_at     INTEGER NOT NULL DEFAULT 0,
    daily_until  INTEGER NOT NULL DEFAULT 0,  -- when the day of the last daily ends
    banned_until INTEGER NOT NULL DEFAULT 0,  -- 0 for a ban with no end
    quiet        INTEGER NOT NULL DEFAULT 0,  -- wants no big win announced
    ban_rank     INTEGER NOT NULL DEFAULT 0,  -- 1 for an admin's ban, which staff cannot change
    PRIMARY KEY (server, user)
) STRICT, WITHOUT ROWID;

-- Roles in the shop, and the champion's.
CREATE TABLE offered_roles (
    server    INTEGER NOT NULL,
    role      INTEGER NOT NULL,
    admin     INTEGER NOT NULL,  -- who offered it, and must still be able to assign it
    price     INTEGER NOT NULL,  -- 0 for the champion's role
    days      INTEGER NOT NULL,  -- 0 for ever
    withdrawn INTEGER NOT NULL DEFAULT 0,  -- It has left the shop, but buyers still hold it.
    PRIMARY KEY (server, role)
) STRICT, WITHOUT ROWID;

-- A role that is paid for and not yet given, or was refunded and its buyer not yet told.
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

-- Scheduled jobs. See queries/jobs.py.
CREATE TABLE owed (
    server   INTEGER NOT NULL,  -- 0 for the bot's own
    kind     TEXT NOT NULL,
    details  TEXT NOT NULL,  -- JSON
    due_at   INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,  -- in a row
    revision INTEGER NOT NULL DEFAULT 0,  -- how often it has been scheduled again
    PRIMARY KEY (server, kind, details)
) STRICT, WITHOUT ROWID;
CREATE INDEX owed_by_time ON owed (due_at, server, kind, details);

-- A week or a month has a row from its first round on, a day from its challenge, and a season from its end.
CREATE TABLE periods (
    server       INTEGER NOT NULL,
    period       TEXT NOT NULL,  -- as in `totals` and `scores`
    span         TEXT NOT NULL,  -- day, week, month or season
    first_day    INTEGER NOT NULL,  -- days since 1970; 0 for a season
    season       INTEGER NOT NULL,  -- in which it began
    starts_at    INTEGER NOT NULL,  -- no later than its first round
    ends_at      INTEGER NOT NULL,
    cut          INTEGER NOT NULL,  -- It ended with a season, and not by the calendar.
    frozen       INTEGER NOT NULL,
    kept_wallets INTEGER NOT NULL DEFAULT 0,  -- The season ended with its wallets kept.
    PRIMARY KEY (server, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX periods_by_day ON periods (server, span, first_day, season);
CREATE INDEX periods_unfrozen ON periods (server, frozen);

-- One member's part in one round of a season.
CREATE TABLE plays (
    server       INTEGER NOT NULL,
    user         INTEGER NOT NULL,
    season       INTEGER NOT NULL,
    number       INTEGER NOT NULL,  -- the member's nth round of the season
    round        INTEGER NOT NULL,
    box          INTEGER NOT NULL,
    net          INTEGER NOT NULL,
    balance      INTEGER NOT NULL,
    mistakes     INTEGER,  -- NULL until graded
    cost         INTEGER,  -- of the mistakes
    result       INTEGER NOT NULL DEFAULT 0,  -- the member's net for the season, after this round
    timeout_cost INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (server, user, season, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX plays_by_cost ON plays (server, user, season, cost + timeout_cost, number)
    WHERE cost + timeout_cost > 0;
CREATE INDEX plays_by_round ON plays (round);
CREATE INDEX plays_ungraded ON plays (server, round) WHERE mistakes IS NULL;

CREATE TABLE practice (
    server     INTEGER NOT NULL,
    user       INTEGER NOT NULL,
    topic      TEXT NOT NULL,
    best       INTEGER NOT NULL,
    streak     INTEGER NOT NULL,
    answers    INTEGER NOT NULL,
    latest_set TEXT NOT NULL,
    PRIMARY KEY (server, user, topic)
) STRICT, WITHOUT ROWID;

-- Servers that are to be erased.
CREATE TABLE removals (
    server  INTEGER PRIMARY KEY,
    bot     INTEGER NOT NULL,  -- the bot account that was removed, or 0 if the host asked
    due_at  INTEGER NOT NULL,
    erasing INTEGER NOT NULL  -- It has begun, and can no longer be cancelled.
) STRICT;

-- Finished rounds.
CREATE TABLE rounds (
    id     INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    shoe   INTEGER NOT NULL,
    number INTEGER NOT NULL,  -- counted for each table
    at     INTEGER NOT NULL,
    record BLOB NOT NULL  -- JSON; it names nobody, so it stays when a player is erased
) STRICT;
CREATE INDEX rounds_by_shoe ON rounds (shoe);

-- What the leaderboards rank. See queries/scores.py.
CREATE TABLE scores (
    server   INTEGER NOT NULL,
    user     INTEGER NOT NULL,  -- below 0 for an erased member's final standing
    period   TEXT NOT NULL,
    board    TEXT NOT NULL,
    score    INTEGER NOT NULL,
    unranked INTEGER NOT NULL DEFAULT 0,  -- a sum of reasons, or 0
    band     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (server, user, period, board)
) STRICT, WITHOUT ROWID;
CREATE INDEX scores_by_rank ON scores (server, period, board, unranked, band DESC, score DESC, user);

-- Each server's season and settings.
CREATE TABLE servers (
    server         INTEGER PRIMARY KEY,
    season         INTEGER NOT NULL DEFAULT 1,
    importing      INTEGER,  -- a confirmed import whose rows are still being applied
    settings       TEXT NOT NULL DEFAULT '{}',  -- JSON: only what differs from the defaults
    season_ends_at INTEGER NOT NULL DEFAULT 0,  -- 0 unless it ends by itself
    record_win     INTEGER NOT NULL DEFAULT 0  -- of one round, in any season
) STRICT;

-- Each table's shoes, with their secrets.
CREATE TABLE shoes (
    id         INTEGER PRIMARY KEY,
    server     INTEGER NOT NULL,
    table_id   INTEGER NOT NULL,
    number     INTEGER NOT NULL,
    secret     BLOB NOT NULL,
    words      TEXT NOT NULL DEFAULT '{}',  -- JSON: each player's, until they are in the salt
    salt       TEXT NOT NULL DEFAULT '',  -- empty, like `cards`, until the shoe's first deal
    cards      TEXT NOT NULL DEFAULT '',
    spoiled    INTEGER NOT NULL DEFAULT 0,  -- It must be retired, for example after a restore.
    retired_at INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX shoes_by_server ON shoes (server);
CREATE UNIQUE INDEX shoes_by_table ON shoes (table_id, number);

-- Boards and tournaments that a member is left out of until they end.
CREATE TABLE sitting_out (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    period TEXT NOT NULL,
    board  TEXT NOT NULL,
    PRIMARY KEY (server, user, period, board)
) STRICT, WITHOUT ROWID;

-- Admin alerts: what blocks a post or a role, until that works again.
CREATE TABLE snags (
    server  INTEGER NOT NULL,
    subject INTEGER NOT NULL,  -- the channel or the role, or 0 for the whole server
    what    TEXT NOT NULL,
    told    INTEGER NOT NULL,  -- to an admin
    PRIMARY KEY (server, subject, what)
) STRICT, WITHOUT ROWID;

-- Chips that a member has on a table.
CREATE TABLE stakes (
    server   INTEGER NOT NULL,
    user     INTEGER NOT NULL,
    bankroll INTEGER NOT NULL,
    table_id INTEGER NOT NULL,
    balance  INTEGER NOT NULL CHECK (balance >= 0),
    PRIMARY KEY (server, user, bankroll, table_id)
) STRICT, WITHOUT ROWID;

-- A channel's shared table has the channel's id.
CREATE TABLE tables (
    id           INTEGER PRIMARY KEY,
    server       INTEGER NOT NULL,
    channel      INTEGER NOT NULL,
    parent       INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    bankroll     INTEGER NOT NULL,  -- 0 for the current season
    revision     INTEGER NOT NULL,
    live         INTEGER NOT NULL,  -- Somebody is seated.
    needs_redraw INTEGER NOT NULL DEFAULT 0,  -- Its messages may be out of date.
    message      INTEGER NOT NULL DEFAULT 0,
    ping         INTEGER NOT NULL DEFAULT 0,  -- a reminder that is still to be removed
    copies       TEXT NOT NULL DEFAULT '[]',  -- JSON: older messages that are still to be removed
    state        BLOB NOT NULL,  -- JSON
    owner        INTEGER NOT NULL DEFAULT 0,  -- of a solo table, or 0
    shown_in     INTEGER NOT NULL DEFAULT 0  -- the thread that has its messages, or 0
) STRICT;
CREATE INDEX tables_by_bankroll ON tables (server, bankroll, live) WHERE bankroll != 0;
CREATE INDEX tables_by_owner ON tables (server, owner, channel);
CREATE INDEX tables_by_server ON tables (server);

-- A member's running totals for a season, a month or a week. Only a season has a peak and a low.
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
    cost         INTEGER NOT NULL DEFAULT 0,
    worth        REAL NOT NULL DEFAULT 0,  -- the expected result of their play
    peak         INTEGER NOT NULL DEFAULT 0,
    peak_round   INTEGER NOT NULL DEFAULT 0,
    low          INTEGER NOT NULL DEFAULT 0,
    low_round    INTEGER NOT NULL DEFAULT 0,
    side_cost    REAL NOT NULL DEFAULT 0,  -- the edge on side bets, which is part of `worth`
    PRIMARY KEY (server, user, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX totals_by_period ON totals (server, period);

-- Like `plays`, for a tournament.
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

-- A tournament's own chips are the bankroll -number. Its pool is season chips.
CREATE TABLE tournaments (
    server      INTEGER NOT NULL,
    number      INTEGER NOT NULL CHECK (number > 0),
    channel     INTEGER NOT NULL,
    parent      INTEGER NOT NULL,
    phase       TEXT NOT NULL CHECK (phase IN ('open', 'playing', 'over', 'too few', 'cancelled')),
    buy_in      INTEGER NOT NULL CHECK (buy_in >= 0),
    added       INTEGER NOT NULL CHECK (added >= 0),  -- to the pool, by the treasury
    plan        TEXT NOT NULL,  -- JSON: the format, the stack, the rules and so on
    starts_at   INTEGER NOT NULL,
    ends_at     INTEGER NOT NULL,  -- a race's close, or when it ended; or else 0
    stage       INTEGER NOT NULL,  -- 0 until the start
    tickets     INTEGER NOT NULL,  -- given out so far, so that none is reused
    message     INTEGER NOT NULL,  -- or 0
    unposted_at INTEGER NOT NULL,  -- since when it has had no message
    PRIMARY KEY (server, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX tournaments_by_phase ON tournaments (server, phase);

-- Members whose totals or chips in a period have changed since they were last scored.
CREATE TABLE unscored (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    period TEXT NOT NULL,
    PRIMARY KEY (server, user, period)
) STRICT, WITHOUT ROWID;

-- A member's chips in one bankroll.
CREATE TABLE wallets (
    server   INTEGER NOT NULL,
    user     INTEGER NOT NULL,
    bankroll INTEGER NOT NULL,
    balance  INTEGER NOT NULL CHECK (balance >= 0),
    PRIMARY KEY (server, user, bankroll)
) STRICT, WITHOUT ROWID;

-- Hands that a member gets wrong, weighted for practice.
CREATE TABLE weak_spots (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    spot   TEXT NOT NULL,
    weight INTEGER NOT NULL,
    due    INTEGER NOT NULL DEFAULT 0,
    learnt TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (server, user, spot)
) STRICT, WITHOUT ROWID;
