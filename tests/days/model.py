"""What every page should say, in whole and half chips. It imports nothing from the bot."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import accumulate, groupby
from typing import NamedTuple

FEWEST_DECISIONS = 4  # in place of the bot's 50, which a short run would never reach
GIFT_CAP = 1000


class Hand(NamedTuple):
    """One way to play against a dealer's 9."""

    cards: str
    moves: tuple[str, ...]
    totals: tuple[int, ...]
    draws: str = ""
    mistakes: int = 0
    times_out: bool = False

    @property
    def is_blackjack(self):
        return not self.moves and not self.times_out

    def results(self, dealer):
        """What each hand wins, in first bets."""
        if self.is_blackjack:
            return [1.5]
        size = 2 if "Double" in self.moves else 1
        return [-size if total > 21 or total < dealer else size * (total > dealer) for total in self.totals]


HANDS = {
    "blackjack": Hand("As Kh", (), (21,)),
    "20": Hand("Ts Kh", ("Stand",), (20,)),
    "17": Hand("Ts 7h", ("Stand",), (17,)),
    "bust": Hand("Ts 6h", ("Hit",), (26,), draws="Td"),
    "double": Hand("6s 5h", ("Double",), (21,), draws="Td"),
    "split": Hand("8s 8h", ("Split", "Stand", "Stand"), (18, 19), draws="Td Ac"),
    "mistake": Hand("6s 5h", ("Stand",), (11,), mistakes=1),
    "timeout": Hand("6s 5h", (), (11,), times_out=True),
}
HOLE_CARDS = {17: "8c", 19: "Tc"}  # by the dealer's total


class Played(NamedTuple):
    season: int
    number: int
    day: date
    hand: Hand
    results: list[float]
    wagered: int
    net: float
    balance: float


@dataclass
class Member:
    name: str
    wallet: float = 0
    staked: int = 0
    banned: bool = False
    listed: bool = True  # False from a deletion until they have chips again
    rounds: list = field(default_factory=list)
    deleted: list = field(default_factory=list)  # each run of rounds that was deleted
    ledger: list = field(default_factory=list)  # ("move", change, wallet) and ("round", number)
    daily: tuple = (date.min, 0)  # the last day, and the days in a row
    gifts: list = field(default_factory=list)  # (day, change)

    @property
    def chips(self):
        return self.wallet + self.staked

    def add(self, change):
        if change:
            self.wallet += change
            self.listed = True
            self.ledger.append(("move", change, self.wallet))

    def stake(self, amount):
        self.add(-amount)
        self.staked += amount

    def settle(self, season, day, hand, bet, dealer):
        results = hand.results(dealer)
        wagered, net = bet * (2 if {"Double", "Split"} & set(hand.moves) else 1), bet * sum(results)
        self.staked -= wagered
        self.add(wagered + net)
        number = 1 + sum(played.season == season for played in self.rounds)
        self.rounds.append(Played(season, number, day, hand, results, wagered, net, self.chips))
        self.ledger.append(("round", number))

    def claim_daily(self, day):
        last, run = self.daily
        if not self.banned and last < day:
            self.daily = day, run + 1 if last == day - timedelta(1) else 1
            self.add(200 + 25 * min(self.daily[1] - 1, 6))

    def can_pass(self, day, change):
        same_way = sum(earlier for when, earlier in self.gifts if when == day and earlier * change > 0)
        return not self.banned and abs(same_way + change) <= GIFT_CAP

    def delete(self):
        self.deleted.append(self.rounds)
        self.wallet, self.listed, self.rounds, self.ledger = 0, False, [], []
        self.daily = self.daily[0], 0


def within(rounds, season, period="season", day=None):
    span = {
        "season": lambda _: 0,
        "month": lambda d: (d.year, d.month),
        "week": lambda d: d.isocalendar()[:2],
    }
    return [each for each in rounds if each.season == season and span[period](each.day) == span[period](day)]


def running_results(rounds):
    return [0, *accumulate(each.net for each in rounds)]


def right_and_decisions(rounds):
    decisions = sum(len(each.hand.moves) for each in rounds)
    return decisions - sum(each.hand.mistakes for each in rounds), decisions


def percent(hundredths):
    return (hundredths + 5) // 10 / 10


def scores(rounds):
    """On each board that counts play."""
    if not rounds:
        return {}
    decided = [each.net > 0 for each in rounds if each.net]
    found = {
        "profit": sum(each.net for each in rounds),
        "hands_won": sum(result > 0 for each in rounds for result in each.results),
        "blackjacks": sum(each.hand.is_blackjack for each in rounds),
        "biggest_win": max(0, *(each.net for each in rounds)),
        "streak": max((len(list(run)) for won, run in groupby(decided) if won), default=0),
    }
    right, decisions = right_and_decisions(rounds)
    if decisions >= FEWEST_DECISIONS:
        found["skill"] = 10_000 * right // decisions
    return found


def _score(member, by, *when):
    if by == "chips":
        return member.chips if member.listed else None
    for gone in (within(rounds, *when) for rounds in member.deleted):
        if by == "profit" and sum(each.net for each in gone) < 0:
            return None
        if by == "skill" and any(each.hand.mistakes for each in gone):
            return None
    return scores(within(member.rounds, *when)).get(by)


def board(members, by, *when):
    """(rank, name, score as shown), in no order among those who tie."""
    ranked = {member.name: _score(member, by, *when) for member in members if not member.banned}
    ranked = {name: score for name, score in ranked.items() if score is not None}
    return [
        (
            1 + sum(other > score for other in ranked.values()),
            name,
            percent(score) if by == "skill" else score,
        )
        for name, score in ranked.items()
    ]
