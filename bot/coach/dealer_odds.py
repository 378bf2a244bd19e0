"""How the dealer's hand ends, for thousands of shoes at once.

The chance of a run of cards depends on which cards it has and not on their order. So the dealer's tens
of thousands of runs are listed once for each upcard as about two thousand multisets at most, each with
the number of orders in which the dealer would really draw it. A multiset's chance is then a product
with one factor for each card value. The shoes of one calculation differ by a few cards, so that product
is tabulated in two halves (the lowest values, and the rest) which many shoes share.

There is no matrix product here, on purpose: BLAS would start a thread on every core, and its sums
would depend on how many there are.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

from bot.coach.counts import ACE, REFILL_ODDS, VALUES, Floats, Ints, is_soft, ordered_ways, points_of
from bot.engine.round import dealer_draws
from bot.lazy import np

# The columns of `dealer_outcomes`: 0 to 4 are the totals 17 to 21.
BUST, BLACKJACK = 5, 6
_HALVES = (slice(0, 2), slice(2, 10))
_CELLS_IN_CACHE = 32_000  # Two blocks of this many floats stay in a core's own cache.


class _Half(NamedTuple):
    distinct: Ints  # the different counts that the multisets have of these values
    row: Ints  # which of them each multiset has


class _Runs(NamedTuple):
    """The multisets, sorted into groups of one outcome and one length."""

    orders: Floats
    halves: tuple[_Half, ...]
    group_starts: Ints
    group_lengths: Ints
    outcome_starts: Ints  # each outcome's first group


class DealerOdds:
    """`dealer_outcomes` with a cache for one calculation, so that no shoe is computed in two batches.

    A pair, the hands that it splits into and their resplits leave mostly the same shoes.
    """

    def __init__(self, upcard: int, hit_soft_17: bool) -> None:
        self.upcard = upcard
        self._hit_soft_17 = hit_soft_17
        self._known: tuple[Ints, Floats] | None = None

    def outcomes(self, shoes: Ints) -> Floats:
        """Returns a new array, which the caller may change."""
        if self._known is None:
            self._known = shoes, dealer_outcomes(self.upcard, self._hit_soft_17, shoes)
            return self._known[1].copy()
        known, chances = self._known
        every = np.concatenate((known, shoes))
        distinct, first, row = np.unique(_packed(every), return_index=True, return_inverse=True)
        is_new = first >= len(known)
        merged = np.empty((len(distinct), 7))
        merged[~is_new] = chances[first[~is_new]]
        if is_new.any():
            merged[is_new] = dealer_outcomes(self.upcard, self._hit_soft_17, every[first[is_new]])
        self._known = every[first], merged
        return merged[row[len(known) :]]


def dealer_outcomes(upcard: int, hit_soft_17: bool, shoes: Ints) -> Floats:
    """For each shoe (ten counts, hole card included), the chances of 17 to 21, bust and blackjack."""
    runs = _runs(upcard, hit_soft_17)
    (low, low_row), (high, high_row) = (
        _ways(shoes[:, values], half) for values, half in zip(_HALVES, runs.halves, strict=True)
    )
    low *= runs.orders
    groups = np.empty((len(shoes), len(runs.group_starts)))
    step = _CELLS_IN_CACHE // len(runs.orders)
    for start in range(0, len(shoes), step):
        rows = slice(start, start + step)
        block = low.take(low_row[rows], axis=0)
        block *= high.take(high_row[rows], axis=0)
        np.add.reduceat(block, runs.group_starts, axis=1, out=groups[rows])

    # A run longer than the shoe has no ways, so any divisor but zero will do for it.
    sizes, size_row = np.unique(shoes.sum(axis=1), return_inverse=True)
    deals = np.maximum(ordered_ways(sizes, int(runs.group_lengths.max())), 1)
    groups /= deals.take(runs.group_lengths, axis=1)[size_row]
    chances = np.zeros((len(shoes), 7))
    chances[:, : len(runs.outcome_starts)] = np.add.reduceat(groups, runs.outcome_starts, axis=1)

    # The chance still missing is that of taking every card of the shoe and needing more.
    hard = upcard + (shoes * np.array(VALUES)).sum(axis=1)
    for row in np.flatnonzero(hard < 17):
        refilled = _from_refill(int(hard[row]), upcard == ACE or bool(shoes[row, 0]), hit_soft_17)
        chances[row] += max(1 - chances[row].sum(), 0) * refilled
    return chances


def _ways(shoes: Ints, half: _Half) -> tuple[Floats, Ints]:
    """The ways to deal this half of each multiset from each distinct shoe, and each shoe's row in that."""
    distinct, row = _distinct_rows(shoes)
    by_count = ordered_ways(distinct.ravel(), int(half.distinct.max())).reshape(*distinct.shape, -1)
    ways = np.ones((len(distinct), len(half.distinct)))
    for value in range(distinct.shape[1]):
        ways *= by_count[:, value].take(half.distinct[:, value], axis=1)
    return ways.take(half.row, axis=1), row


def _distinct_rows(counts: Ints) -> tuple[Ints, Ints]:
    _, first, row = np.unique(_packed(counts), return_index=True, return_inverse=True)
    return counts[first], row


def _packed(counts: Ints) -> Ints:
    """Rows differ by about one hand's cards, so they pack into a number each, which sorts far faster."""
    spread = counts - counts.min(axis=0)
    return np.asarray(np.ravel_multi_index(tuple(spread.T), tuple(spread.max(axis=0) + 1)))


def _outcome(hard: int, has_ace: bool, hit_soft_17: bool) -> int | None:
    """The column for a finished hand, or None while the dealer must draw."""
    points = points_of(hard, has_ace)
    if dealer_draws(points, soft=is_soft(hard, has_ace), hit_soft_17=hit_soft_17):
        return None
    return min(points - 17, BUST)


@cache
def _runs(upcard: int, hit_soft_17: bool) -> _Runs:
    finished: Counter[tuple[int, int, tuple[int, ...]]] = Counter()
    drawing: Counter[tuple[int, ...]] = Counter({(): 1})
    while drawing:
        shorter, drawing = drawing, Counter()
        for cards, orders in shorter.items():
            for value in VALUES:
                run = tuple(sorted((*cards, value)))
                outcome = _outcome(upcard + sum(run), ACE in (upcard, run[0]), hit_soft_17)
                if outcome is None:
                    drawing[run] += orders
                else:
                    natural = len(run) == 1 and outcome == 21 - 17
                    finished[BLACKJACK if natural else outcome, len(run), run] += orders

    keys = sorted(finished)
    counts = np.array([[run.count(value) for value in VALUES] for _, _, run in keys])
    groups, group_starts = np.unique([key[:2] for key in keys], axis=0, return_index=True)
    return _Runs(
        orders=np.array([finished[key] for key in keys], dtype=np.float64),
        halves=tuple(_Half(*_distinct_rows(counts[:, values])) for values in _HALVES),
        group_starts=group_starts,
        group_lengths=groups[:, 1],
        outcome_starts=np.unique(groups[:, 0], return_index=True)[1],
    )


@cache
def _from_refill(hard: int, has_ace: bool, hit_soft_17: bool) -> Floats:
    chances = np.zeros(7)
    if (outcome := _outcome(hard, has_ace, hit_soft_17)) is not None:
        chances[outcome] = 1
        return chances
    for value, odds in zip(VALUES, REFILL_ODDS, strict=True):
        chances += odds * _from_refill(hard + value, has_ace or value == ACE, hit_soft_17)
    return chances
