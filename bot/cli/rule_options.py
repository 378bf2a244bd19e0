"""`--preset` and an option for every rule, written once for all the commands that take a rule set."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer
from msgspec.structs import replace

from bot.engine.rules import PRESETS, Rules
from bot.text.descriptions import Description, Number, OneOf, described
from bot.text.localizer import english

_PANEL = "Rules (each overrides the preset)"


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
        changes = {name: value for name in described(Rules) if (value := options.pop(name)) is not None}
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
        *(_option(name, rule.typed_as, _help(rule)) for name, rule in described(Rules).items()),
    ]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_options


def _help(rule: Description) -> str:
    match rule:
        case Number():
            return f"{english(rule.help)} ({rule.lowest} to {rule.highest})."
        case OneOf():
            return f"{english(rule.help)}: {', '.join(map(str, rule.choices))}."
    return f"{english(rule.help)}."


def _option(name: str, kind: type, text: str, default: str | None = None) -> inspect.Parameter:
    make = number_option if kind is int else typer.Option
    option = make(help=text, rich_help_panel=_PANEL, show_default=bool(default))
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind | None, option]
    )
