"""How a rule or a setting is described: once, beside its field, as `decks: Annotated[int, _DECKS] = 6`.

Its slash command option, its command-line flag, its validation and what players read about it all follow from
that description.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import groupby
from typing import Any, ClassVar, Literal, NamedTuple, get_args, get_type_hints

from msgspec import Struct

from bot.chips import CHIP
from bot.text.localizer import DEFAULT_CURRENCY, english
from bot.text.markup import custom_emoji_name, is_visible
from bot.text.messages import Message, joined, layout, msg, msg_in


class BadValue(ValueError):
    """A value that a rule or a setting cannot have, alone or together with another."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return english(self.message)


class SettingTopic(Enum):
    """Players read about the topics in this order, with one paragraph for each."""

    SHOE = auto()
    PAYOUT = auto()
    DEALER = auto()
    DOUBLE = auto()
    SPLIT = auto()
    CHARLIE = auto()
    INSURANCE = auto()
    SURRENDER = auto()
    BETS = auto()
    SEATS = auto()
    CLOCKS = auto()
    HINTS = auto()
    WALLET = auto()
    DAILY = auto()
    BAILOUT = auto()
    GIFTS = auto()


class Words(NamedTuple):
    """What players read about one value."""

    sentence: Message
    label: Message | None = None  # The short form, for where a sentence does not fit.
    name: Message | None = None  # The translated name of a choice that is a word.


@dataclass(frozen=True, kw_only=True, eq=False)
class Description(ABC):
    typed_as: ClassVar[type]

    help: Message  # Discord allows 100 characters.
    topic: SettingTopic
    on_table: Literal["always", "unless default", "never"] = "never"
    # Given all the values, whether this one has any effect. Pairing has none where nobody can split.
    applies: Callable[[Any], bool] = lambda values: True

    @abstractmethod
    def check(self, name: str, value: object) -> None:
        """Raise BadValue unless the value is allowed."""

    @abstractmethod
    def words(self, value: Any) -> Words: ...

    def shown(self, value: Any) -> Message:
        """The value as an admin would type it."""
        return layout("{value}", value=value)

    def stored(self, typed: Any) -> Any:
        """Convert what an admin typed to the value that is stored."""
        return typed


@dataclass(frozen=True, kw_only=True, eq=False)
class Switch(Description):
    typed_as = bool

    on: Words
    off: Words

    def check(self, name: str, value: object) -> None:
        if not isinstance(value, bool):
            raise BadValue(
                msg("{name:raw} must be true or false, not {value}.", name=name, value=repr(value))
            )

    def words(self, value: bool) -> Words:
        return self.on if value else self.off

    def shown(self, value: bool) -> Message:
        return msg("true") if value else msg("false")


@dataclass(frozen=True, kw_only=True, eq=False)
class OneOf(Description):
    typed_as: ClassVar[type] = str

    choices: Mapping[Any, Words]

    def check(self, name: str, value: object) -> None:
        # To Python, False is the number 0.
        if isinstance(value, bool) or not isinstance(value, self.typed_as) or value not in self.choices:
            raise BadValue(
                msg(
                    "{name:raw} must be one of {choices:list}, not {value}.",
                    name=name,
                    choices=list(self.choices),
                    value=repr(value),
                )
            )

    def words(self, value: str | int) -> Words:
        return self.choices[value]

    def shown(self, value: str | int) -> Message:
        return self.choices[value].name or super().shown(value)


class OneOfNumbers(OneOf):
    """A choice among whole numbers that are not a range."""

    typed_as = int


@dataclass(frozen=True, kw_only=True, eq=False)
class Number(Description):
    """A whole number. `lowest` and `highest` are as an admin types them."""

    typed_as = int

    lowest: int
    highest: int
    wording: Callable[[int], Words]
    zero: Words | None = None  # for a setting that 0 turns off

    def check(self, name: str, value: object) -> None:
        if type(value) is not int or not self.lowest <= value <= self.highest:
            raise BadValue(
                msg(
                    "{name:raw} must be a whole number from {lowest} to {highest}, not {value}.",
                    name=name,
                    lowest=self.lowest,
                    highest=self.highest,
                    value=repr(value),
                )
            )

    def words(self, value: int) -> Words:
        return self.zero if self.zero and value == 0 else self.wording(value)


class Amount(Number):
    """Typed in whole chips, and kept in hundredths like every amount."""

    def check(self, name: str, value: object) -> None:
        if type(value) is int:
            value = value / CHIP if value % CHIP else value // CHIP
        super().check(name, value)

    def shown(self, value: int) -> Message:
        return layout("{value:chips}", value=value)

    def stored(self, typed: int) -> int:
        return typed * CHIP


@dataclass(frozen=True, kw_only=True, eq=False)
class Name(Description):
    """A few visible characters, or one of Discord's custom emojis."""

    typed_as = str
    LONGEST_EMOJI: ClassVar[int] = len("<a::>") + 32 + 20  # with its name and its id

    longest: int
    wording: Callable[[str], Words]

    def check(self, name: str, value: object) -> None:
        if not isinstance(value, str) or not is_visible(value):
            raise BadValue(msg("{name:raw} would be invisible. Use a word, a symbol or an emoji.", name=name))
        if len(value) > self.longest and not custom_emoji_name(value):
            raise BadValue(
                msg(
                    "{name:raw} can be up to {longest} characters long, or one custom emoji by itself.",
                    name=name,
                    longest=self.longest,
                )
            )

    def words(self, value: str) -> Words:
        return self.wording(value)

    def shown(self, value: str) -> Message:
        if custom_emoji_name(value):
            return layout("{emoji:raw}", emoji=value)
        if value == DEFAULT_CURRENCY:
            return msg_in("the currency", "chips")
        return super().shown(value)

    def stored(self, typed: str) -> str:
        return typed.strip()


@cache
def described(kind: type[Struct]) -> dict[str, Description]:
    """Each field's description, in the order of the fields."""
    annotations = get_type_hints(kind, include_extras=True)
    found = {}
    for name in kind.__struct_fields__:
        match get_args(annotations[name]):
            case (_, Description() as description):
                found[name] = description
            case _:
                raise TypeError(f"{kind.__name__}.{name} needs a description: Annotated[type, description].")
    return found


def sentence(values: Struct, name: str) -> Message:
    return described(type(values))[name].words(getattr(values, name)).sentence


def explained(values: Struct) -> list[Message]:
    """A paragraph for each topic."""
    return [
        joined(" ", *(sentence(values, name) for name, _ in topic))
        for _, topic in groupby(_in_reading_order(values), key=lambda field: field[1].topic)
    ]


def labels(values: Struct) -> dict[str, Message]:
    """A few words for each rule that applies, by its name."""
    return {
        name: label
        for name, description in _in_reading_order(values)
        if (label := description.words(getattr(values, name)).label)
    }


def on_table(values: Struct) -> list[Message]:
    """The few labels that a table has room for."""
    descriptions, defaults = described(type(values)), type(values)()

    def is_shown(name: str) -> bool:
        if descriptions[name].on_table == "unless default":
            return bool(getattr(values, name) != getattr(defaults, name))
        return descriptions[name].on_table == "always"

    return [label for name, label in labels(values).items() if is_shown(name)]


def _in_reading_order(values: Struct) -> list[tuple[str, Description]]:
    applying = [(name, each) for name, each in described(type(values)).items() if each.applies(values)]
    return sorted(applying, key=lambda field: field[1].topic.value)
