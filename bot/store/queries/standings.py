"""Running totals and ranks. `scores.py` stores the scores."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.store.queries import scores
from bot.store.tx import Tx

# A season, a month and a week.
Periods = tuple[str, str, str]


class Totals(NamedTuple):
    rounds: int = 0
    wins: int = 0
    pushes: int = 0
    losses: int = 0
    blackjacks: int = 0
    wagered: int = 0
    net: int = 0
    biggest_win: int = 0
    streak: int = 0
    best_streak: int = 0
    worst_streak: int = 0
    decisions: int = 0
    mistakes: int = 0
    cost: int = 0
    worth: float = 0
    side_cost: float = 0

    @property
    def right(self) -> int:
        return self.decisions - self.mistakes

    @property
    def accuracy(self) -> int:
        """In hundredths of a percent."""
        return 10_000 * self.right // self.decisions


class Extremes(NamedTuple):
    """The highest and lowest that a season's result has been, each with the first round that reached it."""

    peak: int = 0
    peak_round: int = 0
    low: int = 0
    low_round: int = 0


class Tally(NamedTuple):
    """What one round adds to a member's totals."""

    wins: int
    pushes: int
    losses: int
    blackjacks: int
    wagered: int
    net: int


class BoardKey(NamedTuple):
    server: int
    period: str
    board: str


class Score(NamedTuple):
    user: int
    name: str
    score: int
    band: int
    unranked: int


_BOARD = "server = ?1 AND period = ?2 AND board = ?3"
_SCORES = f"""SELECT user, (SELECT name FROM members WHERE server = ?1 AND user = scores.user),
                     score, band, unranked
              FROM scores WHERE {_BOARD}"""
_TOTALS = ", ".join(Totals._fields)
_MEMBER = "server = ?1 AND user = ?2"
_BEST_FIRST = "ORDER BY band DESC, score DESC, user"

_NET_GIFTS = "CAST(sum(CASE WHEN target = 'wallet' THEN amount ELSE -amount END) AS BIGINT)"
_FIRST_ROUND = "1, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15"
# A round that nets nothing leaves a streak as it is.
_STREAK = """CASE WHEN ?13 * totals.streak < 0 THEN ?13 ELSE totals.streak + ?13 END"""
_NET = "totals.net + ?11"
# Only a season keeps its extremes.
_IS_PEAK, _IS_LOW = (
    f"totals.period = ?3 AND {_NET} {beyond}" for beyond in ("> totals.peak", "< totals.low")
)
_ADD_ROUND = f"""
    INSERT INTO totals (server, user, period, rounds, wins, pushes, losses, blackjacks, wagered, net,
                        biggest_win, streak, best_streak, worst_streak, peak, peak_round, low, low_round)
    VALUES (?1, ?2, ?3, {_FIRST_ROUND}, ?12, ?14, ?11 - ?12, ?15),
           (?1, ?2, ?4, {_FIRST_ROUND}, 0, 0, 0, 0), (?1, ?2, ?5, {_FIRST_ROUND}, 0, 0, 0, 0)
    ON CONFLICT (server, user, period) DO UPDATE SET
        rounds = totals.rounds + 1, wins = totals.wins + ?6, pushes = totals.pushes + ?7,
        losses = totals.losses + ?8, blackjacks = totals.blackjacks + ?9, wagered = totals.wagered + ?10,
        net = {_NET},
        biggest_win = CASE WHEN ?11 > totals.biggest_win THEN ?11 ELSE totals.biggest_win END,
        streak = {_STREAK},
        best_streak = CASE WHEN {_STREAK} > totals.best_streak THEN {_STREAK} ELSE totals.best_streak END,
        worst_streak = CASE WHEN -{_STREAK} > totals.worst_streak THEN -{_STREAK}
                            ELSE totals.worst_streak END,
        peak = CASE WHEN {_IS_PEAK} THEN {_NET} ELSE totals.peak END,
        peak_round = CASE WHEN {_IS_PEAK} THEN totals.rounds + 1 ELSE totals.peak_round END,
        low = CASE WHEN {_IS_LOW} THEN {_NET} ELSE totals.low END,
        low_round = CASE WHEN {_IS_LOW} THEN totals.rounds + 1 ELSE totals.low_round END"""


def add_round(tx: Tx, server: int, user: int, periods: Periods, tally: Tally) -> None:
    won, lost = int(tally.net > 0), int(tally.net < 0)
    tx.execute(_ADD_ROUND, (server, user, *periods, *tally, max(tally.net, 0), won - lost, won, lost))
    scores.note_change(tx, server, user, *periods)


def add_grades(
    tx: Tx,
    server: int,
    user: int,
    periods: Periods,
    *,
    decisions: int,
    mistakes: int,
    cost: int,
    worth: float,
    side_cost: float = 0,
) -> None:
    tx.execute(
        """UPDATE totals SET decisions = decisions + ?, mistakes = mistakes + ?, cost = cost + ?,
           worth = worth + ?, side_cost = side_cost + ?
           WHERE server = ? AND user = ? AND period IN (?, ?, ?)""",
        (decisions, mistakes, cost, worth, side_cost, server, user, *periods),
    )
    if decisions:
        scores.note_change(tx, server, user, *periods)


def totals(tx: Tx, server: int, user: int, period: str) -> Totals:
    query = f"SELECT {_TOTALS} FROM totals WHERE server = ? AND user = ? AND period = ?"
    row = tx.execute(query, (server, user, period)).fetchone()
    return Totals(*row) if row else Totals()


def unscored(tx: Tx, server: int, users: tuple[int, int]) -> list[tuple[int, str, int | None, Totals | None]]:
    """(user, period, chips, totals) for each of these members' periods whose scores are out of date."""
    same_member = "server = due.server AND user = due.user"
    query = f"""
        SELECT due.user, due.period,
               (SELECT balance + (SELECT coalesce(sum(balance), 0) FROM stakes
                                  WHERE {same_member} AND bankroll = wallets.bankroll)
                FROM wallets WHERE {same_member} AND CAST(bankroll AS TEXT) = due.period),
               {_TOTALS}
        FROM unscored AS due LEFT JOIN totals USING (server, user, period)
        WHERE due.server = ? AND due.user BETWEEN ? AND ?"""
    return [
        (user, period, chips, None if columns[0] is None else Totals(*columns))
        for user, period, chips, *columns in tx.execute(query, (server, *users)).fetchall()
    ]


def extremes(tx: Tx, server: int, user: int, season: int) -> Extremes:
    query = f"SELECT {', '.join(Extremes._fields)} FROM totals WHERE {_MEMBER} AND period = ?3"
    row = tx.execute(query, (server, user, str(season))).fetchone()
    return Extremes(*row) if row else Extremes()


def server_totals(tx: Tx, server: int, period: str) -> tuple[int, int, int]:
    """(players, rounds played by them, wagered). It reads a row for each member, so it can be long."""
    players, rounds, wagered = tx.execute(
        """SELECT count(*), coalesce(sum(rounds), 0), coalesce(sum(CAST(wagered AS DOUBLE PRECISION)), 0)
           FROM totals WHERE server = ? AND period = ?""",
        (server, period),
    ).fetchone()
    return players, int(rounds), int(wagered)


def size(tx: Tx, board: BoardKey) -> int:
    return int(tx.execute(f"SELECT coalesce(sum(members), 0) FROM bands WHERE {_BOARD}", board).fetchone()[0])


def page(tx: Tx, board: BoardKey, offset: int, limit: int) -> list[Score]:
    """Skip whole bands to get near `offset`, and rows only within the last of them."""
    bands = tx.execute(
        f"SELECT band, members FROM bands WHERE {_BOARD} AND members > 0 ORDER BY band DESC", board
    )
    for band, members in bands:
        if offset < members:
            query = f"{_SCORES} AND unranked = 0 AND band <= ?4 {_BEST_FIRST} LIMIT ?5 OFFSET ?6"
            return [Score(*row) for row in tx.execute(query, (*board, band, limit, offset))]
        offset -= members
    return []


def best_in_profit(tx: Tx, board: BoardKey, limit: int) -> list[Score]:
    """The top of a season's chips among members whose play made a profit, less what they gained by gifts."""
    query = f"""
        SELECT user, (SELECT name FROM members WHERE server = ?1 AND user = scores.user),
               score - coalesce(gained, 0) AS own, band, unranked
        FROM scores LEFT JOIN (
            SELECT user, {_NET_GIFTS} AS gained FROM ledger
            WHERE server = ?1 AND bankroll = ?5 AND kind = 'gift' GROUP BY user HAVING {_NET_GIFTS} > 0
        ) AS gifts USING (user)
        WHERE {_BOARD} AND unranked = 0
        AND user IN (SELECT user FROM totals WHERE server = ?1 AND period = ?2 AND net > 0)
        ORDER BY own DESC, user LIMIT ?4"""
    return [Score(*row) for row in tx.execute(query, (*board, limit, int(board.period)))]


def absentees(tx: Tx, board: BoardKey, highest: Score | None, lowest: Score | None, limit: int) -> list[int]:
    """Members who left, and would be between these scores if they came back."""
    top, bottom = highest.band if highest else 2**31, lowest.band if lowest else -(2**31)
    query = f"""SELECT user FROM scores WHERE {_BOARD} AND unranked = {scores.LEFT} AND band BETWEEN ?4 AND ?5
                {_BEST_FIRST} LIMIT ?6"""
    return [row[0] for row in tx.execute(query, (*board, bottom, top, limit))]


def score_of(tx: Tx, board: BoardKey, user: int) -> Score | None:
    row = tx.execute(f"{_SCORES} AND user = ?4", (*board, user)).fetchone()
    return Score(*row) if row else None


def rank(tx: Tx, board: BoardKey, score: Score) -> int:
    """One more than the number of higher scores, so ties share a rank."""
    query = f"""SELECT 1 + (SELECT coalesce(sum(members), 0) FROM bands WHERE {_BOARD} AND band > ?4)
                + (SELECT count(*) FROM scores
                   WHERE {_BOARD} AND unranked = 0 AND band = ?4 AND score > ?5)"""
    return int(tx.execute(query, (*board, score.band, score.score)).fetchone()[0])


def sit_out(tx: Tx, user: int, boards: Iterable[BoardKey]) -> None:
    """The scores that the member goes on to make on these boards are not ranked."""
    tx.executemany(
        """INSERT INTO sitting_out (server, period, board, user) VALUES (?, ?, ?, ?)
           ON CONFLICT (server, user, period, board) DO NOTHING""",
        [(*board, user) for board in boards],
    )


def is_sitting_out(tx: Tx, board: BoardKey, user: int) -> bool:
    return bool(
        tx.execute(f"SELECT 1 FROM sitting_out WHERE {_BOARD} AND user = ?4", (*board, user)).fetchall()
    )


def end_sitting_out(tx: Tx, server: int, period: str) -> None:
    tx.execute("DELETE FROM sitting_out WHERE server = ? AND period = ?", (server, period))
