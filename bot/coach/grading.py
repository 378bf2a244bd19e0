"""How well a round was played, whatever the cards then did.

A move is right if it is as good as the chart's, either from a full shoe or for the cards that were unseen.
"""

from collections.abc import Sequence, Set
from functools import lru_cache
from math import dist

from msgspec import Struct
from msgspec.structs import replace

from bot.coach.advice import Position, basic_values, live_values
from bot.coach.answers import TIE, advised, is_right
from bot.coach.chart import chart_move
from bot.coach.counts import REFILL_ODDS, unseen_counts
from bot.coach.drill import spot_of
from bot.coach.edge import house_edge
from bot.coach.side_odds import side_bet_cost
from bot.engine.play import deal, play
from bot.engine.round import INSURANCE_MOVES, PAID_MOVES, Decision, Move, Round, hand_moves
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe

# For each bet at risk, and each unit of distance between a shoe's odds and a full one's. The steepest among
# 19,000 random pairs of moves was 3.1 for hit and stand, and 2.5 for moves that risk two bets.
STEEPEST_SHIFT = 4


class Grade(Struct, frozen=True):
    best: Move  # the coach's answer for a full shoe, among the moves that the player could afford
    cost: int  # hundredths of a chip given up on average; at least 1 unless the move was right
    mistake: bool
    counts: bool  # toward the skill ranking
    spot: str
    gain: int = 0  # hundredths of a chip by which it beat the chart's move, for the cards that were unseen


def grade(round_: Round, shoe: Shoe | None = None) -> list[Grade]:
    """One grade for each of the round's decisions, in order. With no shoe, only a full one is considered."""
    return [_grade(round_, number, shoe) for number in range(len(round_.decisions))]


def worth(round_: Round, grades: Sequence[Grade]) -> list[float]:
    """For each box, what its play wins on average in hundredths of a chip: luck is the rest of its net.

    A side bet's edge comes off it, since the player chose to pay that.
    """
    edge = house_edge(round_.rules)
    worths = [-edge * box.bet - side_bet_cost(box, round_.rules.decks) for box in round_.boxes]
    for decision, graded in zip(round_.decisions, grades, strict=True):
        worths[decision.box] -= graded.cost
    return worths


def greatest_shift(unseen: Sequence[int], moves: Set[Move]) -> float:
    """How far these unseen cards can move the gap between two moves. A wider gap needs no live values."""
    cards = sum(unseen)
    distance = dist([count / cards for count in unseen], REFILL_ODDS) + 1 / cards
    return STEEPEST_SHIFT * distance * (1 if moves.isdisjoint(PAID_MOVES) else 2)


def _grade(round_: Round, number: int, shoe: Shoe | None) -> Grade:
    rules, decision = round_.rules, round_.decisions[number]
    position, bet = _position(round_, decision), round_.boxes[decision.box].bet
    values, by_chart = basic_values(rules, position), chart_move(rules, position)
    best = advised(values, by_chart)
    by_chart = by_chart or best
    right, gain = decision.move in (decision.hint, by_chart) or is_right(rules, position, decision.move), 0
    if shoe and decision.move is not by_chart and not decision.timed_out:
        lead = _live_lead(rules, position, decision.move, by_chart, _unseen_before(round_, number, shoe))
        if lead > -TIE:
            right, gain = True, round(lead * bet)
    return Grade(
        best=best,
        cost=0 if right else max(round((values[best] - values[decision.move]) * bet), 1),
        mistake=not right and not decision.timed_out,
        counts=decision.hint is None and not decision.timed_out and len(values) > 1,
        spot=spot_of(position, rules),
        gain=gain,
    )


@lru_cache(maxsize=256)  # A round is graded once for each of its players.
def _live_lead(rules: Rules, position: Position, move: Move, other: Move, unseen: tuple[int, ...]) -> float:
    """How far the move is ahead of the other. If it is behind, any negative figure will do."""
    values = basic_values(rules, position)
    if values[other] - values[move] > greatest_shift(unseen, {move, other}):
        return values[move] - values[other]

    def lead(most_hands: int) -> float:
        limited = replace(rules, max_hands=most_hands)
        live = live_values(limited, replace(position, moves=(move, other)), unseen)
        return live[move] - live[other]

    # Splits take the longest to value. A move that is behind one split is behind resplitting too.
    if Move.SPLIT not in (move, other):
        return lead(position.hands)
    if other is Move.SPLIT and (behind := lead(position.hands + 1)) <= -TIE:
        return behind
    return lead(rules.max_hands)


def _unseen_before(round_: Round, number: int, shoe: Shoe) -> tuple[int, ...]:
    """Replay the round up to that decision."""
    replayed = deal(
        round_.rules,
        [box.bet for box in round_.boxes],
        shoe,
        round_.start,
        together=round_.together,
        soft_21_plays_on=round_.soft_21_plays_on,
    )
    for decision in round_.decisions[:number]:
        replayed = play(replayed, shoe, decision.box, decision.move)
    return unseen_counts(replayed, shoe)


def _position(round_: Round, decision: Decision) -> Position:
    if decision.move in INSURANCE_MOVES:
        moves = list(INSURANCE_MOVES)
    else:
        moves = hand_moves(round_.rules, decision.cards, decision.hands)
    if not decision.could_pay:
        moves = [move for move in moves if move not in PAID_MOVES or move == decision.move]
    return Position(decision.cards, round_.dealer[0], tuple(moves), decision.hands)
