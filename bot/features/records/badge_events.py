"""What counts toward a badge, and which of it a player did in a round."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.coach.grading import Grade
from bot.engine.cards import VALUE, total
from bot.engine.payouts import Outcome, Result, settle
from bot.engine.round import INSURANCE_MOVES, Decision, Move, Round

FEWEST_FOR_A_SWEEP = 3


class BadgeEvent(Enum):
    DECISION = auto()
    SOFT_DECISION = auto()
    PAIR_DECISION = auto()
    INSURANCE_DECISION = auto()
    DOUBLE_WON = auto()
    SIXTEEN_HIT = auto()
    STIFF_STOOD = auto()
    ACES_SPLIT = auto()
    EIGHTS_SPLIT = auto()
    SPLIT_DOUBLED = auto()
    FOUR_HANDS = auto()
    FIVE_CARDS = auto()
    BLACKJACK = auto()
    SWEEP = auto()
    DRILL = auto()
    ROUND_REVIEWED = auto()
    SHOE_CHECKED = auto()
    WORDS_ADDED = auto()
    WEEKS_PODIUM = auto()
    WEEK_WON = auto()
    WEEKS_SKILL = auto()
    SEASON_WON = auto()
    TOURNAMENT_WON = auto()
    PERFECT_CHALLENGE = auto()
    CHALLENGE_STREAK = auto()
    WEEKS_SHARPEST = auto()


class BadgeAttempt(NamedTuple):
    event: BadgeEvent
    succeeded: bool = True  # A failure resets the progress.


def attempts_in(round_: Round, grades: Sequence[Grade], box: int) -> tuple[BadgeAttempt, ...]:
    """The box's attempts at badges in this round, in order."""
    made = [pair for pair in zip(round_.decisions, grades, strict=True) if pair[0].box == box]
    # As on the skill board, a hinted decision and a timeout count neither way.
    attempts = [
        BadgeAttempt(event, not graded.mistake)
        for decision, graded in made
        if graded.counts
        for event in _kinds(decision, graded)
    ]
    result = settle(round_, round_.boxes[box])
    if result.main_net > 0:  # A side bet neither earns a badge nor spoils one.
        attempts += map(BadgeAttempt, _wins(round_, box, result))
        if not any(graded.mistake or decision.timed_out for decision, graded in made):
            attempts += map(
                BadgeAttempt, _well_played(round_, box, result, [decision for decision, _ in made])
            )
    return tuple(attempts)


def _kinds(decision: Decision, graded: Grade) -> Iterator[BadgeEvent]:
    yield BadgeEvent.DECISION
    if decision.move in INSURANCE_MOVES:
        yield BadgeEvent.INSURANCE_DECISION
    elif graded.spot.startswith("pair"):
        yield BadgeEvent.PAIR_DECISION
    elif total(decision.cards).soft:
        yield BadgeEvent.SOFT_DECISION


def _wins(round_: Round, box: int, result: Result) -> Iterator[BadgeEvent]:
    if Outcome.BLACKJACK in result.outcomes:
        yield BadgeEvent.BLACKJACK
    if len(round_.boxes[box].hands) == 4:
        yield BadgeEvent.FOUR_HANDS
    boxes = round_.boxes
    if len(boxes) >= FEWEST_FOR_A_SWEEP and all(settle(round_, each).main_net > 0 for each in boxes):
        yield BadgeEvent.SWEEP


def _well_played(round_: Round, box: int, result: Result, made: list[Decision]) -> Iterator[BadgeEvent]:
    """The events of a round that was won with no mistake."""
    bet, hands = round_.boxes[box].bet, round_.boxes[box].hands
    won = [hand for hand, net in zip(hands, result.nets, strict=True) if net > 0]
    hard = {(total(each.cards).points, each.move) for each in made if not total(each.cards).soft}
    if any(hand.bet > bet for hand in won):
        yield BadgeEvent.DOUBLE_WON
        if len(hands) > 1:
            yield BadgeEvent.SPLIT_DOUBLED
    if any(len(hand.cards) >= 5 for hand in won):
        yield BadgeEvent.FIVE_CARDS
    if (16, Move.HIT) in hard:
        yield BadgeEvent.SIXTEEN_HIT
    if any((points, Move.STAND) in hard for points in range(12, 17)) and total(round_.dealer).points > 21:
        yield BadgeEvent.STIFF_STOOD
    pair_of = VALUE[hands[0].cards[0]] if len(hands) > 1 else None
    if pair_of == 1:
        yield BadgeEvent.ACES_SPLIT
    elif pair_of == 8:
        yield BadgeEvent.EIGHTS_SPLIT
