"""One plain sentence for why a move is best, built from the odds of the position."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bot.coach.dealer import BLACKJACK, BUST, dealer_outcomes
from bot.coach.hands import showdown, totals
from bot.coach.shoes import ACE, Floats, Ints, after_one_card, is_soft, points_of
from bot.engine.round import Move
from bot.engine.rules import Rules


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
) -> str:
    """`values` has the best move first."""
    best, *others = values
    if not others:
        return "It is the only move you have."
    points = points_of(sum(hand), ACE in hand)
    total = f"soft {points}" if is_soft(sum(hand), ACE in hand) else str(points)
    against = f"against {_a_card(upcard)}"
    if best is Move.SURRENDER:
        return (
            f"Even played well, {total} {against} {_result(values[others[0]])} on average, "
            "which is more than the half that surrender costs."
        )
    if best is Move.SPLIT:
        return (
            f"Starting two hands with {_a_card(hand[0])} each {_result(values[best])} on average, "
            f"while your next best move {_result(values[others[0]])}."
        )

    odds = odds_of(rules, hand, upcard, np.array(shoe))
    if best is Move.DOUBLE:
        return (
            f"With just one more card, {total} {against} wins {odds.one_card_wins:.0%} of the time "
            f"and loses {odds.one_card_loses:.0%}, so it is worth twice the bet."
        )
    if best is Move.HIT:
        standing = f"Standing on {total} {against} loses {odds.stand_loses:.0%} of the time"
        if not odds.next_card_busts:
            return f"{standing}, and one more card cannot bust you."
        return f"{standing}, so a hit does better even though {odds.next_card_busts:.0%} of cards bust you."
    if points < 17 and odds.next_card_busts:
        return (
            f"A hit busts you {odds.next_card_busts:.0%} of the time, so it is better to wait for the "
            f"dealer, who busts {odds.dealer_busts:.0%} of the time with {_a_card(upcard)} showing."
        )
    standing = f"Standing on {total} {against} wins or ties {1 - odds.stand_loses:.0%} of the time"
    if odds.next_card_busts:
        return f"{standing}, and {odds.next_card_busts:.0%} of cards would bust you."
    return f"{standing}, and on average another card would not help."


def insurance_reason(shoe: Sequence[int]) -> str:
    return (
        "Insurance pays off only when the hole card is a ten or a picture more than a third of the time, "
        f"and from a full shoe it is {shoe[-1] / sum(shoe):.1%} of the time."
    )


def _a_card(value: int) -> str:
    return {ACE: "an ace", 8: "an 8"}.get(value, f"a {value}")


def _result(value: float) -> str:
    return f"{'wins' if value >= 0 else 'loses'} {abs(value):.1%} of your bet"
