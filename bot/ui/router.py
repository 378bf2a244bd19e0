"""Every click, menu choice and form goes through here, by its `custom_id`.

    @route("history:{page}")
    async def show_page(casino: Casino, reply: Reply, page: int) -> None: ...

    button(msg("Older"), show_page.id(page + 1))

Nothing is registered for a message, so its buttons work after any restart. Posted buttons last for years:
a pattern, and the meaning of its arguments, never changes.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from inspect import signature
from types import ModuleType
from typing import Any, Generic, TypeVarTuple

import discord
import msgspec

from bot.text.refusal import Refusal
from bot.ui.access import require_admin, require_no_flood
from bot.ui.casino import Casino
from bot.ui.reply import Reply

Args = TypeVarTuple("Args")

# The command to suggest for a button that has no route, by the first part of its id.
_COMMANDS = {"fair": "fair", "practice": "practice", "words": "fair", "season": "casino end-season"}


class Route(Generic[*Args]):
    """A handler, and the pattern of the ids that lead to it."""

    def __init__(
        self, pattern: str, handler: Callable[[Casino, Reply, *Args], Awaitable[None]], for_admins: bool
    ) -> None:
        self.handler = handler
        self.for_admins = for_admins
        self.parts = pattern.split(":")
        self._template = ":".join("{}" if part.startswith("{") else part for part in self.parts)
        _, _, *parameters = signature(handler).parameters.values()
        if [part for part in self.parts if part.startswith("{")] != [
            f"{{{each.name}}}" for each in parameters
        ]:
            raise TypeError(f"{pattern} does not name its handler's arguments in order.")
        fields = [(parameter.name, parameter.annotation) for parameter in parameters]
        self._arguments = msgspec.defstruct("Arguments", fields, array_like=True)

    def id(self, *args: *Args) -> str:
        return self._template.format(*args)

    async def __call__(self, casino: Casino, reply: Reply, *args: *Args) -> None:
        await self.handler(casino, reply, *args)

    def arguments_in(self, parts: list[str]) -> tuple[Any, ...] | None:
        """The handler's arguments, or None if the id is not this route's."""
        if len(parts) != len(self.parts):
            return None
        texts = []
        for part, expected in zip(parts, self.parts, strict=True):
            if expected.startswith("{"):
                texts.append(part)
            elif part != expected:
                return None
        try:
            return msgspec.structs.astuple(msgspec.convert(texts, self._arguments, strict=False))
        except msgspec.ValidationError:
            return None


def route(
    pattern: str, *, for_admins: bool = False
) -> Callable[[Callable[[Casino, Reply, *Args], Awaitable[None]]], Route[*Args]]:
    return lambda handler: Route(pattern, handler, for_admins)


AnyRoute = Route[*tuple[Any, ...]]


def routes_in(*modules: ModuleType) -> list[AnyRoute]:
    """The routes that these modules define, for a cog's `routes`."""
    return [
        each
        for module in modules
        for each in vars(module).values()
        if isinstance(each, Route) and each.handler.__module__ == module.__name__
    ]


class Router:
    def __init__(self, casino: Casino) -> None:
        self._casino = casino
        self._routes: defaultdict[str, list[AnyRoute]] = defaultdict(list)  # by their first part

    def add(self, routes: Iterable[AnyRoute]) -> None:
        for each in routes:
            self._routes[each.parts[0]].append(each)

    async def answer(self, interaction: discord.Interaction) -> None:
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return
        data: Any = interaction.data
        async with self._casino.answering(interaction) as reply:
            require_no_flood(self._casino.ui.flood, interaction)
            found, arguments = self._find(data["custom_id"].split(":"))
            if found.for_admins:
                require_admin(interaction)
            await found.handler(self._casino, reply, *arguments)

    def _find(self, parts: list[str]) -> tuple[AnyRoute, tuple[Any, ...]]:
        for each in self._routes.get(parts[0], ()):
            if (arguments := each.arguments_in(parts)) is not None:
                return each, arguments
        command = _COMMANDS.get(parts[0], "blackjack")
        raise Refusal("That button is out of date. `/{command:raw}` takes you on from here.", command=command)
