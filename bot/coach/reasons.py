"""One plain sentence for why a move is best, built from the odds of the position."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.coach.counts import ACE, Floats, Ints, after_one_card, is_soft, points_of
from bot.coach.dealer_odds import BLACKJACK, BUST, dealer_outcomes
from bot.coach.hands import near_charlie, showdown, totals
from bot.engine.round import Move
from bot.engine.rules import Rules
from bot.lazy import np
from bot.text.messages import Message, Value, layout, msg, msg_in


class Odds(NamedTuple):
    """Chances as the player should judge them: after the peek, where there is one."""

    dealer_busts: float
    stand_wins: float
    stand_loses: float
    next_card_busts: float
    one_card_wins: float
    one_card_loses: float


def odds_of(rules: Rules, hand: Sequence[int], upcard: int, shoe: Ints) -> Odds:
    cards, chances, shoes = after_one_card(shoe)
    # [the player's next card, the dealer's outcome]; summed over the cards, it is the outcome on a stand.
    joint: Floats = chances[:, None] * dealer_outcomes(upcard, rules.hit_soft_17, shoes)
    if rules.peek:
        joint[:, BLACKJACK] = 0
    joint /= joint.sum()
    now = showdown(np.array([points_of(sum(hand), ACE in hand)]))
    points = totals(sum(hand) + cards, (ACE in hand) | (cards == ACE))
    later = showdown(points)
    if len(hand) + 1 == rules.charlie:
        later[points <= 21, :BLACKJACK] = 1
    return Odds(
        dealer_busts=float(joint[:, BUST].sum()),
        stand_wins=float((joint * (now > 0)).sum()),
        stand_loses=float((joint * (now < 0)).sum()),
        next_card_busts=float(joint[points > 21].sum()),
        one_card_wins=float(joint[later > 0].sum()),
        one_card_loses=float(joint[later < 0].sum()),
    )


def move_reason(
    rules: Rules, hand: Sequence[int], upcard: int, shoe: Sequence[int], values: Mapping[Move, float]
) -> Message:
    """`values` has the best move first."""
    best, *others = values
    if not others:
        return msg("It is the only move you have.")
    if best is Move.SPLIT:
        return _split_reason(_a_card(hand[0]), values[best], values[others[0]])
    points = points_of(sum(hand), ACE in hand)
    is_soft_hand = is_soft(sum(hand), ACE in hand)
    total = msg("soft {points}", points=points) if is_soft_hand else layout("{points}", points=points)
    if best is Move.SURRENDER:
        return msg(
            "Even played well, {total} against {upcard} loses {loss:.1%} of your bet on average, "
            "which is more than the half that surrender costs.",
            total=total,
            upcard=_a_card(upcard),
            loss=-values[others[0]],
        )
    if others == [Move.SPLIT]:  # a split ace that may not hit
        return msg(
            "Splitting again puts a second bet at risk, "
            "and does worse than standing by {gap:.1%} of your bet on average.",
            gap=values[best] - values[Move.SPLIT],
        )
    odds = odds_of(rules, hand, upcard, np.array(shoe))
    if best is Move.DOUBLE:
        return msg(
            "With just one more card, {total} against {upcard} wins {wins:.0%} of the time "
            "and loses {loses:.0%}, so it is worth twice the bet.",
            total=total,
            upcard=_a_card(upcard),
            wins=odds.one_card_wins,
            loses=odds.one_card_loses,
        )
    if best is Move.HIT and len(hand) in near_charlie(rules):
        return _charlie_reason(rules.charlie, len(hand), total, _a_card(upcard), odds)
    if best is Move.HIT:
        return _hit_reason(total, _a_card(upcard), odds)
    if points < 17 and odds.next_card_busts:
        return msg(
            "A hit busts you {busts:.0%} of the time, so it is better to wait for the dealer, "
            "who busts {dealer_busts:.0%} of the time with {upcard} showing.",
            busts=odds.next_card_busts,
            dealer_busts=odds.dealer_busts,
            upcard=_a_card(upcard),
        )
    return _stand_reason(total, _a_card(upcard), odds)


def _split_reason(card: Message, split: float, next_best: float) -> Message:
    figures: dict[str, Value] = {"card": card, "split": abs(split), "next_best": abs(next_best)}
    if next_best >= 0:
        return msg(
            "Starting two hands with {card} each wins {split:.1%} of your bet on average, "
            "while your next best move wins {next_best:.1%} of your bet.",
            **figures,
        )
    if split >= 0:
        return msg(
            "Starting two hands with {card} each wins {split:.1%} of your bet on average, "
            "while your next best move loses {next_best:.1%} of your bet.",
            **figures,
        )
    return msg(
        "Starting two hands with {card} each loses {split:.1%} of your bet on average, "
        "while your next best move loses {next_best:.1%} of your bet.",
        **figures,
    )


def _hit_reason(total: Message, upcard: Message, odds: Odds) -> Message:
    figures: dict[str, Value] = {"total": total, "upcard": upcard, "loses": odds.stand_loses}
    if odds.next_card_busts:
        return msg(
            "Standing on {total} against {upcard} loses {loses:.0%} of the time, "
            "so a hit does better even though {busts:.0%} of cards bust you.",
            busts=odds.next_card_busts,
            **figures,
        )
    return msg(
        "Standing on {total} against {upcard} loses {loses:.0%} of the time, "
        "and one more card cannot bust you.",
        **figures,
    )


def _charlie_reason(charlie: int, cards: int, total: Message, upcard: Message, odds: Odds) -> Message:
    figures: dict[str, Value] = {"charlie": charlie, "total": total, "upcard": upcard}
    if cards + 1 == charlie:
        return msg(
            "Any card that does not bust you makes a {charlie}-card Charlie, so a hit wins {wins:.0%} of "
            "the time, while standing on {total} against {upcard} wins {stand_wins:.0%} "
            "and loses {loses:.0%}.",
            wins=odds.one_card_wins,
            stand_wins=odds.stand_wins,
            loses=odds.stand_loses,
            **figures,
        )
    return msg(
        "Standing on {total} against {upcard} loses {loses:.0%} of the time, while a hit busts you "
        "{busts:.0%} of the time and otherwise brings you within one card of a {charlie}-card Charlie.",
        loses=odds.stand_loses,
        busts=odds.next_card_busts,
        **figures,
    )


def _stand_reason(total: Message, upcard: Message, odds: Odds) -> Message:
    figures: dict[str, Value] = {"total": total, "upcard": upcard, "holds": 1 - odds.stand_loses}
    if odds.next_card_busts:
        return msg(
            "Standing on {total} against {upcard} wins or ties {holds:.0%} of the time, "
            "and {busts:.0%} of cards would bust you.",
            busts=odds.next_card_busts,
            **figures,
        )
    return msg(
        "Standing on {total} against {upcard} wins or ties {holds:.0%} of the time, "
        "and on average another card would not help.",
        **figures,
    )


def insurance_reason(shoe: Sequence[int]) -> Message:
    return msg(
        "Insurance pays off only when the hole card is a ten or a picture more than a third of the time, "
        "and from a full shoe it is {tens:.1%} of the time.",
        tens=shoe[-1] / sum(shoe),
    )


def live_insurance_reason(unseen: Sequence[int], best: Move) -> Message:
    counts = {"tens": unseen[-1], "unseen": sum(unseen)}
    if best is Move.INSURE:
        return msg(
            "Insurance usually loses, but the cards seen since the shuffle change the answer to **Insure**. "
            "{tens} of the {unseen} unseen cards are tens or pictures: over a third.",
            **counts,
        )
    return msg(
        "Insurance pays off only when over a third of the unseen cards are tens or pictures. "
        "Now the count is {tens} of {unseen}.",
        **counts,
    )


def _a_card(value: int) -> Message:
    if value == ACE:
        return msg_in("a card", "an ace")
    return msg_in("a card", "an 8") if value == 8 else msg_in("a card", "a {value}", value=value)
