"""The rules that a server can change."""

from typing import Literal, get_args

from msgspec import Struct

Payout = Literal["3:2", "6:5", "1:1", "2:1"]
Doubling = Literal["9-11", "10-11", "any"]
Pairing = Literal["rank", "value"]
Insurance = Literal["half", "full", "off"]

_RANGES = {"decks": (1, 8), "penetration": (10, 85), "max_hands": (1, 4)}
_CHOICES = {
    "blackjack_pays": get_args(Payout),
    "double": get_args(Doubling),
    "split": get_args(Pairing),
    "insurance": get_args(Insurance),
}
_SWITCHES = ("hit_soft_17", "peek", "double_after_split", "surrender")


# Stored rounds leave out the rules that have their default, so a default can never change.
class Rules(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A table's rules; the defaults are the `classic` preset. A bad value raises ValueError."""

    decks: int = 6
    penetration: int = 60
    hit_soft_17: bool = False
    peek: bool = True
    blackjack_pays: Payout = "3:2"
    double: Doubling = "9-11"
    double_after_split: bool = True
    split: Pairing = "rank"
    max_hands: int = 4
    insurance: Insurance = "half"
    surrender: bool = False

    def __post_init__(self) -> None:
        for name, (lowest, highest) in _RANGES.items():
            value = getattr(self, name)
            if type(value) is not int or not lowest <= value <= highest:
                raise ValueError(f"{name} must be a whole number from {lowest} to {highest}, not {value!r}.")
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        for name in _SWITCHES:
            if not isinstance(value := getattr(self, name), bool):
                raise ValueError(f"{name} must be true or false, not {value!r}.")
        if self.surrender and not self.peek:
            raise ValueError(
                "surrender needs peek: a hand is given up only after the dealer has checked for blackjack. "
                "Turn peek on or surrender off."
            )

    @property
    def blackjack_odds(self) -> tuple[int, int]:
        wins, stakes = self.blackjack_pays.split(":")
        return int(wins), int(stakes)

    def may_double(self, points: int, *, soft: bool, after_split: bool) -> bool:
        """Whether a two-card hand with this total may double."""
        if after_split and not self.double_after_split:
            return False
        if self.double == "any":
            return True
        return not soft and (9 if self.double == "9-11" else 10) <= points <= 11


PRESETS: dict[str, Rules] = {
    "classic": Rules(),
    "casino": Rules(decks=8, double="any", insurance="full"),
    "vegas-strip": Rules(decks=4, double="any", split="value", surrender=True),
    "single-deck": Rules(decks=1, hit_soft_17=True, double="any", double_after_split=False, max_hands=2),
    "european": Rules(peek=False, split="value", max_hands=2),
}
