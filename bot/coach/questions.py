"""The questions of `/practice`. One is saved as JSON until it is answered, so a new field needs a default."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from enum import StrEnum
from math import ceil, floor
from random import Random

from msgspec import Struct

from bot.coach.advice import Position
from bot.coach.answers import answer
from bot.coach.chart import card_name, chart_move
from bot.coach.counts import VALUES
from bot.coach.drill import INSURANCE, pose, possible_spots, useful_spots
from bot.coach.hi_lo import running_count, true_count
from bot.coach.indices import IndexPlay
from bot.engine.cards import DECK, SUITS, VALUE, Card
from bot.engine.round import Move
from bot.engine.rules import Rules

NUMBERS_OFFERED = 5
PLAYS_TAUGHT = 18


class Topic(StrEnum):
    """In the order of the course. The values are stored."""

    HARD = "hard"
    SOFT = "soft"
    PAIRS = "pairs"
    SURRENDER = "surrender"
    INSURANCE = "insurance"
    RUNNING_COUNT = "running-count"
    TRUE_COUNT = "true-count"
    DEVIATIONS = "deviations"

    def exists_under(self, rules: Rules) -> bool:
        needs = {
            Topic.PAIRS: rules.max_hands > 1,
            Topic.SURRENDER: rules.surrender,
            Topic.INSURANCE: rules.insurance != "off",
        }
        return needs.get(self, True)


# The topics that come from the chart, with the names of their spots.
CHART_SPOTS = {
    Topic.HARD: re.compile("hard .*"),
    Topic.SOFT: re.compile("soft .*"),
    Topic.PAIRS: re.compile("pair .*"),
    Topic.SURRENDER: re.compile("(hard 1[4-7]|pair [78]) v (8|9|10|A)"),
}


class _Question(Struct, frozen=True, kw_only=True, tag=True, omit_defaults=True):
    choices: tuple[str, ...]
    right: tuple[str, ...]  # the one to remember first
    spot: str = ""  # empty if no record is kept of it
    is_review: bool = False


class HandQuestion(_Question, frozen=True):
    position: Position
    unseen: tuple[int, ...] | None = None  # None for a full shoe


class RunningCountQuestion(_Question, frozen=True):
    screens: tuple[tuple[Card, ...], ...]


class TrueCountQuestion(_Question, frozen=True):
    running: int
    cards_left: int
    shows_decks: bool  # Otherwise the player works them out from the cards left, as at the table.


class DeviationQuestion(_Question, frozen=True):
    position: Position
    true_count: int
    play: IndexPlay


Question = HandQuestion | RunningCountQuestion | TrueCountQuestion | DeviationQuestion


class Knowledge(Struct, frozen=True):
    """What a player knows of the spots."""

    due: tuple[str, ...]  # missed spots whose turn has come, the longest waiting first
    resting: Set[str]  # missed spots whose turn has not
    learnt: Mapping[str, str]  # for the others that were answered, the answer


def due_spots(rules: Rules, known: Knowledge) -> list[str]:
    return [spot for spot in known.due if spot in possible_spots(rules)]


def about_the_chart(rules: Rules, topic: Topic, known: Knowledge, reviews_all: bool, rng: Random) -> Question:
    """A missed spot if one is due, or else one that is not learnt yet, or else any."""
    due = [spot for spot in due_spots(rules, known) if reviews_all or CHART_SPOTS[topic].fullmatch(spot)]
    spots = [spot for spot in useful_spots(rules) if CHART_SPOTS[topic].fullmatch(spot)]
    for spot in due[:1] or _in_turn(spots, known, rng):
        position = pose(rules, spot, rng)
        by_chart = chart_move(rules, position) or Move.DECLINE
        if known.learnt.get(spot) != by_chart:
            break  # It is not learnt. If all are, the last one is asked.
    others = sorted(answer(rules, position).right - {by_chart})
    return HandQuestion(
        position, choices=position.moves, right=(by_chart, *others), spot=spot, is_review=bool(due)
    )


def about_insurance(rules: Rules, rng: Random) -> Question:
    """From a full shoe the answer is always no, so most questions show how many tens are unseen."""
    position = pose(rules, INSURANCE, rng)
    if rng.random() < 0.25:
        return HandQuestion(position, choices=position.moves, right=(Move.DECLINE,), spot=INSURANCE)
    third = rng.randint(8, 12)
    tens = third + rng.choice((-3, -2, -1, 1, 2))
    others = 3 * third - tens
    unseen = (*(others // 9 + (value <= others % 9) for value in VALUES[:-1]), tens)
    right = answer(rules, position, unseen).move
    return HandQuestion(position, unseen, choices=position.moves, right=(right,))


def about_the_running_count(progress: float, rng: Random) -> Question:
    """`progress` runs from 0 to 1 through a set, and brings more cards and more screens."""
    screens, cards = 2 + round(progress), 2 + round(3 * progress)
    dealt = rng.sample(DECK, screens * cards)
    count = running_count(dealt)
    return RunningCountQuestion(
        tuple(tuple(dealt[first : first + cards]) for first in range(0, len(dealt), cards)),
        choices=_as_choices(numbers_around(count, rng)),
        right=(str(count),),
    )


def about_the_true_count(rules: Rules, progress: float, rng: Random) -> Question:
    while True:
        cards_left = len(DECK) // 2 * rng.randint(1, 2 * rules.decks - 1)
        running = round(rng.uniform(-4, 6) * cards_left / len(DECK))
        count = round(exact := true_count(running, cards_left))
        if running and abs(exact - count) <= 0.25:  # Nobody should have to wonder which way to round.
            return TrueCountQuestion(
                running,
                cards_left,
                shows_decks=progress < 0.5,
                choices=_as_choices(numbers_around(count, rng)),
                right=(str(count),),
            )


def about_a_deviation(plays: Sequence[IndexPlay], known: Knowledge, rng: Random) -> Question:
    """A hand at a true count that is clearly on one side of its index, with the two moves to choose from."""
    by_spot = {
        f"count {play.hand} v {card_name(play.upcard)} {play.move}": play for play in plays[:PLAYS_TAUGHT]
    }
    due = [spot for spot in known.due if spot in by_spot]
    spot = (due or sorted(_in_turn(by_spot, known, rng), key=lambda each: each in known.learnt))[0]
    play, further = by_spot[spot], rng.randint(0, 2)
    count = rng.choice([ceil(play.index + 0.5) + further, floor(play.index - 0.5) - further])
    moves = tuple(move for move in Move if move in (play.move, play.instead_of))
    *cards, upcard = _cards_worth([*play.example, play.upcard], rng)
    return DeviationQuestion(
        Position(tuple(cards), upcard, moves),
        count,
        play,
        choices=moves,
        right=(play.move if count >= play.index else play.instead_of,),
        spot=spot,
        is_review=bool(due),
    )


def numbers_around(number: int, rng: Random) -> range:
    """A run of numbers in which this one is equally likely to be anywhere."""
    lowest = number - rng.randrange(NUMBERS_OFFERED)
    return range(lowest, lowest + NUMBERS_OFFERED)


def _as_choices(numbers: range) -> tuple[str, ...]:
    return tuple(map(str, numbers))


def _in_turn(spots: Iterable[str], known: Knowledge, rng: Random) -> list[str]:
    """Shuffled, and without those that are resting unless all are."""
    listed = list(spots)
    awake = [spot for spot in listed if spot not in known.resting] or listed
    return rng.sample(awake, len(awake))


def _cards_worth(values: Sequence[int], rng: Random) -> list[Card]:
    """Each of another suit, and equal values of one rank, so that two tens are a pair under any rules."""
    ranks = {value: rng.choice([card[0] for card in DECK if VALUE[card] == value]) for value in values}
    return [ranks[value] + suit for value, suit in zip(values, rng.sample(SUITS, len(values)), strict=True)]
