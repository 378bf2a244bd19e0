"""What each legal move of one hand is worth."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral

from bot.coach.counts import ACE, ONE_DECK, VALUES, Ints, as_cards, blackjack_chance, full_shoe
from bot.coach.dealer_odds import DealerOdds
from bot.coach.hands import Drawing, play_chance, solve
from bot.coach.splits import draws_after_split, split_value
from bot.engine.cards import is_natural
from bot.engine.round import Move, hand_moves
from bot.engine.rules import Rules
from bot.lazy import np

_MOST_UNSEEN = 10_000  # Far beyond any shoe, and well within what the tables of ways can hold.
# Between moves of equal value, the one that risks fewer chips and takes fewer cards comes first.
_TIE_ORDER = (Move.DECLINE, Move.INSURE, Move.STAND, Move.HIT, Move.SURRENDER, Move.DOUBLE, Move.SPLIT)
_DIGITS = 12  # Values that agree this far differ only by rounding.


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
    cards = checked_hand(rules, hand, upcard, hands)
    upcard = int(upcard)
    shoe = checked_shoe(_less_cards(rules.decks, [*cards, upcard]) if unseen is None else unseen)
    if is_blackjack(cards, hands):
        return blackjack_values(rules, upcard, shoe)
    played = play_chance(rules, upcard, shoe)
    if played == 0:
        raise ValueError("Every unseen card gives the dealer blackjack, so the peek has ended the round.")
    dealer = DealerOdds(upcard, rules.hit_soft_17)

    def splitting(most_hands: int) -> float:
        return split_value(rules, dealer, cards[0], shoe, most_hands) / played

    def drawing() -> Drawing:
        return solve(rules, dealer, sum(cards), ACE in cards, len(cards), shoe).drawing(played)

    return legal_values(rules, cards, hands, drawing, splitting)


def legal_values(
    rules: Rules,
    cards: Sequence[int],
    hands: int,
    drawing: Callable[[], Drawing],
    splitting: Callable[[int], float],
) -> dict[Move, float]:
    """The moves that the engine allows. `splitting` is given the most hands that the pair can become."""
    legal = hand_moves(rules, as_cards(cards), hands)
    # The split goes first, since the shoes that it leaves include all those that the unsplit pair can.
    split = {Move.SPLIT: splitting(rules.max_hands - hands + 1)} if Move.SPLIT in legal else {}
    stand, hit, double = drawing()
    values = {Move.STAND: stand, Move.HIT: hit, Move.DOUBLE: double, **split, Move.SURRENDER: -0.5}
    return {move: value for move, value in values.items() if move in legal}


def is_blackjack(cards: Sequence[int], hands: int) -> bool:
    return hands == 1 and is_natural(as_cards(cards))


def blackjack_values(rules: Rules, upcard: int, shoe: Ints) -> dict[Move, float]:
    wins, stakes = rules.blackjack_odds
    return {Move.STAND: wins / stakes * (1 if rules.peek else 1 - blackjack_chance(upcard, shoe))}


def ranked(values: Mapping[Move, float]) -> dict[Move, float]:
    order = sorted(values, key=lambda move: (-round(values[move], _DIGITS), _TIE_ORDER.index(move)))
    return {move: values[move] for move in order}


def checked_shoe(unseen: Sequence[int]) -> Ints:
    if len(unseen) != 10 or not all(_is_whole(count) and count >= 0 for count in unseen):
        raise ValueError(f"unseen must be ten counts of 0 or more, aces first, not {list(unseen)}.")
    if not 0 < sum(map(int, unseen)) <= _MOST_UNSEEN:
        raise ValueError(f"unseen must hold from 1 card (the hole card) to {_MOST_UNSEEN:,} cards.")
    return np.array(unseen, dtype=np.int64)


def checked_hand(rules: Rules, hand: Sequence[int], upcard: int, hands: int) -> list[int]:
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
    if 0 < rules.charlie < len(cards):
        raise ValueError(
            f"A hand ends as a Charlie at {rules.charlie} cards, so it cannot have {len(cards)}."
        )
    if len(cards) > 2 and hands > 1 and cards[0] == ACE and not draws_after_split(rules, ACE):
        raise ValueError("A split ace gets only one card. Put the card that was split first.")
    return cards


def _less_cards(decks: int, cards: list[int]) -> list[int]:
    for value in set(cards):
        if cards.count(value) > (held := decks * ONE_DECK[value - 1]):
            raise ValueError(f"The shoe has only {held} cards of value {value}, not {cards.count(value)}.")
    return full_shoe(decks, less=cards)


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)
