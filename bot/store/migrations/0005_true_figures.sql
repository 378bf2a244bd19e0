-- Who is ranked ----------------------------------------------------------------------------------
-- `unranked` adds up the reasons to leave a score off its board: 1 for a member who has left, 2 for a
-- ban, and 4 for a row in `sitting_out`. Once a season has ended, its scores and their reasons are fixed,
-- and those of a member who deletes their data pass to a user below zero.

DROP TRIGGER band_new_score;
ALTER TABLE scores RENAME COLUMN absent TO unranked;

-- The boards of this season on which a member's deleted record would have counted against them.
CREATE TABLE sitting_out (
    server INTEGER NOT NULL,
    user   INTEGER NOT NULL,
    period TEXT NOT NULL,
    board  TEXT NOT NULL,
    PRIMARY KEY (server, user, period, board)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER band_new_score AFTER INSERT ON scores BEGIN
    INSERT INTO bands VALUES (new.server, new.period, new.board, new.band, 1)
    ON CONFLICT DO UPDATE SET members = members + 1;
    -- A round can settle, or an import land, after its member has left or been banned.
    UPDATE scores SET unranked = (SELECT absent + 2 * banned FROM members WHERE server = new.server AND user = new.user)
    WHERE server = new.server AND user = new.user AND period = new.period AND board = new.board
        AND (SELECT absent + banned FROM members WHERE server = new.server AND user = new.user);
    UPDATE scores SET unranked = unranked + 4
    WHERE server = new.server AND user = new.user AND period = new.period AND board = new.board
        AND EXISTS (SELECT 1 FROM sitting_out
                    WHERE server = new.server AND user = new.user AND period = new.period AND board = new.board);
END;

-- Until now, leaving took a member out of finished seasons too, and a ban out of nothing. The cast
-- reads the season from the front of a period.
UPDATE scores SET unranked = 0
WHERE (server, user) IN (SELECT server, user FROM members WHERE absent)
    AND CAST(period AS INTEGER) < (SELECT season FROM servers WHERE server = scores.server);
UPDATE scores SET unranked = unranked + 2
WHERE (server, user) IN (SELECT server, user FROM members WHERE banned)
    AND CAST(period AS INTEGER) = coalesce((SELECT season FROM servers WHERE server = scores.server), 1);

-- A member's chips -------------------------------------------------------------------------------
-- The chips board ranks the wallet and the stakes together, so placing a bet changes no score. A deletion
-- empties the wallets of finished seasons too, whose scores must stay.

DROP TRIGGER score_wallet;

CREATE TRIGGER score_chips AFTER INSERT ON ledger
WHEN new.bankroll > 0 AND new.kind != 'erase'
    AND (new.source IN ('wallet', 'stake')) != (new.target IN ('wallet', 'stake')) BEGIN
    INSERT INTO scores (server, user, period, board, score)
    VALUES (new.server, new.user, new.bankroll, 'chips', iif(new.target IN ('wallet', 'stake'), new.amount, -new.amount))
    ON CONFLICT DO UPDATE SET score = score + excluded.score;
END;

UPDATE scores
SET score = score + (SELECT sum(balance) FROM stakes
                     WHERE server = scores.server AND user = scores.user AND bankroll = CAST(period AS INTEGER))
WHERE (server, user, period, board) IN (SELECT server, user, CAST(bankroll AS TEXT), 'chips' FROM stakes);

-- The result from play ---------------------------------------------------------------------------
-- With these, a chart reads a hundred rows however many rounds it covers.

ALTER TABLE plays ADD COLUMN result INTEGER NOT NULL DEFAULT 0;  -- the season's, after this round

UPDATE plays SET result = running.result
FROM (SELECT server, user, season, number,
             sum(net) OVER (PARTITION BY server, user, season ORDER BY number ROWS UNBOUNDED PRECEDING) AS result
      FROM plays) AS running
WHERE plays.server = running.server AND plays.user = running.user
    AND plays.season = running.season AND plays.number = running.number;

-- The rounds after which the result was first at its highest and its lowest, or 0 for the start. They
-- are kept in a season's totals, and not in a month's or a week's.
ALTER TABLE totals ADD COLUMN peak INTEGER NOT NULL DEFAULT 0;
ALTER TABLE totals ADD COLUMN peak_round INTEGER NOT NULL DEFAULT 0;
ALTER TABLE totals ADD COLUMN low INTEGER NOT NULL DEFAULT 0;
ALTER TABLE totals ADD COLUMN low_round INTEGER NOT NULL DEFAULT 0;

UPDATE totals SET peak = best.result, peak_round = best.number
FROM (SELECT server, user, season, max(result) AS result, number FROM plays GROUP BY server, user, season) AS best
WHERE totals.server = best.server AND totals.user = best.user AND period = CAST(season AS TEXT) AND result > 0;
UPDATE totals SET low = worst.result, low_round = worst.number
FROM (SELECT server, user, season, min(result) AS result, number FROM plays GROUP BY server, user, season) AS worst
WHERE totals.server = worst.server AND totals.user = worst.user AND period = CAST(season AS TEXT) AND result < 0;

-- What timeouts cost -----------------------------------------------------------------------------
-- `cost` is that of a round's mistakes. A round that was graded before now has no figure for its timeouts.

ALTER TABLE plays ADD COLUMN timeout_cost INTEGER NOT NULL DEFAULT 0;
CREATE INDEX plays_by_cost ON plays (server, user, season, cost + timeout_cost, number) WHERE cost + timeout_cost > 0;
