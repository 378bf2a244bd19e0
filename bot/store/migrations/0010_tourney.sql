-- Finds the other players of a past round.
CREATE INDEX plays_by_round ON plays (round);
