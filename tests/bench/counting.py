"""The figure behind the warning about card counting: `python -m tests.bench.counting`.

For each preset, the exact edge is worked out again with one card of each value out of the shoe.
"""

from math import sqrt

from bot.coach import expected_values
from bot.coach.basic import FIRST_TWO
from bot.coach.counting import SWING
from bot.coach.counts import ONE_DECK, VALUES, blackjack_card, full_shoe
from bot.engine import PRESETS


def player_edge(rules, shoe):
    edge = 0.0
    for upcard in VALUES:
        for hand in FIRST_TWO:
            left, chance = list(shoe), len(set(hand))
            for value in (*hand, upcard):
                chance *= left[value - 1] / sum(left)
                left[value - 1] -= 1
            if chance:
                hole = blackjack_card(upcard) if rules.peek else None
                ended = left[hole - 1] / sum(left) if hole else 0
                best = max(expected_values(rules, hand, upcard, left).values())
                edge += chance * ((1 - ended) * best - (0 if hand == (1, 10) else ended))
    return edge


def main():
    for name, rules in PRESETS.items():
        full = player_edge(rules, full_shoe(rules.decks))
        effects = [player_edge(rules, full_shoe(rules.decks, less=[value])) - full for value in VALUES]
        square = sum(count * effect**2 for count, effect in zip(ONE_DECK, effects, strict=True)) / 52
        print(
            f"{name}: edge {full:+.3%}, swing {sqrt(square) * (52 * rules.decks - 1):.3f} (assumed {SWING})"
        )


if __name__ == "__main__":
    main()
