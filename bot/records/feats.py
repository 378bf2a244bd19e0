"""What a member has done that counts toward a badge. The grader finds those of a round, in its worker."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from bot.coach.grading import Grade
from bot.engine.cards import VALUE, total
from bot.engine.payouts import Outcome, settle
from bot.engine.round import Decision, Move, Round

ACE = 1


class Feat(Enum):
    # A decision that was made without a hint, and was right.
    RIGHT_DECISION = auto()
    HIT_SIXTEEN = auto()
    HIT_SOFT_EIGHTEEN = auto()
    SOFT_DOUBLE = auto()
    SPLIT_ACES_OR_EIGHTS = auto()
    DECLINED_INSURANCE = auto()
    # A round that was won without a mistake.
    BLACKJACK = auto()
    DOUBLE_WON = auto()
    SPLIT_WON = auto()
    DOUBLE_AFTER_SPLIT_WON = auto()
    FOUR_WAY_SPLIT_WON = auto()
    FIVE_CARDS = auto()
    STIFF_HAND_WON = auto()
    TABLE_WON = auto()
    # Away from the table.
    RIGHT_ANSWER = auto()
    SHOE_CHECKED = auto()
    SALT_ADDED = auto()
    WEEK_WON = auto()
    MOST_SKILFUL = auto()
    TOURNAMENT_WON = auto()
    # These end a run.
    MISTAKE = auto()
    WRONG_ANSWER = auto()


def feats_of(round_: Round, box: int, grades: Sequence[Grade]) -> tuple[Feat, ...]:
    """In the order in which they happened. `grades` are those of all the round's decisions."""
    feats: list[Feat] = []
    faultless = True
    for decision, graded in zip(round_.decisions, grades, strict=True):
        if decision.box != box:
            continue
        faultless = faultless and not graded.mistake and not decision.timed_out
        if graded.mistake:
            feats.append(Feat.MISTAKE)
        elif graded.counts:
            feats += [Feat.RIGHT_DECISION, *_of_right_decision(decision, VALUE[round_.dealer[0]])]
    if faultless:
        feats += _of_result(round_, box)
    return tuple(feats)


def _of_right_decision(decision: Decision, upcard: int) -> Iterator[Feat]:
    points, soft = total(decision.cards)
    match decision.move:
        case Move.HIT if points == 16 and not soft and (upcard >= 7 or upcard == ACE):
            yield Feat.HIT_SIXTEEN
        case Move.HIT if points == 18 and soft:
            yield Feat.HIT_SOFT_EIGHTEEN
        case Move.DOUBLE if soft:
            yield Feat.SOFT_DOUBLE
        case Move.SPLIT if VALUE[decision.cards[0]] in (ACE, 8):
            yield Feat.SPLIT_ACES_OR_EIGHTS
        case Move.DECLINE:
            yield Feat.DECLINED_INSURANCE


def _of_result(round_: Round, index: int) -> Iterator[Feat]:
    box = round_.boxes[index]
    result, split = settle(round_, box), len(box.hands) > 1
    if sum(result.nets) <= 0:
        return
    won = [hand for hand, net in zip(box.hands, result.nets, strict=True) if net > 0]
    if Outcome.BLACKJACK in result.outcomes:
        yield Feat.BLACKJACK
    if split and len(won) == len(box.hands):
        yield Feat.SPLIT_WON
    if len(box.hands) >= 4:
        yield Feat.FOUR_WAY_SPLIT_WON
    for hand in won:
        points, soft = total(hand.cards)
        if hand.bet > box.bet:
            yield Feat.DOUBLE_WON
            if split:
                yield Feat.DOUBLE_AFTER_SPLIT_WON
        elif 12 <= points <= 16 and not soft and not (split and VALUE[hand.cards[0]] == ACE):
            yield Feat.STIFF_HAND_WON
        if len(hand.cards) >= 5:
            yield Feat.FIVE_CARDS
    if len(round_.boxes) >= 3 and all(sum(settle(round_, other).nets) > 0 for other in round_.boxes):
        yield Feat.TABLE_WON
