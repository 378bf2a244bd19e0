"""`--preset` and an option for every rule, written once for all the commands that take a rule set."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, NoReturn, get_args

import typer
from msgspec.structs import replace

from bot.engine.rules import PRESETS, Doubling, Insurance, Pairing, Payout

_PANEL = "Rules (each overrides the preset)"
# The type and the help. Rules itself checks the values.
_RULES: dict[str, tuple[type, str]] = {
    "decks": (int, "Decks in the shoe, 1 to 8."),
    "penetration": (int, "Percent dealt before a reshuffle, 10 to 85."),
    "hit_soft_17": (bool, "The dealer hits soft 17."),
    "peek": (bool, "The dealer checks for blackjack first."),
    "blackjack_pays": (str, f"{', '.join(get_args(Payout))}."),
    "double": (str, f"Totals that may double: {', '.join(get_args(Doubling))}."),
    "double_after_split": (bool, "Double after split."),
    "split": (str, f"What a pair shares: {', '.join(get_args(Pairing))}."),
    "max_hands": (int, "Most hands after splits, 1 to 4."),
    "insurance": (str, f"Its share of the bet: {', '.join(get_args(Insurance))}."),
    "surrender": (bool, "A hand may be given up for half the bet."),
}


def fail(reason: str) -> NoReturn:
    typer.echo(f"Error: {reason}", err=True)
    raise typer.Exit(2)


def number_option(**settings: Any) -> Any:
    """A whole-number option that refuses anything else in one line, like all other bad input."""

    def whole(text: str) -> int:
        try:
            return int(text)
        except ValueError:
            fail(f"{text!r} is not a whole number.")

    return typer.Option(parser=whole, metavar="N", **settings)


def takes_rules(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's `rules` parameter with the options that build it."""

    @functools.wraps(command)
    def with_options(*, preset: str, **options: Any) -> None:
        changes = {name: value for name in _RULES if (value := options.pop(name)) is not None}
        if preset not in PRESETS:
            fail(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
        try:
            rules = replace(PRESETS[preset], **changes)
            rules.__post_init__()  # Not every msgspec does this on `replace`.
        except ValueError as error:
            fail(str(error))
        command(rules=rules, **options)

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "rules"]
    parameters = [
        *own,
        _option("preset", str, f"{', '.join(PRESETS)}.", default="classic"),
        *(_option(name, kind, text) for name, (kind, text) in _RULES.items()),
    ]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_options


def _option(name: str, kind: type, text: str, default: str | None = None) -> inspect.Parameter:
    make = number_option if kind is int else typer.Option
    option = make(help=text, rich_help_panel=_PANEL, show_default=bool(default))
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind | None, option]
    )
