"""Tournaments and their entrants."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from bot.place import Place, Player
from bot.store.tx import Tx, upsert


class TournamentPhase(StrEnum):
    OPEN = "open"
    PLAYING = "playing"
    OVER = "over"
    TOO_FEW = "too few"
    CANCELLED = "cancelled"


class SavedTournament(NamedTuple):
    server: int
    number: int
    channel: int
    parent: int
    phase: str
    buy_in: int
    added: int
    plan: str
    starts_at: int
    ends_at: int = 0
    stage: int = 0
    tickets: int = 0
    message: int = 0
    unposted_at: int = 0

    @property
    def place(self) -> Place:
        return Place(self.server, self.channel, self.parent)

    @property
    def bankroll(self) -> int:
        return -self.number

    @property
    def has_ended(self) -> bool:
        return self.phase not in (TournamentPhase.OPEN, TournamentPhase.PLAYING)

    @property
    def was_called_off(self) -> bool:
        return self.phase in (TournamentPhase.TOO_FEW, TournamentPhase.CANCELLED)


class Entrant(NamedTuple):
    ticket: int
    user: int
    stage: int = 0
    table_number: int = 0
    stack: int = 0
    hands: int = 0
    out_at: int = 0
    table_place: int = 0
    place: int = 0
    prize: int = 0
    to_call: int = 0
    name: str = ""  # the member's, which is not saved here

    @property
    def player(self) -> Player:
        return Player(self.user, self.name)


_UNENDED = "phase IN ('open', 'playing')"
_OF_ENTRANTS = Entrant._fields[:-1]


_SAVE = upsert("tournaments", SavedTournament._fields[:2], SavedTournament._fields[2:])
_SAVE_ENTRANT = upsert("entrants", ("server", "tournament", "ticket"), _OF_ENTRANTS[1:])


def _tournaments(tx: Tx, clause: str, *values: int) -> list[SavedTournament]:
    query = f"SELECT {', '.join(SavedTournament._fields)} FROM tournaments WHERE server = ? AND {clause}"
    return [SavedTournament(*row) for row in tx.execute(query, values)]


def load(tx: Tx, server: int, number: int) -> SavedTournament | None:
    return next(iter(_tournaments(tx, "number = ?", server, number)), None)


def unended(tx: Tx, server: int) -> list[SavedTournament]:
    """Soonest first."""
    return _tournaments(tx, f"{_UNENDED} ORDER BY starts_at, number", server)


def ended(tx: Tx, server: int, offset: int, limit: int) -> list[SavedTournament]:
    """Newest first."""
    clause = f"NOT {_UNENDED} ORDER BY ends_at DESC, number DESC LIMIT ? OFFSET ?"
    return _tournaments(tx, clause, server, limit, offset)


def next_number(tx: Tx, server: int) -> int:
    query = "SELECT coalesce(max(number), 0) + 1 FROM tournaments WHERE server = ?"
    return int(tx.execute(query, (server,)).fetchone()[0])


def save(tx: Tx, tournament: SavedTournament) -> None:
    tx.execute(_SAVE, tournament)


def _entrants(tx: Tx, tournament: SavedTournament, clause: str, *values: int) -> list[Entrant]:
    rows = tx.execute(
        f"""SELECT {", ".join(_OF_ENTRANTS)}, coalesce(name, '')
            FROM entrants LEFT JOIN members USING (server, user)
            WHERE server = ? AND tournament = ? {clause} ORDER BY ticket""",
        (tournament.server, tournament.number, *values),
    )
    return [Entrant(*row) for row in rows]


def entrants(tx: Tx, tournament: SavedTournament) -> list[Entrant]:
    """In the order in which they joined."""
    return _entrants(tx, tournament, "")


def entrant(tx: Tx, tournament: SavedTournament, user: int) -> Entrant | None:
    return next(iter(_entrants(tx, tournament, "AND user = ? AND user != 0", user)), None)


def winners(tx: Tx, tournament: SavedTournament) -> list[Entrant]:
    return _entrants(tx, tournament, "AND place = 1")


def with_out_at(tx: Tx, tournament: SavedTournament, out_at: int) -> list[Entrant]:
    return _entrants(tx, tournament, "AND out_at = ?", out_at)


def banned_or_gone(tx: Tx, tournament: SavedTournament) -> list[Entrant]:
    return _entrants(tx, tournament, "AND user != 0 AND (banned != 0 OR absent != 0)")


def holders(tx: Tx, tournament: SavedTournament, tickets: Iterable[int]) -> dict[int, Entrant]:
    """By ticket."""
    wanted = [0, *tickets]  # SQL has no empty list.
    found = _entrants(tx, tournament, f"AND ticket IN ({', '.join('?' * len(wanted))})", *wanted)
    return {each.ticket: each for each in found}


def count_entrants(tx: Tx, tournament: SavedTournament) -> int:
    query = "SELECT count(*) FROM entrants WHERE server = ? AND tournament = ?"
    return int(tx.execute(query, (tournament.server, tournament.number)).fetchone()[0])


def save_entrants(tx: Tx, tournament: SavedTournament, changed: Iterable[Entrant]) -> None:
    tx.executemany(_SAVE_ENTRANT, [(tournament.server, tournament.number, *each[:-1]) for each in changed])


def remove_entrant(tx: Tx, tournament: SavedTournament, ticket: int) -> None:
    statement = "DELETE FROM entrants WHERE server = ? AND tournament = ? AND ticket = ?"
    tx.execute(statement, (tournament.server, tournament.number, ticket))


def has_buy_in_waiting(tx: Tx, server: int, user: int) -> bool:
    """Whether the member has paid a buy-in that can still be refunded."""
    query = f"""SELECT 1 FROM tournaments JOIN entrants
                ON entrants.server = tournaments.server AND tournament = number
                WHERE tournaments.server = ?1 AND {_UNENDED} AND user = ?2 AND user != 0 AND buy_in > 0
                AND entrants.stage = 0"""
    return bool(tx.execute(query, (server, user)).fetchall())
