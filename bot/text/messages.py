"""What the dealer says, as data: a sentence from the catalogue, and the values that go into it.

Any layer can raise or return a message. Only a `Localizer` turns one into words, and `localizer.py` lists the
placeholders. `make messages` collects the literal text of each `msg`, `plural`, `msg_in` and `Refusal` into
the catalogue, so write a whole sentence there: a translator cannot reorder fragments that code has joined.
"""

from collections.abc import Mapping, Sequence
from typing import NoReturn, TypeAlias

from msgspec import Struct

Value: TypeAlias = "int | float | str | Message | Sequence[Value]"


class Message(Struct, frozen=True, gc=False):  # A message cannot hold itself, so it is in no cycle.
    template: str
    values: Mapping[str, Value]
    plural: str = ""  # the template for any `count` but one
    context: str = ""
    in_catalogue: bool = True
    parts: "Sequence[Message] | None" = None  # to be joined, with the template between them

    def __format__(self, spec: str) -> NoReturn:
        raise TypeError("A message is not text yet. Pass it as another message's value, or to a Localizer.")


def msg(template: str, /, **values: Value) -> Message:
    """`msg("Your balance is {balance:chips}.", balance=1250)`"""
    return Message(template, values)


def plural(one: str, other: str, /, count: int, **values: Value) -> Message:
    """`plural("{count} round", "{count} rounds", count=3)`"""
    return Message(one, {"count": count, **values}, plural=other)


def msg_in(context: str, template: str, /, **values: Value) -> Message:
    """`msg` with a context, for a word with two meanings, such as the Bet button and a bet."""
    return Message(template, values, context=context)


def layout(template: str, /, **values: Value) -> Message:
    """A template with no words of its own, which needs no translating: `layout("## {title}", ...)`."""
    return Message(template, values, in_catalogue=False)


def joined(separator: str, *parts: Message | None) -> Message:
    """Join whole sentences, lines or labels, leaving out any that is None."""
    present = [part for part in parts if part is not None]
    return present[0] if len(present) == 1 else Message(separator, {}, in_catalogue=False, parts=present)


def link(label: Message, server: int, channel: int, message: int) -> Message:
    url = f"https://discord.com/channels/{server}/{channel}/{message}"
    return layout("[{label}]({url:raw})", label=label, url=url)
