"""The chart, its alt text, hints, drills and grades never contradict one another."""

import random
import re
from itertools import combinations_with_replacement

import pytest

from bot.coach.advice import Position
from bot.coach.answers import CLOSE, answer
from bot.coach.chart import UPCARDS, card_name, strategy_chart
from bot.coach.grading import grade
from bot.engine import PRESETS, Rules
from bot.engine.cards import VALUE, total
from bot.engine.round import MOVE_NAMES, PAID_MOVES, Box, Decision, Hand, Move, Phase, Round, hand_moves
from bot.text.localizer import english
from tests.coach.test_chart import BUSIEST, describe_strategy

RANKS = "A23456789T"
TABLES = {"classic": Rules(), "busiest": BUSIEST, "european": PRESETS["european"]}


def positions(rules, size, hands=1, ranks=RANKS):
    for hand in combinations_with_replacement(ranks[::-1], size):
        cards = tuple(rank + suit for rank, suit in zip(hand, "shdcs", strict=False))
        if len(moves := hand_moves(rules, cards, hands)) > 1:
            yield from (Position(cards, upcard + "c", tuple(moves), hands) for upcard in RANKS)


def read_chart(rules, position):
    """What a player who reads the chart would do with the hand."""
    chart, (points, soft) = strategy_chart(rules), total(position.cards)
    if Move.SPLIT in position.moves:
        row = chart.pairs[VALUE[position.cards[0]]]
    else:
        rows = chart.by_cards.get(len(position.cards), chart)
        row = (rows.soft if soft else rows.hard)[points]
    return row[UPCARDS.index(VALUE[position.upcard])].move_among(position.moves)


def graded(rules, position, move, **recorded):
    decision = Decision(0, move, position.cards, position.hands, **recorded)
    box = Box(10_000, (Hand(position.cards, 10_000),))
    (only,) = grade(Round(rules, False, 0, 0, Phase.OVER, (position.upcard, "2c"), (box,), (decision,)))
    return only


def check_has_one_answer(rules, position, found):
    by_chart, why = read_chart(rules, position), english(found.why)
    lead = max(found.values.values()) - found.values[by_chart]
    assert by_chart in found.right
    assert found.move is (by_chart if lead < CLOSE else found.best) is next(iter(found.values))
    assert set(re.findall(r"\*\*(.+?)\*\*", why)) <= {english(MOVE_NAMES[found.move])}
    assert ("change the answer" in why) == (found.move is not by_chart)
    if found.move is by_chart:
        _, runner_up, *_ = found.values
        assert ("close call" in why) == (found.values[found.move] - found.values[runner_up] < CLOSE)


def check_drill_and_grade(rules, position, could_pay=True):
    found = answer(rules, position)
    check_has_one_answer(rules, position, found)
    assert found.move in found.right
    for move in position.moves:
        marked = graded(rules, position, move, could_pay=could_pay)
        assert (marked.best, marked.mistake) == (found.move, move not in found.right)
        if marked.mistake:  # What history says of it is true: that move was better, by that much.
            gap = found.values[marked.best] - found.values[move]
            assert gap > 0 and marked.cost == pytest.approx(10_000 * gap, abs=1)


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_every_two_card_hand(rules):
    for position in positions(rules, 2, ranks=RANKS + "Q"):
        check_drill_and_grade(rules, position)


def test_split_hands_and_hands_that_cannot_pay():
    for position in positions(BUSIEST, 2, hands=2):
        check_drill_and_grade(BUSIEST, position)
    for position in positions(BUSIEST, 2):
        free = tuple(move for move in position.moves if move not in PAID_MOVES)
        check_drill_and_grade(BUSIEST, Position(position.cards, position.upcard, free), could_pay=False)


def test_hands_of_many_cards():
    rng = random.Random(1)
    for size, sample in ((3, 300), (4, 100), (5, 50)):
        for position in rng.sample(list(positions(Rules(), size)), sample):
            check_drill_and_grade(Rules(), position)


def test_a_hint_from_any_shoe_has_one_answer_and_following_it_is_no_mistake():
    rng, departures = random.Random(2), 0
    for position in rng.sample([*positions(Rules(), 2), *positions(Rules(), 3)], 200):
        found = answer(Rules(), position, [rng.randint(2, 12) for _ in range(9)] + [rng.randint(8, 48)])
        check_has_one_answer(Rules(), position, found)
        departures += found.move not in found.right
        for move in (found.move, found.best):
            assert not graded(Rules(), position, move, hint=found.best).mistake
    assert departures > 10


@pytest.mark.parametrize(("cards", "upcard", "move"), [("Qs 2d", "4h", "stand"), ("Ts 2d 4c", "Th", "hit")])
def test_a_close_call_goes_to_the_chart(cards, upcard, move):
    found = answer(Rules(), Position(tuple(cards.split()), upcard, (Move.HIT, Move.STAND)))
    assert found.move == move != found.best
    assert found.right == {"hit", "stand"}
    assert english(found.why).endswith(f"**{move.capitalize()}**.")


def read_alt_text(text):
    """{(section, hand, upcard): the moves to try in order}, as a listener would take it."""
    names, listed = [card_name(upcard) for upcard in UPCARDS], {}
    for section, rows in re.findall(r"(Hard|Soft|Pairs): (.*?)\.", text):
        for row in rows.split("; "):
            label, clauses = row.split(" ", 1)
            lowest, _, highest = label.partition("-")
            hands = [label] if section == "Pairs" else range(int(lowest), int(highest or lowest) + 1)
            for clause in clauses.split(", "):
                moves, spans = clause.split(" v ")
                for first, _, last in (span.partition("-") for span in spans.split()):
                    for upcard in names[names.index(first) : names.index(last or first) + 1]:
                        listed |= {(section, hand, upcard): moves.split(" else ") for hand in hands}
    return listed


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_the_alt_text_gives_the_charts_move_for_every_hand(rules):
    listed = read_alt_text(describe_strategy(rules))
    for position in (*positions(rules, 2), *positions(rules, 3)):
        (points, soft), upcard = total(position.cards), card_name(VALUE[position.upcard])
        moves = listed.get(("Soft" if soft else "Hard", points, upcard), [])
        if Move.SPLIT in position.moves:
            pair = ",".join([card_name(VALUE[position.cards[0]])] * 2)
            moves = listed.get(("Pairs", pair, upcard), moves)
        heard = next((move for move in moves if move in position.moves), "hit")
        assert heard == read_chart(rules, position), position
