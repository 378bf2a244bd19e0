"""What an organiser decides about a tournament, with the defaults and the limits."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.bank.books import DAY_SECONDS
from bot.bank.terms import MOST_SEATS, TableTerms, Terms
from bot.chips import CHIP
from bot.engine.rules import Rules
from bot.store.queries.tournaments import SavedTournament
from bot.text import times
from bot.text.refusal import Refusal

MOST_OPEN = 10  # in a server, counting those that are being played
MOST_HANDS = 100
LARGEST_STACK = 1_000_000 * CHIP
SHORTEST_WINDOW, LONGEST_WINDOW = 10 * 60, 7 * DAY_SECONDS


class Format(StrEnum):
    TABLES = "tables"
    RACE = "race"


MOST_ENTRANTS = {Format.TABLES: MOST_SEATS**3, Format.RACE: 1_000}

_STACK = 1_000 * CHIP
_HANDS = {Format.TABLES: 10, Format.RACE: 20}
_START = {Format.TABLES: "10m", Format.RACE: "1h"}
# The defaults are shares, so that they suit any economy and any stack.
_BUY_INS_A_WALLET, _MINIMUMS_A_STACK, _MAXIMUMS_A_STACK = 10, 100, 2


class Plan(Struct, frozen=True):
    """A tournament's fixed terms. They are stored as JSON, so a new field needs a default."""

    format: Format
    stack: int
    hands: int
    rules: Rules
    table: TableTerms
    window: int = 0  # how long a race is open, in seconds
    repeat_days: int = 0
    first_start: int = 0  # Repeats keep this time of day.

    @property
    def stored(self) -> str:
        return msgspec.json.encode(self).decode()


class TournamentOptions(NamedTuple):
    """What the organiser gave. Anything that is None takes its default."""

    format: Format
    buy_in: int | None = None
    added: int = 0
    hands: int | None = None
    start: str | None = None
    stack: int | None = None
    min_bet: int | None = None
    max_bet: int | None = None
    window: str | None = None
    repeat_days: int = 0
    locale: str = "en-GB"  # the organiser's, for parsing `start`


def plan_of(tournament: SavedTournament) -> Plan:
    return _decode(tournament.plan)


@lru_cache(maxsize=256)
def _decode(stored: str) -> Plan:
    return msgspec.json.decode(stored, type=Plan)


def buy_in_for(options: TournamentOptions, terms: Terms) -> int:
    return (
        _share(terms.economy.starting_chips, _BUY_INS_A_WALLET) if options.buy_in is None else options.buy_in
    )


def plan_for(options: TournamentOptions, terms: Terms, now: int) -> Plan:
    """Fill in the defaults, and copy the channel's current rules and clocks."""
    stack = options.stack or _STACK
    lowest, highest = _limits(options, stack)
    table = replace(
        terms.table,
        min_bet=lowest,
        max_bet=highest,
        seats=MOST_SEATS,
        pace="in order",
        hints=False,
        side_bets=False,
    )
    start = times.parse_start(
        options.start or _START[options.format], now, terms.community.time_zone, options.locale
    )
    hands = options.hands or _HANDS[options.format]
    return Plan(
        options.format, stack, hands, terms.rules, table, _window(options), options.repeat_days, start
    )


def _share(amount: int, parts: int) -> int:
    return amount // parts // CHIP * CHIP


def _limits(options: TournamentOptions, stack: int) -> tuple[int, int]:
    usual_lowest = max(_share(stack, _MINIMUMS_A_STACK), CHIP)
    lowest = options.min_bet or min(usual_lowest, options.max_bet or usual_lowest)
    highest = options.max_bet or max(_share(stack, _MAXIMUMS_A_STACK), lowest)
    if lowest > stack:
        raise Refusal(
            "With min_bet ({lowest:chips}) above the stack ({stack:chips}), nobody could bet.",
            lowest=lowest,
            stack=stack,
        )
    if lowest > highest:
        raise Refusal(
            "min_bet ({lowest:chips}) would be above max_bet ({highest:chips}).",
            lowest=lowest,
            highest=highest,
        )
    return lowest, highest


def _window(options: TournamentOptions) -> int:
    if options.format is not Format.RACE:
        if options.window:
            raise Refusal("Only a race has a window. At the tables, everybody plays at the same time.")
        return 0
    seconds = times.parse_duration(options.window) if options.window else DAY_SECONDS
    if not SHORTEST_WINDOW <= seconds <= LONGEST_WINDOW:
        raise Refusal("A race's window runs from 10 minutes to 7 days.")
    if options.repeat_days and seconds > options.repeat_days * DAY_SECONDS:
        raise Refusal("A race that repeats daily can be open for a day at most.")
    return seconds
