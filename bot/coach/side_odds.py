"""The exact odds of the side bets, for the first deal from a full shoe."""

from functools import cache
from math import comb, fsum

from bot.engine.cards import DECK, RANKS, SUITS
from bot.engine.round import Box
from bot.engine.side_bets import PAYS, STRAIGHTS, Line, SideBet

_CARDS_SEEN = {SideBet.PAIRS: 2, SideBet.PLUS_THREE: 3}


@cache
def side_bet_edge(bet: SideBet, decks: int) -> float:
    """The share of its stake that a side bet loses on average."""
    deals, ways = comb(decks * len(DECK), _CARDS_SEEN[bet]), line_ways(decks)
    returned = sum(ways[line] * (pays + 1) for line, pays in PAYS[bet].items())
    return (deals - returned) / deals


def side_bet_cost(box: Box, decks: int) -> float:
    """What a box's side stakes lose on average, in hundredths of a chip, whatever they did this time."""
    return fsum(each.stake * side_bet_edge(each.bet, decks) for each in box.side_bets)


def line_ways(decks: int) -> dict[Line, int]:
    """For each line, how many sets of the shoe's cards have it as their best."""
    ranks, suits = len(RANKS), len(SUITS)
    suited_trips = len(DECK) * comb(decks, 3)
    straight_flushes = len(STRAIGHTS) * suits * decks**3
    return {
        Line.PERFECT_PAIR: len(DECK) * comb(decks, 2),
        Line.COLOURED_PAIR: ranks * 2 * decks**2,  # both red suits, or both black ones
        Line.MIXED_PAIR: ranks * (2 * decks) ** 2,  # a red card and a black one
        Line.SUITED_TRIPS: suited_trips,
        Line.STRAIGHT_FLUSH: straight_flushes,
        Line.THREE_OF_A_KIND: ranks * comb(suits * decks, 3) - suited_trips,
        Line.STRAIGHT: len(STRAIGHTS) * (suits * decks) ** 3 - straight_flushes,
        Line.FLUSH: suits * comb(ranks * decks, 3) - straight_flushes - suited_trips,
    }
