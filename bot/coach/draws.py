"""Every multiset of cards that a hand can take without busting, listed once for all hands.

They are sorted by their pips (aces as 1), so those that fit a given hand are the start of the list, and
taking one more card always leads further down it.
"""

from functools import cache
from typing import NamedTuple

from bot.coach.counts import VALUES, Ints
from bot.lazy import np


class Draws(NamedTuple):
    """Row 0 is no cards. In `after` and `before`, one past the last row means that there is no such row."""

    counts: Ints  # [row, value - 1]
    pips: Ints
    sizes: Ints  # how many cards
    after: Ints  # [row, value - 1]: the row with one more card of that value
    before: Ints  # and with one fewer
    levels: tuple[slice, ...]  # the rows that have 0 pips, 1 pip and so on


@cache
def draws(hard: int) -> Draws:
    """The draws that fit a hand whose total, with aces as 1, is `hard`."""
    every = _every_draw()
    levels = every.levels[: 22 - hard]
    size = levels[-1].stop
    after, before = (np.minimum(links[:size], size) for links in (every.after, every.before))
    return Draws(every.counts[:size], every.pips[:size], every.sizes[:size], after, before, levels)


@cache
def _every_draw() -> Draws:
    multisets: list[tuple[int, ...]] = [()]
    for cards in multisets:  # The list grows as it is read.
        lowest = cards[-1] if cards else 1
        multisets.extend((*cards, value) for value in range(lowest, min(10, 21 - sum(cards)) + 1))
    multisets.sort(key=sum)

    rows = {cards: row for row, cards in enumerate(multisets)}
    after, before = np.full((2, len(rows), 10), len(rows))
    for cards, row in rows.items():
        for value in set(cards):
            at = cards.index(value)
            shorter = rows[cards[:at] + cards[at + 1 :]]
            before[row, value - 1], after[shorter, value - 1] = shorter, row

    counts = np.array([[cards.count(value) for value in VALUES] for cards in multisets])
    pips = np.array([sum(cards) for cards in multisets])
    starts = np.searchsorted(pips, range(23)).tolist()
    return Draws(counts, pips, counts.sum(axis=1), after, before, tuple(map(slice, starts, starts[1:])))
