"""How well a round was played, whatever the cards then did."""

from collections.abc import Sequence

from msgspec import Struct

from bot.coach.advice import Position, basic_values
from bot.coach.answers import basic_move, is_right
from bot.coach.drill import spot_of
from bot.coach.edge import house_edge
from bot.coach.side_odds import side_bet_cost
from bot.engine.round import INSURANCE_MOVES, PAID_MOVES, Decision, Move, Round, hand_moves


class Grade(Struct, frozen=True):
    best: Move  # the coach's answer for a full shoe, among the moves that the player could afford
    cost: int  # hundredths of a chip given up on average; at least 1 unless the move was right
    mistake: bool
    counts: bool  # toward the skill ranking
    spot: str


def grade(round_: Round) -> list[Grade]:
    """One grade for each of the round's decisions, in order."""
    return [_grade(round_, decision) for decision in round_.decisions]


def worth(round_: Round, grades: Sequence[Grade]) -> list[float]:
    """For each box, what its play wins on average in hundredths of a chip: luck is the rest of its net.

    A side bet's edge comes off it, since the player chose to pay that.
    """
    edge = house_edge(round_.rules)
    worths = [-edge * box.bet - side_bet_cost(box, round_.rules.decks) for box in round_.boxes]
    for decision, graded in zip(round_.decisions, grades, strict=True):
        worths[decision.box] -= graded.cost
    return worths


def _grade(round_: Round, decision: Decision) -> Grade:
    position = _position(round_, decision)
    values = basic_values(round_.rules, position)
    best = basic_move(round_.rules, position)
    gap = values[best] - values[decision.move]
    right = decision.move == decision.hint or is_right(round_.rules, position, decision.move)
    return Grade(
        best=best,
        cost=0 if right else max(round(gap * round_.boxes[decision.box].bet), 1),
        mistake=not right and not decision.timed_out,
        counts=decision.hint is None and not decision.timed_out and len(values) > 1,
        spot=spot_of(position, round_.rules),
    )


def _position(round_: Round, decision: Decision) -> Position:
    if decision.move in INSURANCE_MOVES:
        moves = list(INSURANCE_MOVES)
    else:
        moves = hand_moves(round_.rules, decision.cards, decision.hands)
    if not decision.could_pay:
        moves = [move for move in moves if move not in PAID_MOVES or move == decision.move]
    return Position(decision.cards, round_.dealer[0], tuple(moves), decision.hands)
