"""What each legal move of one hand is worth."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np

from bot.coach.hands import Worth, play_chance, solve
from bot.coach.shoes import ACE, ONE_DECK, VALUES, Ints, blackjack_chance, full_shoe, is_soft, points_of
from bot.coach.splits import split_value
from bot.engine.round import Move
from bot.engine.rules import Rules

_MOST_UNSEEN = 10_000  # Far beyond any shoe, and well within what the tables of ways can hold.


def expected_values(
    rules: Rules,
    hand: Sequence[int],
    upcard: int,
    unseen: Sequence[int] | None = None,
    *,
    hands: int = 1,
) -> dict[Move, float]:
    """The average net gain of each legal move, per unit of the first bet, with the best play afterwards.

    Card values run from 1 (an ace) to 10, and two 10s count as a pair. `unseen` is ten counts, hole card
    included; the default is a full shoe less the hand and the upcard. Where the dealer peeks, the values
    are those after a peek that found no blackjack. `hands` above 1 means that the hand came from a split,
    with the split card first, in a box that now has that many hands.

    Raises ValueError for a position that cannot arise.
    """
    cards = _checked_hand(rules, hand, upcard, hands)
    upcard = int(upcard)
    shoe = checked_shoe(_less_cards(rules.decks, [*cards, upcard]) if unseen is None else unseen)
    if hands == 1 and sorted(cards) == [ACE, 10]:
        wins, stakes = rules.blackjack_odds
        return {Move.STAND: wins / stakes * (1 if rules.peek else 1 - blackjack_chance(upcard, shoe))}
    if play_chance(rules, upcard, shoe) == 0:
        raise ValueError("Every unseen card gives the dealer blackjack, so the peek has ended the round.")
    return move_values(
        rules, cards, upcard, shoe, hands, solve(rules, upcard, sum(cards), ACE in cards, shoe)
    )


def move_values(
    rules: Rules, cards: Sequence[int], upcard: int, shoe: Ints, hands: int, worth: Worth, row: int = 0
) -> dict[Move, float]:
    """The legal moves of a hand, not a blackjack, that is at `row` of `worth`."""
    hard, has_ace = sum(cards), ACE in cards
    points = points_of(hard, has_ace)
    played = play_chance(rules, upcard, shoe)
    values = {Move.STAND: float(worth.stand[row]) / played}
    if points == 21 or (hands > 1 and cards[0] == ACE):
        return values
    values[Move.HIT] = float(worth.hit[row]) / played
    if len(cards) > 2:
        return values
    if rules.may_double(points, soft=is_soft(hard, has_ace), after_split=hands > 1):
        values[Move.DOUBLE] = float(worth.double[row]) / played
    if cards[0] == cards[1] and hands < rules.max_hands:
        values[Move.SPLIT] = split_value(rules, upcard, cards[0], shoe, rules.max_hands - hands + 1) / played
    if rules.surrender and hands == 1:
        values[Move.SURRENDER] = -0.5
    return values


def checked_shoe(unseen: Sequence[int]) -> Ints:
    if len(unseen) != 10 or not all(_is_whole(count) and count >= 0 for count in unseen):
        raise ValueError(f"unseen must be ten counts of 0 or more, aces first, not {list(unseen)}.")
    if not 0 < sum(map(int, unseen)) <= _MOST_UNSEEN:
        raise ValueError(f"unseen must hold from 1 card (the hole card) to {_MOST_UNSEEN:,} cards.")
    return np.array(unseen, dtype=np.int64)


def _checked_hand(rules: Rules, hand: Sequence[int], upcard: int, hands: int) -> list[int]:
    for value in (*hand, upcard):
        if not _is_whole(value) or value not in VALUES:
            raise ValueError(f"A card's value is a whole number from 1 (an ace) to 10, not {value!r}.")
    if not _is_whole(hands) or not 1 <= hands <= rules.max_hands:
        raise ValueError(f"hands must be from 1 to max_hands ({rules.max_hands}), not {hands!r}.")
    cards = [int(value) for value in hand]
    if len(cards) < 2:
        raise ValueError("A hand has at least two cards.")
    if sum(cards) > 21:
        raise ValueError(f"The hand is bust at {sum(cards)}, so it has no moves.")
    if hands > 1 and cards[0] == ACE and len(cards) > 2:
        raise ValueError("A split ace gets only one card. Put the card that was split first.")
    return cards


def _less_cards(decks: int, cards: list[int]) -> list[int]:
    for value in set(cards):
        if cards.count(value) > (held := decks * ONE_DECK[value - 1]):
            raise ValueError(f"The shoe has only {held} cards of value {value}, not {cards.count(value)}.")
    return full_shoe(decks, less=cards)


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)
