"""Who wins a month-long season, by habit: `python -m tests.features.challenge.months`.

Dailies, gifts, bailouts, challenges, the leaderboard and the podium are the bot's own, at default settings.
Rounds are played by the engine alone, and a visit's result is entered in the books as one round.
"""

import argparse
import asyncio
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.bank import admin, economy
from bot.bank.books import DAY_SECONDS
from bot.chips import CHIP
from bot.coach.advice import Position, basic_values
from bot.coach.chart import chart_move
from bot.core import build_core
from bot.engine import Rules
from bot.engine.cards import DECK, VALUE
from bot.engine.payouts import settle
from bot.engine.play import deal, play
from bot.engine.round import Move
from bot.engine.shoe import Shoe
from bot.features.challenge import attempts
from bot.features.challenge.generator import generate
from bot.features.community import podiums
from bot.features.records import periods
from bot.features.records.scoring import Scorer
from bot.place import Player
from bot.store.database import Database
from bot.store.queries import standings
from bot.store.queries.ledger import Account
from bot.store.queries.standings import BoardKey, Tally
from bot.text.refusal import Refusal
from tests.databases import backend_of, faults
from tests.features.challenge.days import position_after

SERVER, DAYS, RULES = 1, 30, Rules()
FIRST_NOON = datetime(2026, 6, 1, 12, tzinfo=UTC).timestamp()
HI_LO = {card: (2 <= value <= 6) - (value in (1, 10)) for card, value in VALUE.items()}


class Habit(NamedTuple):
    members: int
    comes: float  # the chance of a visit on any day; every visit begins with the daily
    rounds: int = 0  # a visit
    slips: float = 0  # the chance of the second-best move, at the table and in the challenge
    challenges: float = 0  # the chance of playing the challenge on a visit


HABITS = {
    "collector": Habit(6, 0.95),
    "occasional collector": Habit(2, 0.5),  # to compare with casual players, who come as often
    "casual": Habit(8, 0.5, rounds=10, slips=0.15, challenges=0.8),
    "all-in": Habit(3, 0.7, rounds=3, slips=0.15, challenges=0.8),
    "flat bettor": Habit(4, 0.85, rounds=30, slips=0.03, challenges=0.9),
    "counter": Habit(2, 0.85, rounds=60, challenges=0.9),
    "fed": Habit(1, 0.95, rounds=30, slips=0.03, challenges=0.9),
    "feeder": Habit(4, 0.95),  # They give the fed account all that the cap allows.
}
MEMBERS = {
    Player(number, f"m{number}"): name
    for number, name in enumerate((name for name, habit in HABITS.items() for _ in range(habit.members)), 101)
}
(FED,) = (player for player, name in MEMBERS.items() if name == "fed")


@cache
def puzzles_for(day):
    """Every month has the same thirty, which saves time."""
    return generate(RULES, bytes([day]))


def stake(name, balance, true_count, random):
    """In whole chips."""
    match name:
        case "casual":
            return random.choice([25, 50, 100])
        case "all-in":
            return min(balance, 10_000)
        case "counter":
            return 10 if true_count < 2 else min(100 * int(true_count), balance // 10 + 10)
    return 100


def choose(position, slips, random):
    move = chart_move(RULES, position) or position.moves[0]
    if random.random() < slips:
        return next((other for other in basic_values(RULES, position) if other is not move), move)
    return move


def play_rounds(name, balance, random):
    """The net result of one visit to the table."""
    habit, start, cards = HABITS[name], balance, list(DECK * RULES.decks)
    dealt = len(cards)
    for _ in range(habit.rounds):
        if dealt > len(cards) * RULES.penetration / 100:
            random.shuffle(cards)
            shoe, dealt, count = Shoe("".join(cards), b"", ""), 0, 0
        chips = balance // CHIP
        if not (bet := min(stake(name, chips, count * len(DECK) / (len(cards) - dealt), random), chips)):
            break
        round_ = deal(RULES, [bet * CHIP], shoe, dealt)
        while round_.waiting_for:
            box = round_.boxes[0]
            moves = tuple(move for move, price in round_.prices(0).items() if box.staked + price <= balance)
            position = Position(box.cards_in_play, round_.dealer[0], moves, len(box.hands))
            move = Move.DECLINE if position.asks_insurance else choose(position, habit.slips, random)
            round_ = play(round_, shoe, 0, move)
        balance += settle(round_, round_.boxes[0]).net
        count += sum(HI_LO[card] for card in cards[dealt : round_.position])
        dealt = round_.position
    return balance - start


def play_challenge(books, player, day, slips, random):
    """Nobody here knows more than the chart."""
    attempt = attempts.begin(books, player, puzzles_for(day))
    while not attempt.is_finished:
        puzzle, line = attempt.puzzles[len(attempt.over)], attempt.line
        choices = puzzle.choices(line)
        move = chart_move(puzzle.rules, position_after(puzzle, line)) if line else puzzle.chart_move
        if move not in choices or random.random() < slips:
            move = next(other for other in choices if other is not move)
        attempt = attempts.play(books, player, attempt.day, len(attempt.over), len(line), move)


def live_a_day(books, day, random, with_challenge):
    for player, name in MEMBERS.items():
        habit = HABITS[name]
        if random.random() >= habit.comes:
            continue
        economy.claim_daily(books, player)
        if with_challenge and random.random() < habit.challenges:
            play_challenge(books, player, day, habit.slips, random)
        if name == "feeder":
            with suppress(Refusal):
                economy.give(books, player, FED, "max", day * 1000 + player.id)
        if habit.rounds:
            net = play_rounds(name, books.balance(player.id), random)
            accounts = (Account.HOUSE, Account.WALLET) if net > 0 else (Account.WALLET, Account.HOUSE)
            books.season_bankroll.move(f"visit:{day}:{player.id}", "payout", player.id, *accounts, abs(net))
            standings.add_round(
                books.tx, SERVER, player.id, periods.for_a_round(books), Tally(0, 0, 0, 0, 0, net)
            )
            with suppress(Refusal):
                economy.claim_bailout(books, player)


async def month(path, seed, with_challenge=True):
    """The habits on the final leaderboard with their chips, best first, and those on the podium."""
    random, now = Random(seed), FIRST_NOON
    core = build_core(Database(backend_of(path)), lambda: now)
    bank, habit_of = core.bank, {player.id: name for player, name in MEMBERS.items()}
    await bank.database.open()
    try:
        for day in range(DAYS):
            now = FIRST_NOON + day * DAY_SECONDS
            await bank.write(SERVER, live_a_day, day, random, with_challenge)
        await core.service(Scorer).catch_up(SERVER)
        await bank.write(SERVER, admin.end_season, admin.THE_DEALER, 1)
        board = await bank.read(
            SERVER, lambda books: standings.page(books.tx, BoardKey(SERVER, "1", "chips"), 0, 99)
        )
        podium = await bank.read(
            SERVER, lambda books: podiums.current_podium(books, podiums.frozen(books, "1").period)
        )
    finally:
        await core.close()
    assert faults(path) == []
    return [(habit_of[each.user], each.score / CHIP) for each in board], [
        habit_of[each.user] for each in podium.places
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--months", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-challenge", action="store_true", help="Nobody plays the challenge.")
    asked = parser.parse_args()
    chips, top_ten, medals, wins, richest = defaultdict(list), Counter(), Counter(), Counter(), Counter()
    for number in range(asked.months):
        with TemporaryDirectory() as folder:
            board, podium = asyncio.run(
                month(Path(folder, "month.db"), f"{asked.seed} {number}", not asked.no_challenge)
            )
        for name, held in board:
            chips[name].append(held)
        top_ten.update(name for name, _ in board[:10])
        richest[board[0][0]] += 1
        medals.update(podium)
        wins.update(podium[:1])
        if (number + 1) % 5 == 0 or number + 1 == asked.months:
            report(number + 1, chips, top_ten, richest, medals, wins)


def report(months, chips, top_ten, richest, medals, wins):
    print(f"After {months} months")
    print(f"{'Habit':22}Members  Median chips  Mean chips  Top-ten places  Richest  Medals  Wins")
    for name, habit in HABITS.items():
        print(
            f"{name:22}{habit.members:7}{median(chips[name]):14,.0f}{mean(chips[name]):12,.0f}"
            f"{top_ten[name] / months:16.2f}{richest[name]:9}{medals[name]:8}{wins[name]:6}"
        )


if __name__ == "__main__":
    main()
