"""A seat's chance of a winning place after a tournament's last hand, for any bet. Ties are shared."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.chips import CHIP
from bot.coach.counts import Floats, Ints
from bot.coach.hand_results import MOST_EXTRA_BETS, TENTHS, HandResults, hand_results
from bot.engine.rules import Rules
from bot.lazy import np


class Opponent(NamedTuple):
    stack: int  # before the bet
    bets: tuple[int, ...]  # their bet or, while it is sealed, several that are equally likely


class BetRange(NamedTuple):
    """The bets from `lowest` to `highest`, which all have the same chance."""

    lowest: int
    highest: int
    chance: float


def each_seats_chance(
    rules: Rules, stacks: Sequence[int], bets: Sequence[int], places: int = 1
) -> list[float]:
    seats = [Opponent(stack, (bet,)) for stack, bet in zip(stacks, bets, strict=True)]
    return [
        chances_by_bet(rules, stack, [*seats[:seat], *seats[seat + 1 :]], places, bet, bet)[0].chance
        for seat, (stack, bet) in enumerate(zip(stacks, bets, strict=True))
    ]


def chances_by_bet(
    rules: Rules, stack: int, opponents: Sequence[Opponent], places: int, lowest: int, highest: int
) -> list[BetRange]:
    """The chance of one of the first `places`, for every bet of whole chips from `lowest` to `highest`."""
    results = hand_results(rules)
    ends = [_final_stacks(results, each.stack, bet) for each in opponents for bet in each.bets]
    marks = np.unique(np.concatenate(ends)) if ends else np.zeros(1, np.int64)
    # One final stack for each way to compare with the opponents': below all, level with a mark or above it.
    samples = np.concatenate([marks[:1] - 1, np.column_stack([marks, marks + 1]).ravel()])
    shares = _shares(results, samples, opponents, places)
    by_result = np.einsum("s,esr,ms->emr", results.scenarios, results.chances, shares)
    bets = _turning_bets(results, stack, marks, lowest, highest)
    finals = TENTHS * stack + bets[:, None] * results.tenths
    sample = np.searchsorted(marks, finals, "left") + np.searchsorted(marks, finals, "right")
    extra_bets = np.minimum(stack // bets - 1, MOST_EXTRA_BETS)
    chances = by_result[extra_bets[:, None], sample, np.arange(len(results.tenths))].sum(axis=1)
    tops = [*(bets[1:] - CHIP).tolist(), highest]
    return list(map(BetRange, bets.tolist(), tops, np.clip(chances, 0, 1).tolist()))


def _final_stacks(results: HandResults, stack: int, bet: int) -> Ints:
    """For each result, in tenths."""
    return TENTHS * stack + bet * results.tenths


def _turning_bets(results: HandResults, stack: int, marks: Ints, lowest: int, highest: int) -> Ints:
    """The bets at which the chance can change: a result passes a mark, or a double becomes too dear."""
    level = ((marks[:, None] - TENTHS * stack) // results.tenths[results.tenths != 0]).ravel()
    limits = stack // np.arange(2, MOST_EXTRA_BETS + 2)
    whole = np.concatenate([level, limits]) // CHIP * CHIP
    return np.unique(np.clip(np.concatenate([[lowest], whole, whole + CHIP]), lowest, highest))


def _shares(results: HandResults, finals: Ints, opponents: Sequence[Opponent], places: int) -> Floats:
    """[final stack, scenario]: the share of a place that a seat gets on average if it ends there."""
    # [opponents above the seat, opponents level with it]. Once `places` are above, nothing is won.
    standing = np.zeros((places, len(opponents) + 1, len(finals), len(results.scenarios)))
    standing[0, 0] = 1
    for opponent in opponents:
        above, level = _compared(results, finals, opponent)
        before, standing = standing, standing * (1 - above - level)
        standing[1:] += before[:-1] * above
        standing[:, 1:] += before[:, :-1] * level
    places_left, sharing = places - np.arange(places), 1 + np.arange(len(opponents) + 1)
    shares: Floats = np.einsum("al,alms->ms", np.minimum(places_left[:, None] / sharing, 1), standing)
    return shares


def _compared(results: HandResults, finals: Ints, opponent: Opponent) -> tuple[Floats, Floats]:
    """[final stack, scenario]: the chances that the opponent ends above it, and level with it."""
    above, level = np.zeros((2, len(finals), len(results.scenarios)))
    for bet in opponent.bets:
        chances = results.chances[min(opponent.stack // bet - 1, MOST_EXTRA_BETS)] / len(opponent.bets)
        ends = _final_stacks(results, opponent.stack, bet)
        above += np.einsum("mr,sr->ms", ends > finals[:, None], chances)
        level += np.einsum("mr,sr->ms", ends == finals[:, None], chances)
    return above, level
