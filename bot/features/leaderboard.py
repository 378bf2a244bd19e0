"""A leaderboard's description, which gives its choice in `/leaderboard`, its menu entry and its ranks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from bot.bank.books import Books
from bot.store.queries.standings import Totals
from bot.text.messages import Message, msg


class Record(NamedTuple):
    """One member in one week, month or season."""

    books: Books  # for a score that comes from a feature's own tables
    user: int
    period: str
    chips: int | None  # None unless the period is a season in which they have a wallet
    totals: Totals | None  # None if they have played no round in it


def _play_a_round(name: str) -> Message:
    return msg("{member:name}, you are not ranked here. Play a round to get on the board.", member=name)


@dataclass(frozen=True, kw_only=True, eq=False)
class Leaderboard:
    key: str  # It is stored, and is the value of `/leaderboard by:`, so it never changes.
    title: Message
    # Higher is better, and None is unranked. Called again after the member's chips or totals change.
    # Leave it out if the feature keeps the scores itself, with `scores.add_points`.
    score: Callable[[Record], int | None] = lambda record: None
    shown: Callable[[int], Message]
    how_to_rank: Callable[[str], Message] = _play_a_round  # given the member's name
    season_only: bool = False
    has_today: bool = False
    needs_grades: bool = False
