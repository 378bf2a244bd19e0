-- No triggers ------------------------------------------------------------------------------------
-- What they did is written once for both databases, in ledger.py and scores.py.

DROP TRIGGER post_to_wallet;
DROP TRIGGER post_to_stake;
DROP TRIGGER post_from_stake;
DROP TRIGGER post_to_account;
DROP TRIGGER post_from_account;
DROP TRIGGER score_new_wallet;
DROP TRIGGER score_chips;
DROP TRIGGER score_new_totals;
DROP TRIGGER score_totals;
DROP TRIGGER band_new_score;
DROP TRIGGER band_score;
DROP TRIGGER band_deleted_score;

DROP INDEX scores_by_rank;
ALTER TABLE scores RENAME COLUMN band TO computed_band;
ALTER TABLE scores ADD COLUMN band INTEGER NOT NULL DEFAULT 0;
UPDATE scores SET band = computed_band;
ALTER TABLE scores DROP COLUMN computed_band;
CREATE INDEX scores_by_rank ON scores (server, period, board, unranked, band DESC, score DESC, user);

-- Members whose totals or chips in a period have changed since they were last scored.
CREATE TABLE unscored (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    period TEXT NOT NULL,
    PRIMARY KEY (server, user, period)
) STRICT, WITHOUT ROWID;

-- Every row is one server's, and so one shard's ---------------------------------------------------

UPDATE owed SET server = json_extract(details, '$.server') WHERE kind = 'erase server';
