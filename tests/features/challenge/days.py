"""Check generated challenges against the plain recursion: `python -m tests.features.challenge.days`."""

import argparse
from collections import Counter
from functools import cache
from statistics import mean

from msgspec.structs import replace

from bot.coach.advice import Position
from bot.coach.chart import chart_move
from bot.engine import PRESETS, Rules
from bot.engine.cards import VALUE
from bot.engine.round import Move, hand_moves
from bot.features.challenge.generator import generate
from tests.coach.plain import Plain, full_shoe, points

RULE_SETS = PRESETS | {"charlie": Rules(charlie=5, max_hands=1)}


class SharedDealer(Plain):
    """The dealer's odds take nearly all the time, so full shoes share them."""

    def dealer(self, hard, ace, shoe):
        return _dealer(self.rules.hit_soft_17)(hard, ace, () if points(hard, ace) > 17 else shoe)


@cache
def _dealer(hit_soft_17):
    plain = Plain(Rules(hit_soft_17=hit_soft_17), upcard=0)
    odds = plain.dealer
    # A hand that has ended needs no shoe, which keeps the cache small.
    plain.dealer = lambda hard, ace, shoe: odds(hard, ace, () if points(hard, ace) > 17 else shoe)
    return plain.dealer


_for_a_full_shoe = cache(SharedDealer)


def position_after(puzzle, line):
    round_ = puzzle.round_after(line)
    box = round_.boxes[0]
    return Position(box.cards_in_play, round_.dealer[0], tuple(round_.legal_moves(0)), len(box.hands))


def check(puzzle):
    """Every decision that the hand can lead to. Returns how many there are."""
    rules, upcard = puzzle.rules, VALUE[puzzle.dealer[0]]
    plain = (Plain if puzzle.short_shoe else _for_a_full_shoe)(rules, upcard)
    for key, costs in puzzle.costs.items():
        line = tuple(map(Move, key.split()))
        position = position_after(puzzle, line)
        hand = [VALUE[card] for card in position.cards]
        shoe = tuple(puzzle.unseen(line)) or full_shoe(rules.decks, *hand, upcard)
        values = plain.moves(hand, shoe, position.hands)
        if Move.SPLIT in position.moves:
            values["split"] = plain.split_once(hand[0], shoe)
        where = rules, position, shoe, costs, values
        assert set(values) == set(costs), where
        best = max(values.values())
        assert best - values[puzzle.answer(line)] < 1e-9, where
        assert line or sorted(costs.values())[1] >= 2, where
        if "split" in values and rules.max_hands > 2:
            continue  # The recursion does not resplit, so here it confirms only the answer.
        free = best if puzzle.short_shoe else values[chart_move(rules, position) or puzzle.answer(line)]
        for move, cost in costs.items():
            due = 0 if values[move] > free - 1e-9 else 100 * (best - values[move])
            assert abs(cost - due) < 0.5 + 1e-6, where
    return len(puzzle.costs)


def by_the_chart(puzzle, usual):
    """The line of a player who knows the chart for the server's rules, and nothing else."""
    line = ()
    while puzzle.choices(line):
        position = position_after(puzzle, line)
        known = [move for move in hand_moves(usual, position.cards, position.hands) if move in position.moves]
        line = (*line, chart_move(usual, replace(position, moves=tuple(known))) or Move.HIT)
    return line


def opening(puzzle):
    """What a player would remember: the values, whatever the suits."""
    first, upcard, second = (VALUE[card] for card in puzzle.shoe[:3])
    return min(first, second), max(first, second), upcard, puzzle.short_shoe


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    decisions, scores, seen, chart_wrong = 0, [], Counter(), Counter()
    for first, (name, rules) in enumerate(RULE_SETS.items()):
        for day in range(first, asked.days, len(RULE_SETS)):
            puzzles = generate(rules, f"{asked.seed} {day}".encode())
            decisions += sum(map(check, puzzles))
            scores.append(sum(each.points(by_the_chart(each, rules)) for each in puzzles))
            seen[tuple(map(opening, puzzles))] += 1
            chart_wrong.update(n for n, each in enumerate(puzzles, 1) if each.answer() is not each.chart_move)
        _for_a_full_shoe.cache_clear()
        _dealer.cache_clear()
        print(f"{name}: {len(scores)} days and {decisions} decisions agree so far.", flush=True)
    print(f"Days that repeat an earlier one: {len(scores) - len(seen)}")
    print(f"Days on which the chart is wrong, by hand: {dict(sorted(chart_wrong.items()))}")
    print(f"The chart alone averages {mean(scores):.1f}, and scores 100 on {scores.count(100)} days.")
    assert len(seen) == len(scores)


if __name__ == "__main__":
    main()
