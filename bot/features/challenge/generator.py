"""Finds a day's five puzzles, and explains their answers. It uses the coach, so it runs only in a worker."""

from collections.abc import Iterator
from random import Random
from typing import Any

from msgspec.structs import replace

from bot.coach.advice import Position, basic_values, card_values, live_values
from bot.coach.answers import is_right
from bot.coach.chart import chart_move
from bot.coach.counts import ACE, TEN, VALUES, full_shoe
from bot.coach.reasons import move_reason
from bot.engine.cards import DECK, VALUE, Card, is_natural, total
from bot.engine.round import Move, dealer_draws, hand_moves
from bot.engine.rules import Rules
from bot.features.challenge.puzzle import Line, Puzzle
from bot.text.messages import Message

# The opening answer beats every other move by at least this share of the bet.
CLEAR = 0.02
CLEAR_IN_A_SHORT_SHOE = 0.05  # A player can only estimate these odds.
CHART_FAILS = 0.6  # how often the usual chart is wrong for hand 4, and for hand 5
POINTS_A_BET = 100  # A move costs a point for each hundredth of the bet that it gives away.
SHORT_SHOE_CARDS = 14
FEWEST_PIPS = 55  # in a short shoe, so that the player and the dealer cannot use it up
KEPT_CARDS = 30  # more than a split hand can draw

Spot = tuple[tuple[tuple[int, int], ...], int]  # the pairs of values that make a hand, and the upcard


def _hard(points: int, *upcards: int) -> list[Spot]:
    hands = tuple((low, points - low) for low in range(2, TEN) if low < points - low <= TEN)
    return [(hands, upcard) for upcard in upcards]


def _two(first: int, second: int, *upcards: int) -> list[Spot]:
    return [(((first, second),), upcard) for upcard in upcards]


# Spots near the lines on a strategy chart, which is where people go wrong.
_DOUBLES = [*_hard(9, 2, 3, 4, 7), *_hard(10, 8, 9, TEN, ACE), *_hard(11, 9, TEN, ACE)]
_LOW_STIFFS = [*_hard(12, 2, 3, 4, 5, 6), *_hard(13, 2, 3, 4), *_hard(14, 2, 3)]
_HIGH_STIFFS = [spot for points in (14, 15, 16) for spot in _hard(points, 7, 8, 9, TEN, ACE)]
_SOFT = [*_two(ACE, 6, 2, 3, 4, 5, 6, 7), *_two(ACE, 7, *VALUES), *_two(ACE, 8, 4, 5, 6)]
_LOW_PAIRS = [*_two(4, 4, 4, 5, 6), *_two(6, 6, 2, 3, 7), *_two(7, 7, 2, 7, 8)]
_HIGH_PAIRS = [*_two(8, 8, 9, TEN, ACE), *_two(9, 9, 2, 6, 7, 8, 9, TEN, ACE)]
_TOTALS = [*_DOUBLES, *_LOW_STIFFS, *_HIGH_STIFFS]
_PAIRS = [*_LOW_PAIRS, *_HIGH_PAIRS]

# Changes of rules for hand 4, each with the spots where a player would wonder whether it matters.
_TWISTS: list[tuple[dict[str, Any], list[Spot]]] = [
    ({"surrender": True, "peek": True}, _HIGH_STIFFS),
    ({"surrender": False, "peek": False}, [*_DOUBLES, *_HIGH_PAIRS]),
    ({"peek": True}, [*_DOUBLES, *_HIGH_PAIRS]),
    ({"double": "any"}, _SOFT),
    ({"double_after_split": False}, _LOW_PAIRS),
    ({"double_after_split": True}, _LOW_PAIRS),
    ({"decks": 1}, _DOUBLES),
]


def generate(rules: Rules, seed: bytes) -> list[Puzzle]:
    random, rules = Random(seed), replace(rules, insurance="off")
    usual = [next(_clear_puzzles(rules, rules, spots, random)) for spots in (_TOTALS, _SOFT, _PAIRS)]
    random.shuffle(usual)
    return [_with_costs(each) for each in (*usual, _other_rules(rules, random), _short_shoe(rules, random))]


def explain(puzzle: Puzzle, line: Line) -> Message:
    """Why the answer to the decision after `line` is best."""
    position = _position(puzzle, line)
    hand, upcard = card_values(position)
    shoe = puzzle.unseen(line) or full_shoe(puzzle.rules.decks, less=[*hand, upcard])
    return move_reason(puzzle.rules, hand, upcard, shoe, _values(puzzle, line))


def _other_rules(usual: Rules, random: Random) -> Puzzle:
    chart_fails = random.random() < CHART_FAILS
    for changes, spots in random.sample(_TWISTS, len(_TWISTS)):
        rules = replace(usual, **changes)
        if rules == usual or (spots is _LOW_PAIRS and rules.max_hands == 1):
            continue
        for puzzle in _clear_puzzles(rules, usual, spots, random):
            if (_best(puzzle) is not puzzle.chart_move) == chart_fails:
                return puzzle
    return puzzle  # No change of these rules gives what was wanted, so any clear puzzle will do.


def _clear_puzzles(rules: Rules, usual: Rules, spots: list[Spot], random: Random) -> Iterator[Puzzle]:
    """Those of the spots that have one clear answer from a full shoe, in a random order."""
    for spot in random.sample(spots, len(spots)):
        rest = list(DECK * rules.decks)
        shown = _take(rest, spot, random)
        if Move.SPLIT in hand_moves(rules, shown[:2], 1):
            # With no resplit a hand stays short. Its answer must not depend on one either.
            rest = [card for card in rest if VALUE[card] != VALUE[shown[0]]]
        puzzle = _dealt(rules, usual, shown, rest, random)
        one_split = replace(puzzle, rules=replace(rules, max_hands=min(rules.max_hands, 2)))
        by_chart = chart_move(rules, _position(puzzle, ()))
        if _lead(puzzle) >= CLEAR and _best(puzzle) is by_chart is _best(one_split):
            yield puzzle


def _short_shoe(rules: Rules, random: Random) -> Puzzle:
    chart_fails = random.random() < CHART_FAILS
    while True:
        deck = list(DECK)
        shown = _take(deck, random.choice([*_TOTALS, *_SOFT]), random)
        # Five values make a line that fits a phone, and odds that a player can reason about.
        values = random.sample(range(ACE, TEN), 4)
        tens = random.sample([card for card in deck if VALUE[card] == TEN], random.randint(1, 8))
        rest = [*tens, *(card for card in deck if VALUE[card] in values)]
        rest = random.sample(rest, min(len(rest), SHORT_SHOE_CARDS))
        if sum(VALUE[card] for card in rest) < FEWEST_PIPS:
            continue
        counts = tuple(sum(VALUE[card] == value for card in rest) for value in VALUES)
        puzzle = replace(_dealt(rules, rules, shown, rest, random), short_shoe=counts)
        if _lead(puzzle) >= CLEAR_IN_A_SHORT_SHOE and (_best(puzzle) is not puzzle.chart_move) == chart_fails:
            return puzzle


def _take(cards: list[Card], spot: Spot, random: Random) -> tuple[Card, ...]:
    """Remove the player's two cards and the upcard from `cards`, and return them."""
    hands, upcard = spot
    taken = []
    for value in (*random.sample(random.choice(hands), 2), upcard):
        taken.append(random.choice([card for card in cards if VALUE[card] == value]))
        cards.remove(taken[-1])
    return tuple(taken)


def _dealt(rules: Rules, usual: Rules, shown: tuple[Card, ...], rest: list[Card], random: Random) -> Puzzle:
    """The dealer's cards are set aside first, and the player draws from the others."""
    first, second, upcard = shown
    random.shuffle(rest)
    while rules.peek and is_natural((upcard, rest[-1])):
        random.shuffle(rest)
    dealer: tuple[Card, ...] = (upcard,)
    while dealer_draws(total(dealer).points, soft=total(dealer).soft, hit_soft_17=rules.hit_soft_17):
        dealer = (*dealer, rest.pop())
    allowed = hand_moves(rules, (first, second), 1)
    moves = tuple(move for move in hand_moves(usual, (first, second), 1) if move in allowed)
    by_chart = chart_move(usual, Position((first, second), upcard, moves))
    assert by_chart is not None
    return Puzzle(rules, (first, upcard, second, dealer[1], *rest[:KEPT_CARDS]), dealer, by_chart)


def _with_costs(puzzle: Puzzle) -> Puzzle:
    costs = {}
    lines: list[Line] = [()]
    for line in lines:  # The list grows by each decision that a move leads to.
        position, values = _position(puzzle, line), _values(puzzle, line)
        best = max(values.values())
        # As at the table, the chart's move is never a mistake from a full shoe.
        costs[" ".join(line)] = {
            move: 0
            if not puzzle.short_shoe and is_right(puzzle.rules, position, move)
            else round((best - value) * POINTS_A_BET)
            for move, value in values.items()
        }
        lines += [(*line, move) for move in values if puzzle.round_after((*line, move)).waiting_for]
    return replace(puzzle, costs=costs)


def _position(puzzle: Puzzle, line: Line) -> Position:
    round_ = puzzle.round_after(line)
    box = round_.boxes[0]
    return Position(box.cards_in_play, round_.dealer[0], tuple(round_.legal_moves(0)), len(box.hands))


def _values(puzzle: Puzzle, line: Line) -> dict[Move, float]:
    position = _position(puzzle, line)
    if puzzle.short_shoe:
        return live_values(puzzle.rules, position, puzzle.unseen(line))
    return basic_values(puzzle.rules, position)


def _best(puzzle: Puzzle) -> Move:
    return next(iter(_values(puzzle, ())))


def _lead(puzzle: Puzzle) -> float:
    best, second, *_ = _values(puzzle, ()).values()
    return best - second
