"""Bets relative to an earlier one: the buttons Same bet, ×2 and ½, and a typed `x2` or `+50`."""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from bot.bank.books import Books
from bot.bank.terms import TableTerms, Terms
from bot.chips import CHIP
from bot.engine.round import Box
from bot.engine.side_bets import NO_SIDES, SideStakes
from bot.store.queries import history
from bot.text.amounts import parse_exact, plain_figures
from bot.text.refusal import Refusal

STARTER_SHARE = 20  # A first bet is a twentieth of the starting chips, which outlasts a bad run.

_AMOUNT = r"[0-9][0-9.,]*[kmb]?"
_SUM = re.compile(rf"(?P<left>{_AMOUNT})? ?(?P<sign>[-+x×*/÷]) ?(?P<right>{_AMOUNT})?")
_LONGEST_SUM = 40  # characters


class Wager(NamedTuple):
    bet: int  # 0 for none
    sides: SideStakes = NO_SIDES

    def scaled(self, scale: Callable[[int], int]) -> "Wager":
        """Scale the bet and its side bets. A side bet never falls below one chip."""
        sides = {side: max(_whole(scale(stake)), CHIP) for side, stake in self.sides.placed.items()}
        return Wager(scale(self.bet), SideStakes.of(sides))


class Size(StrEnum):
    SAME = "same"
    TWICE = "twice"
    HALF = "half"

    def of(self, bet: int) -> int:
        return {Size.SAME: bet, Size.TWICE: bet * 2, Size.HALF: bet // 2}[self]


def starter_bet(terms: Terms) -> int:
    return within(terms.economy.starting_chips // STARTER_SHARE, terms.table, terms.table.max_bet)


def within(amount: int, limits: TableTerms, balance: int) -> int:
    """The nearest bet that the table and the wallet allow, or the smallest if the wallet allows none."""
    return max(limits.min_bet, _whole(min(amount, limits.max_bet, balance)))


def wager_within(wanted: Wager, limits: TableTerms, balance: int) -> Wager:
    """`within`, with side bets. If the wallet cannot cover them all, all shrink in proportion."""
    bet = within(wanted.bet, limits, limits.max_bet)
    sides = {side: min(stake, bet) for side, stake in wanted.sides.placed.items() if limits.side_bets}
    on_the_side = sum(sides.values())
    if bet + on_the_side > balance:
        bet = within(bet * balance // (bet + on_the_side), limits, balance)
        left = max(balance - bet, 0)
        sides = {side: min(_whole(stake * left // on_the_side), bet) for side, stake in sides.items()}
    return Wager(bet, SideStakes.of(sides))


def last_bet_played(books: Books, user: int) -> Wager:
    """The member's last bet that was dealt to, at any of the server's tables."""
    plays = history.newest_plays(books.tx, books.server, user, 0, 1)
    return wager_on(plays[0].round.boxes[plays[0].box]) if plays else Wager(0)


def wager_on(box: Box) -> Wager:
    return Wager(box.bet, box.side_stakes)


def is_sum(typed: str) -> bool:
    return _parts(typed) is not None


def typed_wager(typed: str, earlier: Wager, limits: TableTerms, balance: int) -> Wager:
    """`evaluate`, keeping the earlier side bets. `x2` and `/2` do what the buttons ×2 and ½ do."""
    parts = _parts(typed)
    assert parts is not None
    left, sign, right = parts
    bet = evaluate(typed, earlier.bet)
    if left is not None:
        return Wager(bet)
    if not limits.side_bets:
        earlier = Wager(earlier.bet)
    if sign in "+-":
        return Wager(bet, earlier.sides)
    wanted = earlier.scaled(lambda stake: evaluate(typed, stake))
    return wager_within(wanted, limits, balance) if parse_exact(right) == 2 * CHIP else wanted


def evaluate(typed: str, last_bet: int) -> int:
    """Evaluate `x2`, `2x`, `/2` or `+50` against the last bet, or `100+50` typed after the form's 100."""
    parts = _parts(typed)
    assert parts is not None
    left, sign, right = parts
    if left is None and not last_bet:
        raise Refusal("You have no earlier bet to go by. Type an amount, such as 50.")
    bet, operand = last_bet if left is None else parse_exact(left), parse_exact(right)
    if sign in "+-":
        amount = bet + operand if sign == "+" else bet - operand
        if amount % CHIP:
            raise Refusal("A bet is a whole number of {currency}.")
        return amount
    if sign in "x×*":
        return _whole(bet * operand // CHIP)
    if not operand:
        raise Refusal("A bet cannot be divided by 0.")
    return _whole(bet * CHIP // operand)


def _parts(typed: str) -> tuple[str | None, str, str] | None:
    plain = plain_figures(typed).lower()
    found = _SUM.fullmatch(plain) if len(plain) <= _LONGEST_SUM else None
    if not found:
        return None
    left, sign, right = found.groups()
    if left and not right and sign in "x×":
        return None, sign, left
    if not right or (sign == "-" and not left):  # A bare -5 reads as a negative amount.
        return None
    return left, sign, right


def _whole(amount: int) -> int:
    return amount - amount % CHIP
