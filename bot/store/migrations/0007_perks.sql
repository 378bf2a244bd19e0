-- Staff ------------------------------------------------------------------------------------------

CREATE TABLE staff_roles (
    server INTEGER NOT NULL,
    duty   TEXT NOT NULL,  -- the right that the role carries
    role   INTEGER NOT NULL,
    PRIMARY KEY (server, duty)
) STRICT, WITHOUT ROWID;

-- A ban with no row here lasts until it is lifted.
CREATE TABLE timed_bans (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    until  INTEGER NOT NULL,
    PRIMARY KEY (server, user)
) STRICT, WITHOUT ROWID;

-- Roles that the dealer gives --------------------------------------------------------------------

CREATE TABLE awards (
    server  INTEGER NOT NULL,
    user    INTEGER NOT NULL,
    role    INTEGER NOT NULL,
    purpose TEXT NOT NULL,     -- the feature that gave it
    admin   INTEGER NOT NULL,  -- who offered the role, and must be able to assign it
    given   INTEGER NOT NULL,  -- Discord has confirmed it
    until   INTEGER NOT NULL,  -- or 0 for no end
    step    TEXT NOT NULL CHECK (step IN ('give', 'take', '')),  -- what Discord is to be asked next
    due_at  INTEGER NOT NULL,
    PRIMARY KEY (server, user, role, purpose)
) STRICT, WITHOUT ROWID;
CREATE INDEX awards_by_time ON awards (server, due_at) WHERE step != '';
CREATE INDEX awards_by_purpose ON awards (server, purpose);

-- The shop ---------------------------------------------------------------------------------------

CREATE TABLE listings (
    server INTEGER NOT NULL,
    role   INTEGER NOT NULL,
    price  INTEGER NOT NULL CHECK (price > 0),
    days   INTEGER NOT NULL,  -- or 0 for good
    admin  INTEGER NOT NULL,
    PRIMARY KEY (server, role)
) STRICT, WITHOUT ROWID;

-- A member's latest purchase of each role. The ledger has the earlier ones.
CREATE TABLE purchases (
    server   INTEGER NOT NULL,
    user     INTEGER NOT NULL,
    role     INTEGER NOT NULL,
    request  INTEGER NOT NULL,  -- the click, which names its ledger entries
    at       INTEGER NOT NULL,
    price    INTEGER NOT NULL,
    days     INTEGER NOT NULL,
    state    TEXT NOT NULL CHECK (state IN ('paid', 'delivered', 'refunded')),
    obstacle TEXT NOT NULL,     -- why it was refunded
    PRIMARY KEY (server, user, role)
) STRICT, WITHOUT ROWID;

-- Badges and big moments -------------------------------------------------------------------------

CREATE TABLE badges (
    server    INTEGER NOT NULL,
    user      INTEGER NOT NULL,
    badge     TEXT NOT NULL,
    progress  INTEGER NOT NULL,
    earned_at INTEGER NOT NULL,  -- or 0
    PRIMARY KEY (server, user, badge)
) STRICT, WITHOUT ROWID;

CREATE TABLE moments (
    server   INTEGER PRIMARY KEY,
    record   INTEGER NOT NULL,  -- the most won in one round
    posts_at TEXT NOT NULL      -- JSON: the times of the last few posts
) STRICT;

-- Members who want none of their wins announced.
CREATE TABLE unannounced (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    PRIMARY KEY (server, user)
) STRICT, WITHOUT ROWID;
