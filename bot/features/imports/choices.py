"""What an admin may choose about how a file is read."""

import re
from fractions import Fraction
from typing import NamedTuple

import msgspec

from bot.text.amounts import plain_figures
from bot.text.refusal import Refusal

# In place of a server's id: the rows that name no server, and all rows.
NO_SERVER, EVERY_SERVER = "(none)", "(every)"

LARGEST_SCALE = 10**9

_SCALE = re.compile(
    r"(?P<sign>[x×*/÷:]|1 ?/)? ?"
    r"(?P<number>[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]{1,10}(?:[.,][0-9]{1,9})?|\.[0-9]{1,9}) ?(?P<percent>%)?"
)


class Choices(NamedTuple):
    columns: tuple[int, ...] = ()  # the columns to add up; empty chooses them by their names
    server: str | None = None  # whose rows to take; None prefers the server that is importing
    scale: Fraction = Fraction(1)
    set_everybody: bool = False  # even if the file is this server's own export

    def to_json(self) -> str:
        return msgspec.json.encode([self.columns, self.server, str(self.scale), self.set_everybody]).decode()

    @classmethod
    def from_json(cls, stored: str) -> "Choices":
        columns, server, scale, *later = msgspec.json.decode(stored)
        return cls(tuple(columns), server, Fraction(scale), *later)


def parse_scale(text: str) -> Fraction:
    """Read what to multiply every amount by: `10`, `0.5`, `25%` or `1/1,000`."""
    typed = _SCALE.fullmatch(plain_figures(text).lower())
    # Much of the world writes a thousand as 1.000.
    if not typed or re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", typed["number"]):
        raise Refusal("That is not a number to multiply by. Try 10, 0.5, 25% or 1/1000.")
    number = typed["number"]
    is_grouped = re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+", number)
    scale = Fraction(number.replace(",", "" if is_grouped else "."))
    if typed["percent"]:
        scale /= 100
    if not Fraction(1, LARGEST_SCALE) <= scale <= LARGEST_SCALE:
        raise Refusal("Amounts can be multiplied by 1/{limit} up to {limit}.", limit=LARGEST_SCALE)
    return scale if typed["sign"] in (None, "x", "×", "*") else 1 / scale
