-- What an admin must mend. A row stays until it is mended, so that they are told only once.

CREATE TABLE alerts (
    server  INTEGER NOT NULL,
    topic   TEXT NOT NULL,
    kind    TEXT NOT NULL,
    details TEXT NOT NULL,     -- JSON
    admin   INTEGER NOT NULL,  -- whom to write to, or 0 for the server's owner
    at      INTEGER NOT NULL,
    state   TEXT NOT NULL CHECK (state IN ('new', 'undelivered', 'told')),
    PRIMARY KEY (server, topic)
) STRICT, WITHOUT ROWID;
