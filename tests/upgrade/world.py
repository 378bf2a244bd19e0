"""Two servers under SimCord, with the same ids and the same calendar in every run.

The first release runs this file too, so it may use only the bot's public names.
"""

import itertools
import re
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

import discord
import simcord
from simcord.backend.serializers import message_payload

from bot.app import create_bot
from bot.settings import Settings

DATA = Path(__file__).resolve().parents[1] / "data" / "first-release"
NAMES = ("Ana", "Ben", "Cho", "Dev", "Eve", "Fay", "Gus", "Hal", "Ivy", "Zoë", "Kim", "Lou", "Max", "Ned")
CHANNELS = {
    "Club": (
        "lobby",
        "first-bet",
        "insurance",
        "pair",
        "double",
        "split",
        "together",
        "booked",
        "result",
        "emptied",
    ),
    "Other": ("hall",),
}
FIRST_ID = 1_200_000_000_000_000_001
BUTTON, MENU, TEXT_INPUT, TEXT = 2, 3, 4, 10
CLICK, FORM = 3, 5


def nested(value):
    """Every component in a message or a form."""
    if isinstance(value, list):
        for each in value:
            yield from nested(each)
    elif value:
        yield value
        for key in ("components", "component", "accessory"):
            yield from nested(value.get(key))


def text_of(components):
    """What a message says, without emphasis. Cards read `[As]`."""
    text = "\n".join(part["content"] for part in nested(components) if part["type"] == TEXT)
    return re.sub(r"<:card_(\w+):\d+>", r"[\1]", text).replace("**", "")


def controls(components):
    """The buttons that can be pressed, by label, and the menus, by id."""
    found = (part for part in nested(components) if part["type"] in (BUTTON, MENU))
    return {part.get("label") or part["custom_id"]: part for part in found if not part.get("disabled")}


def answer_to(result):
    return (result.followups or [result.response])[-1]


class World:
    def __init__(self, env):
        self.env, self.backend = env, env.backend
        self.channels, self._members = {}, {}
        with self._ids_from(FIRST_ID):
            self.users = {name: env.create_user(name) for name in ("Boss", *NAMES)}
            for server, channels in CHANNELS.items():
                guild = env.create_guild(server, id=self.backend.snowflake())
                admins = guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
                self.channels |= {name: guild.create_text_channel(name) for name in channels}
                for name, user in self.users.items():
                    roles = [admins] if name == "Boss" else []
                    self._members[guild.id, name] = guild.add_member(user, roles=roles)
            self.backend.create_thread(self.channels["together"].id, "thread", self.users["Boss"].id)
            (self.channels["thread"],) = self.channels["together"].threads

    def _ids_from(self, first):
        return patch.object(self.backend, "snowflake", itertools.count(first).__next__)

    def member(self, name, where):
        return self._members[self.channels[where].guild.id, name]

    def table(self, where):
        """The channel's table as it is now."""
        messages = self.backend.messages[self.channels[where].id].values()
        (table,) = (each for each in messages if "Leave" in controls(each.components))
        return table

    def keep(self, message, who, where):
        """A message as data, for `put_back` and `press`."""
        stored = self.backend.get_message(message.channel_id, message.id)
        kept = {"id": stored.id, "flags": stored.flags, "components": stored.components}
        return kept | {"who": who, "where": where}

    def put_back(self, kept):
        channel, author = self.channels[kept["where"]].id, self.backend.bot_user.id
        with self._ids_from(kept["id"]):
            self.backend.create_message(
                channel, author, components=kept["components"], flags=kept["flags"], broadcast=False
            )

    async def slash(self, who, where, command, /, **options):
        if "member" in options:
            options["member"] = self.member(options["member"], where)
        return await self.member(who, where).slash(self.channels[where], command, **options)

    async def press(self, who, kept, control, value=None):
        """Use a button or a menu as it was in `kept`, whatever the message shows by now."""
        part = controls(kept["components"])[control]
        data = {"custom_id": part["custom_id"], "component_type": part["type"]}
        if value is not None:
            data["values"] = [value]
        return await self._send(who, kept, CLICK, data)

    async def submit(self, who, kept, form, typed):
        """Send a form of one field, which was opened from `kept`."""
        (field,) = (part for part in nested(form["components"]) if part["type"] == TEXT_INPUT)
        entry = {"type": TEXT_INPUT, "id": 2, "custom_id": field["custom_id"], "value": typed}
        label = {"type": discord.ComponentType.label.value, "id": 1, "component": entry}
        return await self._send(who, kept, FORM, {"custom_id": form["custom_id"], "components": [label]})

    async def play(self, who, where, label):
        """Press a button of the table as it is now, late enough not to pass for a double tap."""
        await self.env.advance_time(0.5)
        return await self.press(who, self.keep(self.table(where), who, where), label)

    async def _send(self, who, kept, kind, data):
        channel = self.channels[kept["where"]]
        if kept["id"] not in self.backend.messages[channel.id]:
            raise AssertionError(f"The bot has deleted a message in #{kept['where']}.")
        message = dict(message_payload(self.backend, self.backend.get_message(channel.id, kept["id"])))
        message["components"] = kept["components"]
        return await self.member(who, kept["where"])._dispatch_interaction(
            kind, channel, data, extra={"message": message}, source_message_id=kept["id"]
        )


@asynccontextmanager
async def open_world(database, seconds=0, messages=(), emojis=()):
    """The bot starts `seconds` into SimCord's calendar, with these messages and emojis in Discord already."""
    setting = "database" if isinstance(database, Path) else "database_url"
    bot = create_bot(Settings(**{setting: database}, backups=0))
    stand_in = discord.AutoShardedClient(intents=discord.Intents(guilds=True), shard_count=1)
    try:
        async with simcord.run(stand_in) as env:
            world = World(env)
            await env.advance_time(seconds)
            for kept in messages:
                world.put_back(kept)
            for name in emojis:
                env.backend.create_application_emoji(name)
            await env.restart_bot(bot)
            yield world
    finally:
        await bot.close()
