"""A slash option for every rule and setting, made from its description (bot/text/descriptions.py)."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Literal

from discord.app_commands import Range
from msgspec import Struct

from bot.text.descriptions import Description, Name, Number, OneOf, OneOfNumbers, described
from bot.ui.cog import Callback, choices, describe


def options_for(kind: type[Struct]) -> Callable[[Callback], Callback]:
    """Give a command an option for each field, just before its keyword-only options. `**typed` takes them."""
    descriptions = described(kind)

    def add_options(callback: Callback) -> Callback:
        own = inspect.signature(callback).parameters.values()
        added = [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_annotation(each)
            )
            for name, each in descriptions.items()
        ]
        first = [each for each in own if each.kind is each.POSITIONAL_OR_KEYWORD]
        last = [each for each in own if each.kind is each.KEYWORD_ONLY]
        # discord.py reads a command's options from its callback's signature.
        callback.__signature__ = inspect.Signature([*first, *added, *last])  # type: ignore[attr-defined]
        listed = {
            name: {value: each.shown(value) for value in each.choices}
            for name, each in descriptions.items()
            if isinstance(each, OneOf) and each.typed_as is str
        }
        return describe(**{name: each.help for name, each in descriptions.items()})(
            choices(**listed)(callback)
        )

    return add_options


def given(kind: type[Struct], typed: Mapping[str, Any]) -> dict[str, Any]:
    """The values to store, for the options that the admin filled in."""
    return {name: described(kind)[name].stored(value) for name, value in typed.items() if value is not None}


def _annotation(description: Description) -> object:
    match description:
        case Number():
            return Range[int, description.lowest, description.highest]
        case OneOfNumbers():
            return Literal[*description.choices]  # discord.py lists these as the option's choices.
        case Name():
            return Range[str, 1, Name.LONGEST_EMOJI]
    return description.typed_as
