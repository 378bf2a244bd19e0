"""What each hand of a finished round won or lost. Bets are whole chips, so every payout is exact."""

from enum import StrEnum

from msgspec import Struct

from bot.engine.cards import is_natural, total
from bot.engine.round import Box, Hand, Round, is_charlie
from bot.engine.side_bets import SideResult


class Outcome(StrEnum):
    BLACKJACK = "blackjack"
    WIN = "win"
    CHARLIE = "charlie"
    PUSH = "push"
    LOSE = "lose"
    BUST = "bust"
    SURRENDER = "surrender"


class Result(Struct, frozen=True):
    """One box's outcome and net for each hand, the net of its insurance, and its side bets."""

    outcomes: tuple[Outcome, ...]
    nets: tuple[int, ...]
    insurance: int
    side_bets: tuple[SideResult, ...] = ()

    @property
    def main_net(self) -> int:
        """The net of the hands and the insurance."""
        return sum(self.nets) + self.insurance

    @property
    def net(self) -> int:
        net = sum(self.nets) + self.insurance
        for side_bet in self.side_bets:
            net += side_bet.net
        return net


def settle(round_: Round, box: Box) -> Result:
    outcomes, nets = [], []
    for hand in box.hands:
        outcomes.append(outcome := _outcome(round_, box, hand))
        nets.append(_net(round_, hand.bet, outcome))
    insured = box.insurance or 0
    insurance = 2 * insured if is_natural(round_.dealer) else -insured
    return Result(tuple(outcomes), tuple(nets), insurance, box.side_bets)


def _outcome(round_: Round, box: Box, hand: Hand) -> Outcome:
    points, dealer = total(hand.cards).points, total(round_.dealer).points
    if hand.surrendered:
        return Outcome.SURRENDER
    if points > 21:
        return Outcome.BUST
    if len(box.hands) == 1 and is_natural(hand.cards):
        return Outcome.PUSH if is_natural(round_.dealer) else Outcome.BLACKJACK
    if is_natural(round_.dealer):
        return Outcome.LOSE
    if round_.rules.charlie and is_charlie(round_.rules, hand.cards):
        return Outcome.CHARLIE
    if points < dealer <= 21:
        return Outcome.LOSE
    return Outcome.PUSH if points == dealer else Outcome.WIN


def _net(round_: Round, bet: int, outcome: Outcome) -> int:
    match outcome:
        case Outcome.BLACKJACK:
            wins, stakes = round_.rules.blackjack_odds
            return bet * wins // stakes
        case Outcome.WIN | Outcome.CHARLIE:
            return bet
        case Outcome.PUSH:
            return 0
        case Outcome.SURRENDER:
            return -bet // 2
        case Outcome.LOSE | Outcome.BUST:
            return -bet
