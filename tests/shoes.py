"""Shoes that leave nothing to chance."""

from bot.engine import stacked


def fixed(cards=""):
    """Like `stacked`, whose other cards are shuffled afresh, but with those the same in every run."""
    shuffle = stacked(cards)
    return lambda secret, salt, decks: shuffle(bytes(32), "salt", decks)
