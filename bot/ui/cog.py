"""The base class and decorators for cogs. Commands are described by translatable messages."""

from collections.abc import Callable, Coroutine, Mapping, Sequence
from functools import wraps
from typing import Any, ClassVar, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Choice, Command, locale_str
from discord.ext import commands
from discord.utils import MISSING

from bot.text.localizer import english
from bot.text.messages import Message
from bot.ui.casino import Casino
from bot.ui.layout import Renderers
from bot.ui.router import AnyRoute

T = TypeVar("T")
AnyCommand = Command[Any, ..., None]
Callback = Callable[..., Coroutine[Any, Any, None]]


class FeatureCog(commands.Cog):
    routes: ClassVar[Sequence[AnyRoute]] = ()  # its buttons, menus and forms

    def __init__(self, casino: Casino) -> None:
        self.casino = casino

    def renderers(self) -> Renderers:
        """How to draw the feature's kinds of table, its posts, and any refusal that has buttons, by class."""
        return {}


def for_discord(message: Message) -> locale_str:
    """Wrap a message for Discord's list of commands, which is the same in every server."""
    return locale_str(english(message), message=message)


def command(
    description: Message, *, name: str = MISSING, public: bool = False
) -> Callable[[Callback], AnyCommand]:
    """A slash command, which is given a `Reply` and then its options. `public` is as for `Reply`."""

    def decorate(callback: Callback) -> AnyCommand:
        @wraps(callback)
        async def answer(cog: FeatureCog, interaction: discord.Interaction, **options: Any) -> None:
            async with cog.casino.answering(interaction, public=public) as reply:
                await callback(cog, reply, **options)

        extras = {"description": description}
        return app_commands.command(name=name, description=for_discord(description), extras=extras)(answer)

    return decorate


def description_of(described: AnyCommand) -> Message:
    description: Message = described.extras["description"]
    return description


def describe(**options: Message) -> Callable[[T], T]:
    return app_commands.describe(**{name: for_discord(message) for name, message in options.items()})


def choices(**options: Mapping[Any, Message]) -> Callable[[T], T]:
    """Each option's values, with their labels."""
    listed: dict[str, list[Choice[str]]] = {
        name: [Choice(name=for_discord(label), value=str(value)) for value, label in labels.items()]
        for name, labels in options.items()
    }
    return app_commands.choices(**listed)
