"""Which rules a calculation can do without, so that tables which differ only in those share its result.

Each list names the rules to leave out. A new rule is on none of them, and so it counts everywhere.
"""

from functools import lru_cache

from msgspec.structs import replace

from bot.coach.counts import ACE, TEN
from bot.engine.rules import Rules
from bot.text.descriptions import described

# No move's value depends on these. Insurance is a bet of its own.
NOT_IN_PLAY = ("penetration", "insurance")
# Blackjacks are counted apart, and pairing matters only to tens, which from a full shoe are never split.
_NOT_IN_OPENINGS = (*NOT_IN_PLAY, "blackjack_pays", "split")
# A hand that has been split can neither be a blackjack nor surrender.
_NOT_IN_SPLITTING = (*NOT_IN_PLAY, "blackjack_pays", "surrender")
_FOR_SPLIT_ACES = ("resplit_aces", "hit_split_aces")
# These say which moves a hand may make, and not what its next cards are worth.
_NOT_IN_DRAWING = (*_NOT_IN_SPLITTING, *_FOR_SPLIT_ACES, "double", "double_after_split", "split", "max_hands")

_DEFAULTS = Rules()


def for_openings(rules: Rules) -> Rules:
    return _without(rules, _NOT_IN_OPENINGS)


def for_splitting(rules: Rules, card: int) -> Rules:
    unused: tuple[str, ...] = _NOT_IN_SPLITTING
    if card != TEN:
        unused += ("split",)
    if card != ACE:
        unused += _FOR_SPLIT_ACES
    if not rules.double_after_split:
        unused += ("double",)
    return _without(rules, unused)


def for_drawing(rules: Rules) -> Rules:
    """Only the rules that affect the values of standing, hitting and doubling."""
    return _without(rules, _NOT_IN_DRAWING)


@lru_cache(maxsize=8192)
def _without(rules: Rules, unused: tuple[str, ...]) -> Rules:
    idle = [name for name, rule in described(Rules).items() if name in unused or not rule.applies(rules)]
    return replace(rules, **{name: getattr(_DEFAULTS, name) for name in idle})
