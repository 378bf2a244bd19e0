"""The coach's one answer to a position, for hints, drills and grades, and the moves that are right.

Three things can disagree: the chart, which goes by totals; the player's exact cards; and the live shoe. The
answer is the chart's unless the best move is clearly ahead of it, and the chart's move is never wrong.
"""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from bot.coach.advice import Position, basic_values, card_values, live_values
from bot.coach.chart import chart_move
from bot.coach.counts import full_shoe
from bot.coach.reasons import insurance_reason, live_insurance_reason, move_reason
from bot.engine.round import MOVE_NAMES, Move
from bot.engine.rules import Rules
from bot.text.messages import Message, joined, msg

CLOSE = 0.005  # Two moves that are less than this share of the bet apart make a close call.
TIE = 1e-9  # A smaller gap between two moves is rounding.


class Answer(Struct, frozen=True):
    move: Move  # what to do
    why: Message
    values: dict[Move, float]  # `move` first, and then the rest from the best down
    best: Move  # the move with the highest value, which differs from `move` only on a close call
    right: frozenset[Move]  # the moves that are no mistake for a player who has had no hint


def answer(rules: Rules, position: Position, unseen: Sequence[int] | None = None) -> Answer:
    """For a full shoe or, given the ten counts of unseen cards (hole card included), for the live one."""
    basic = basic_values(rules, position)
    values = basic if unseen is None else live_values(rules, position, unseen)
    hand, upcard = card_values(position)
    shoe = full_shoe(rules.decks, less=[*hand, upcard]) if unseen is None else unseen
    best = next(iter(values))
    right = frozenset(move for move in basic if is_right(rules, position, move))
    if position.asks_insurance:
        why = insurance_reason(shoe) if unseen is None else live_insurance_reason(shoe, best)
        return Answer(best, why, values, best, right)

    by_chart = chart_move(rules, position) or best
    if advised(values, by_chart) is not best:
        return Answer(
            by_chart, _close_call(by_chart, best), {by_chart: values[by_chart]} | values, best, right
        )
    note = _about_the_chart(by_chart, next(iter(basic)), values)
    return Answer(
        best, joined(" ", move_reason(rules, hand, upcard, shoe, values), note), values, best, right
    )


def is_right(rules: Rules, position: Position, move: Move) -> bool:
    """Whether, for the exact cards from a full shoe, the move is worth at least as much as the chart's."""
    values = basic_values(rules, position)
    by_chart = chart_move(rules, position) or next(iter(values))
    return values[by_chart] - values[move] < TIE


def advised(values: Mapping[Move, float], by_chart: Move | None) -> Move:
    """The chart's move, unless the best of these values is clearly ahead of it."""
    best = next(iter(values))
    return by_chart if by_chart and values[best] - values[by_chart] < CLOSE else best


def _about_the_chart(by_chart: Move, by_cards: Move, values: Mapping[Move, float]) -> Message | None:
    best, *others = values
    if best is by_chart:
        is_close = others and values[best] - values[others[0]] < CLOSE
        return _close_call(best, others[0]) if is_close else None
    if best is by_cards:
        return msg(
            "The chart goes by totals, and its move never counts as a mistake, "
            "but your exact cards change the answer to **{move}**.",
            move=MOVE_NAMES[best],
        )
    return msg(
        "The chart is for a full shoe, and the cards seen since the shuffle change the answer to **{move}**.",
        move=MOVE_NAMES[best],
    )


def _close_call(by_chart: Move, other: Move) -> Message:
    return msg(
        "This is a close call: {other} and {move} are less than {margin:.1%} of your bet apart. "
        "The chart's move is the one to remember: **{move}**.",
        other=MOVE_NAMES[other],
        move=MOVE_NAMES[by_chart],
        margin=CLOSE,
    )
