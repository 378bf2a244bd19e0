-- An edit in a server's own export is applied once, to the member's present balance.

ALTER TABLE imports ADD COLUMN method text COLLATE "C" NOT NULL DEFAULT 'wallets';

ALTER TABLE import_rows ADD COLUMN code text COLLATE "C";
ALTER TABLE import_rows ADD COLUMN edited_from bigint;
ALTER TABLE import_rows ADD COLUMN edited_to bigint;
ALTER TABLE import_rows ADD COLUMN wallet bigint;

CREATE TABLE imported_edits (
    server    bigint NOT NULL,
    user      bigint NOT NULL,
    code      text COLLATE "C" NOT NULL,
    edited_to bigint NOT NULL,
    PRIMARY KEY (server, user, code)
);
