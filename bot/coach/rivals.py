"""How the computer rivals of a practice tournament bet. They are given only what every player can see."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from bot.chips import CHIP
from bot.coach.last_hand import Opponent, chances_by_bet
from bot.engine.rules import Rules

CLOSING_HANDS = 5  # The sharp rival bets on each of these as though it were the last.
WORTH_A_RISK = 0.01  # It takes the smallest bet whose chance is within this of the best.


class Character(StrEnum):
    CAUTIOUS = "cautious"
    BOLD = "bold"
    SHARP = "sharp"


class SeenSeat(NamedTuple):
    stack: int
    last_bet: int  # on the hand before, or 0


class Situation(NamedTuple):
    rules: Rules
    min_bet: int
    max_bet: int
    hands_left: int  # counting this one
    own: SeenSeat
    others: tuple[SeenSeat, ...]

    @property
    def leading_stack(self) -> int:
        return max(seat.stack for seat in (self.own, *self.others))

    def allowed(self, amount: int, stack: int) -> int:
        return max(self.min_bet, min(amount, self.max_bet, stack) // CHIP * CHIP)


def choose_bets(situations: dict[Character, Situation]) -> dict[Character, int]:
    return {
        character: situation.allowed(_WANTED[character](situation), situation.own.stack)
        for character, situation in situations.items()
    }


def _cautious(situation: Situation) -> int:
    """Small bets, and at the end only what it takes to pass the leader."""
    if situation.hands_left > 1:
        return 2 * situation.min_bet
    return _to_pass_the_leader(situation, situation.own)


def _bold(situation: Situation) -> int:
    return situation.own.stack // 4 if situation.hands_left > 1 else situation.max_bet


def _sharp(situation: Situation) -> int:
    if situation.hands_left > CLOSING_HANDS:
        return situation.min_bet
    stack = situation.own.stack
    opponents = [Opponent(seat.stack, _likely_bets(situation, seat)) for seat in situation.others]
    highest = situation.allowed(stack, stack)
    ranges = chances_by_bet(situation.rules, stack, opponents, 1, situation.min_bet, highest)
    best = max(each.chance for each in ranges)
    return next(each.lowest for each in ranges if each.chance >= best - WORTH_A_RISK)


def _likely_bets(situation: Situation, seat: SeenSeat) -> tuple[int, ...]:
    """A sealed bet is guessed: the same again, or at the end also enough to lead, or the most allowed."""
    guesses = [seat.last_bet]
    if situation.hands_left == 1:
        guesses += [_to_pass_the_leader(situation, seat), situation.max_bet]
    return tuple(situation.allowed(guess, seat.stack) for guess in guesses)


def _to_pass_the_leader(situation: Situation, seat: SeenSeat) -> int:
    return situation.leading_stack - seat.stack + 2 * situation.min_bet


_WANTED: dict[Character, Callable[[Situation], int]] = {
    Character.CAUTIOUS: _cautious,
    Character.BOLD: _bold,
    Character.SHARP: _sharp,
}
