"""Commands that are typed out in full, such as `/blackjack bet:100`.

Discord turns such a line into the command. SimCord's page does so only through its menu, and posts the rest
as chat, so they are picked out of the chat here.
"""

import re
from collections import deque
from collections.abc import Mapping
from typing import Any

import discord
import simcord
from discord import AppCommandOptionType, app_commands

from bot.text.localizer import Localizer
from bot.text.messages import layout, msg
from bot.text.refusal import Refusal

AnyCommand = app_commands.Command[Any, ..., Any]

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class TypedCommands:
    def __init__(
        self,
        env: simcord.Env,
        tree: app_commands.CommandTree[Any],
        channel: simcord.ChannelHandle,
        players: list[simcord.MemberActor],
        guide: simcord.MemberActor,
        roles: Mapping[str, simcord.RoleHandle],
        localizer: Localizer,
    ) -> None:
        """The guide answers a line that is not a command."""
        self._localizer = localizer
        self._channel, self._guide = channel, guide
        self._players = {player.id: player for player in players}
        self._roles = {name.lower(): role for name, role in roles.items()}
        self._commands = {
            command.qualified_name: command
            for command in tree.walk_commands()
            if isinstance(command, app_commands.Command)
        }
        self._waiting: deque[int] = deque()
        env.backend.subscribers.append(self._overhear)

    async def run_waiting(self) -> None:
        while self._waiting:
            wanted = self._waiting.popleft()
            for message in self._channel.history():
                if message.id == wanted:
                    await self._run(message)

    def _overhear(self, event: str, payload: Mapping[str, Any]) -> None:
        from_player = event == "MESSAGE_CREATE" and int(payload["author"]["id"]) in self._players
        if from_player and payload["content"].lstrip().startswith("/"):
            self._waiting.append(int(payload["id"]))

    async def _run(self, message: discord.Message) -> None:
        player = self._players[message.author.id]
        try:
            name, options = self._read(message.content, player)
            await player.slash(self._channel, name, **options)
        except Refusal as refusal:
            problem = refusal.message
        except simcord.SetupError as error:
            problem = msg("Discord would not send that: {reason}", reason=str(error)[:500])
        else:
            await player.delete(message)
            return
        await self._guide.send(self._channel, self._localizer.say(problem))

    def _read(self, line: str, player: simcord.MemberActor) -> tuple[str, dict[str, object]]:
        words = line.strip().removeprefix("/").split()
        for length in (1, 2):
            if command := self._commands.get(" ".join(words[:length]).lower()):
                break
        else:
            raise Refusal("There is no such command. Type `/` to choose one.")
        name = command.qualified_name
        if name not in player.available_commands(self._channel):
            raise Refusal("`/{name:raw}` is for admins. Choose Ana in the menu at the top.", name=name)
        return name, self._options(command, " ".join(words[length:]))

    def _options(self, command: AnyCommand, typed: str) -> dict[str, object]:
        parameters = {parameter.display_name: parameter for parameter in command.parameters}
        # A name starts with a letter, so the hour of `friday 20:00` is not one.
        unnamed, *pairs = re.split(r"(?:^|\s)([a-z][a-z_0-9]*):\s*", typed)
        texts = dict(zip(pairs[::2], pairs[1::2], strict=True))
        if unnamed:  # As in Discord, a value with no name goes to the first option.
            texts[next(iter(parameters), "")] = unnamed
        if not texts.keys() <= parameters.keys():
            name, names = command.qualified_name, [layout("`{name:raw}:`", name=name) for name in parameters]
            if not names:
                raise Refusal("`/{name:raw}` takes no options.", name=name)
            raise Refusal("`/{name:raw}` takes {options:list}.", name=name, options=names)
        return {name: self._value(parameters[name], text) for name, text in texts.items()}

    def _value(self, parameter: app_commands.Parameter, text: str) -> object:
        name = parameter.display_name
        known: Mapping[str, object]
        if parameter.choices:
            known = {choice.name.lower(): choice.value for choice in parameter.choices}
            if text in known.values():  # A label can say more than anybody would type.
                return text
        elif parameter.type is AppCommandOptionType.boolean:
            known = _TRUTHS
        elif parameter.type is AppCommandOptionType.user:
            known = {player.name.lower(): player for player in self._players.values()}
        elif parameter.type is AppCommandOptionType.role:
            known = self._roles
        elif parameter.type is AppCommandOptionType.channel:
            known = {str(self._channel.name): self._channel}
        elif parameter.type is AppCommandOptionType.string:
            return text
        elif parameter.type is AppCommandOptionType.integer:
            if not re.fullmatch(r"-?\d{1,15}", text):
                raise Refusal("`{name:raw}:` takes a whole number.", name=name)
            return int(text)
        else:
            raise Refusal("For `{name:raw}:`, type `/` and choose the command from the menu.", name=name)
        try:
            return known[text.lower().lstrip("@#")]
        except KeyError:
            raise Refusal(
                "`{name:raw}:` takes one of these: {values:list}.", name=name, values=list(known)
            ) from None
