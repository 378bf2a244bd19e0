"""The dealer's events."""

from typing import NamedTuple

from bot.bank.events import Event
from bot.engine.payouts import Result


class Settlement(NamedTuple):
    """One player's part in a finished round."""

    user: int
    box: int
    staked: int
    result: Result
    balance: int  # all the player's chips after the payout, with any that are on another bet


class RoundSettled(Event, frozen=True):
    table_id: int
    bankroll: int
    shoe: int  # the shoe whose newest round this is
    settlements: tuple[Settlement, ...]
    reveal_seconds: float = 0  # until the table shows the result
