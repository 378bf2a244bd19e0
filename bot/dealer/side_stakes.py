"""Reading and checking side stakes. Each is whole chips, and at most the main bet."""

from collections.abc import Mapping
from typing import TypeAlias

from bot.bank.terms import Terms
from bot.chips import CHIP
from bot.engine.side_bets import NO_SIDES, SIDE_BET_NAMES, SideBet, SideStakes
from bot.text.amounts import TooFewChips, check_amount, is_nothing, parse_amount, without_currency
from bot.text.messages import joined, layout, msg
from bot.text.refusal import Refusal

Asked: TypeAlias = Mapping[SideBet, str | int]  # as typed, or as amounts


def for_bet(bet: int, asked: Asked, terms: Terms, balance: int) -> SideStakes:
    """The side stakes for this bet. `max`, `half` and `25%` are shares of the bet."""
    wanted = {
        side: each
        for side, each in asked.items()
        if each and not (isinstance(each, str) and is_nothing(each))
    }
    if not wanted:
        return NO_SIDES
    if not terms.table.side_bets:
        raise Refusal("Side bets are turned off at this table, so no bet was taken.")
    sides = SideStakes.of({side: _stake(side, each, bet, terms) for side, each in wanted.items()})
    if bet + sides.total > balance:
        raise TooFewChips(
            "With its side bets that comes to {total:chips}, and your balance is {balance:chips}. "
            "No bet was taken.",
            total=bet + sides.total,
            balance=balance,
        )
    return sides


def _stake(side: SideBet, asked: str | int, bet: int, terms: Terms) -> int:
    try:
        if isinstance(asked, int):
            return check_amount(asked, balance=bet, lowest=CHIP, highest=bet, noun="side bet")
        typed = without_currency(asked, terms.economy.currency)
        return parse_amount(typed, balance=bet, lowest=CHIP, highest=bet, noun="side bet")
    except Refusal as refusal:
        cause = layout("**{side}:** {cause}", side=SIDE_BET_NAMES[side], cause=refusal.message)
        raise Refusal(joined(" ", cause, msg("No bet was taken."))) from None
