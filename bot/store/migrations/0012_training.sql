-- When a missed spot comes back, by the member's count of answers, and the answer last given rightly.
ALTER TABLE weak_spots ADD COLUMN due INTEGER NOT NULL DEFAULT 0;
ALTER TABLE weak_spots ADD COLUMN learnt TEXT NOT NULL DEFAULT '';

-- A member's record in each topic of /practice.
CREATE TABLE practice (
    server     INTEGER NOT NULL,
    user       INTEGER NOT NULL,
    topic      TEXT NOT NULL,
    best       INTEGER NOT NULL,
    streak     INTEGER NOT NULL,
    answers    INTEGER NOT NULL,
    latest_set TEXT NOT NULL,  -- JSON
    PRIMARY KEY (server, user, topic)
) STRICT, WITHOUT ROWID;
