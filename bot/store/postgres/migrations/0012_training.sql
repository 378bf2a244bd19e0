-- When a missed spot comes back, by the member's count of answers, and the answer last given rightly.
ALTER TABLE weak_spots ADD COLUMN due bigint NOT NULL DEFAULT 0;
ALTER TABLE weak_spots ADD COLUMN learnt text COLLATE "C" NOT NULL DEFAULT '';

-- A member's record in each topic of /practice.
CREATE TABLE practice (
    server     bigint NOT NULL,
    user       bigint NOT NULL,
    topic      text COLLATE "C" NOT NULL,
    best       bigint NOT NULL,
    streak     bigint NOT NULL,
    answers    bigint NOT NULL,
    latest_set text COLLATE "C" NOT NULL,  -- JSON
    PRIMARY KEY (server, user, topic)
);
