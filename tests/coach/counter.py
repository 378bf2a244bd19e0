"""A counter plays the taught indices through the engine, and the chart replays each round on the same cards.

python -m tests.coach.counter [ROUNDS]
"""

import sys
from multiprocessing import Pool

import numpy as np

from bot.chips import CHIP
from bot.coach.chart import card_name, strategy_chart
from bot.coach.hi_lo import TAGS, true_count
from bot.coach.indices import ANY_HAND, LARGEST_BET, indices
from bot.coach.questions import PLAYS_TAUGHT
from bot.engine.cards import VALUE, total
from bot.engine.round import Move
from bot.engine.rules import Rules
from tests.coach.playing import play_round, shoes

COMMON_GAME = Rules(double="any", split="value", penetration=75)
BATCHES, SESSION = 8, 1000


def name_of(position):
    points, soft = total(position.cards)
    if position.asks_insurance:
        return ANY_HAND
    if Move.SPLIT in position.moves and VALUE[position.cards[0]] != 5:
        return ",".join(card_name(VALUE[card]) for card in position.cards)
    return f"A,{points - 11}" if soft else str(points)


class Counter:
    def __init__(self, chart, plays, shoe):
        self.chart, self.plays, self.size = chart, plays, shoe.size
        self.counts = np.cumsum([0, *(TAGS[VALUE[card] - 1] for card in shoe.cards(0, shoe.size))]).tolist()
        self.left_the_chart = False

    def bet(self, start):
        return min(max(int(true_count(self.counts[start], self.size - start)), 1), LARGEST_BET) * CHIP

    def by_chart(self, position, _):
        return self.chart.move(position)

    def by_count(self, position, round_):
        move, play = self.chart.move(position), self.plays.get((name_of(position), VALUE[position.upcard]))
        if play is None or not {play.move, play.instead_of} <= set(position.moves):
            return move
        running = self.counts[round_.position] - TAGS[VALUE[round_.dealer[1]] - 1]
        is_high = true_count(running, self.size - round_.position + 1) >= play.index
        chosen = play.move if is_high else play.instead_of
        self.left_the_chart |= chosen is not move
        return chosen


def play_rounds(rules, chart, plays, rounds, seed):
    """For each round: the bet, the counter's net, and the chart's."""
    results, rich = [], [1000 * CHIP]
    for shoe in shoes(rules, seed):
        counter, start = Counter(chart, plays, shoe), 0
        while start * 100 < shoe.size * rules.penetration:
            bets, counter.left_the_chart = [counter.bet(start)], False
            nets, end = play_round(rules, shoe, start, rich, bets, counter.by_count)
            plain = (
                play_round(rules, shoe, start, rich, bets, counter.by_chart)[0]
                if counter.left_the_chart
                else nets
            )
            results.append((*bets, *nets, *plain))
            start = end
        if len(results) >= rounds:
            return np.array(results[:rounds]) / CHIP
    raise AssertionError


def main(rounds=2_000_000):
    rules = COMMON_GAME
    plays = {(play.hand, play.upcard): play for play in indices(rules)[:PLAYS_TAUGHT]}
    jobs = [(rules, strategy_chart(rules), plays, rounds // BATCHES, seed) for seed in range(BATCHES)]
    with Pool() as pool:
        bets, nets, plain = np.concatenate(pool.starmap(play_rounds, jobs)).T
    for name, values in (("Indices", nets), ("Chart", plain), ("Indices less chart", nets - plain)):
        margin = 1.96 * values.std() / len(values) ** 0.5
        print(f"{name}: {values.mean() / bets.mean():+.3%} of the amount bet, ± {margin / bets.mean():.3%}")
    sessions = nets[: len(nets) // SESSION * SESSION].reshape(-1, SESSION).sum(axis=1)
    print(f"Over {SESSION:,} hands: {sessions.mean():+.1f} units, with a deviation of {sessions.std():.0f}.")
    print(f"Behind in {(sessions < 0).mean():.0%} of {len(sessions):,} such runs.")
    lead = nets - plain
    sys.exit(bool(lead.mean() < 1.96 * lead.std() / len(lead) ** 0.5))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
