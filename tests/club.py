"""A server with the real bot in it, under SimCord, and the words that tests use to play there."""

import re
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import discord
import simcord

from bot.app import create_bot
from bot.cli.demo.locales import give_locales
from bot.settings import Settings
from bot.store.sqlite.schema import open_for_writing
from bot.ui.cards import EMOJI_NAMES
from tests.databases import as_setting, is_file
from tests.databases import faults as books_faults
from tests.shoes import fixed
from tests.virtual_time import virtual_time

NAMES = ("Ana", "Ben", "Cho", "Dev", "Eve", "Fay", "Gus", "Hal")


def parts(message):
    """Every component of a message, nested ones too."""

    def walk(components):
        for component in components:
            yield component
            yield from walk(component.get("components", ()))

    return list(walk(each if isinstance(each, dict) else each.to_dict() for each in message.components))


def said(what):
    """The text of a message, or of an interaction's last answer, without emphasis. Cards read `[As]`."""
    if isinstance(what, simcord.InteractionResult):
        what = (what.followups or [what.response])[-1]
    return re.sub(r"<:card_(\w+):\d+>", r"[\1]", raw_text(what)).replace("**", "")


def raw_text(message):
    return "\n".join(
        [message.content, *(part["content"] for part in parts(message) if part["type"] == 10)]
    ).strip()


def buttons(message, *, enabled=True):
    return [
        part["label"]
        for part in parts(message)
        if part["type"] == 2 and not (enabled and part.get("disabled"))
    ]


def options(message):
    """The values that a message's menus offer."""
    return [option["value"] for part in parts(message) for option in part.get("options", ())]


def refused(result):
    """The text of an answer that must be private."""
    answer = (result.followups or [result.response])[-1]
    assert answer.ephemeral, said(answer)
    return said(answer)


class Club:
    def __init__(self, env, make_bot, name="Club"):
        self.env, self._make_bot = env, make_bot
        self.locales = {}  # by member's id
        self.guild = env.create_guild(name)
        self.channel = self.guild.create_text_channel("casino")
        self.admins = self.guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
        self.boss = self.guild.add_member(env.create_user("Boss"), roles=[self.admins])
        self.players = [self.member(name) for name in NAMES]
        self.ana, self.ben, self.cho = self.players[:3]

    def member(self, name, **options):
        return self.guild.add_member(self.env.create_user(name, **options))

    def another_server(self):
        return Club(self.env, self._make_bot, "Other")

    def tables(self, channel=None):
        public = (message for message in (channel or self.channel).history() if not message.flags.ephemeral)
        return [message for message in public if "Leave" in buttons(message, enabled=False)]

    @property
    def table(self):
        (table,) = self.tables()
        return table

    @property
    def text(self):
        return said(self.table)

    @property
    def buttons(self):
        return buttons(self.table)

    async def slash(self, who, command, /, **options):
        return await who.slash(self.channel, command, **options)

    async def admin(self, command, /, **options):
        return await self.slash(self.boss, f"casino {command}", **options)

    async def bet(self, who, amount=100):
        return await self.slash(who, "blackjack", bet=str(amount))

    async def press(self, who, *labels):
        for label in labels:
            result = await who.click(self.table, label=label)
        return result

    async def deal(self, *who, bet=100):
        """Seat these players (Ana by default) at a new table and deal."""
        for player in who or (self.ana,):
            await self.bet(player, bet)
        return await self.press(player, "Deal")

    async def press_old(self, who, message, label):
        """Click a button as it was in `message`, which a client that is behind can do."""
        (button,) = (part for part in parts(message) if part.get("label") == label)
        now = self.env.backend.get_message(message.channel.id, message.id)
        payload = dict(simcord.backend.serializers.message_payload(self.env.backend, now))
        payload["components"] = [component.to_dict() for component in message.components]
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return await who._dispatch_interaction(
            3, self.channel, data, extra={"message": payload}, source_message_id=now.id
        )

    async def balance(self, who):
        answer = said((await self.slash(self.boss, "balance", member=who)).response)
        return float(re.search(r"(?:has|have) ([\d,.]*\d)", answer)[1].replace(",", ""))

    async def stats(self, who, **options):
        """The text of `/stats`, and of the details behind its button."""
        page = (await self.slash(who, "stats", **options)).response
        return f"{said(page)}\n{said(await who.click(page, label='Details'))}"

    async def grant(self, who, amount):
        await self.admin("set", member=who, amount=str(amount), reason="test")

    async def permit(self, role, **permissions):
        """Change some of a role's permissions."""
        held = discord.Permissions(self.env.backend.get_role(self.guild.id, role.id).permissions)
        held.update(**permissions)
        self.env.backend.edit_role(self.guild.id, role.id, {"permissions": held.value})
        await self.env.settle()

    async def deny_threads(self):
        await self.permit(self.guild.default_role, create_public_threads=False)
        for role in self.env.bot.get_guild(self.guild.id).me.roles[1:]:
            await self.permit(role, create_public_threads=False)

    async def let_roles_be_given(self):
        await self.permit(self.admins, manage_roles=True)

    def holders(self, role):
        members = self.env.backend.get_guild(self.guild.id).members
        return [
            player.name
            for player in self.players
            if player.id in members and role.id in members[player.id].role_ids
        ]

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def restart(self):
        """As after a crash: the old bot is not asked to stop."""
        await self.env.restart_bot(self._make_bot())

    async def download(self, result):
        (attachment,) = (result.followups or [result.response])[-1].attachments
        return await attachment.read()

    def requests_since(self, count):
        return [f"{request.method} {request.path}" for request in self.env.http_requests[count:]]


@cache
def new_database():
    """Running the migrations for each test would take a quarter of its time."""
    with TemporaryDirectory() as folder:
        open_for_writing(path := Path(folder, "new.db")).close()
        return path.read_bytes()


async def _untranslated(tree):
    """Translating the commands would take half of each test's time, and has tests of its own."""
    return [command.to_dict(tree) for command in tree.get_commands()]


@asynccontextmanager
async def open_club(database, cards="", shuffle=None, cards_uploaded=True, **settings):
    """Every shoe has `cards` on top. On the way out, the books must balance."""
    bots, settings = [], {"backups": 0} | settings
    if is_file(database) and not database.exists():
        database.touch(0o600)
        database.write_bytes(new_database())

    def make_bot():
        bots.append(create_bot(Settings(**as_setting(database), **settings), shuffle=shuffle or fixed(cards)))
        return bots[-1]

    try:
        with patch("bot.ui.commands.as_for_discord", _untranslated), virtual_time():
            starting = simcord.run(make_bot())
            for name in EMOJI_NAMES.values() if cards_uploaded else ():  # Drawing them takes long too.
                starting._env.backend.create_application_emoji(name)
            async with starting as env:
                club = Club(env, make_bot)
                give_locales(env, lambda user: club.locales.get(user, "en-US"))
                yield club
        assert books_faults(database) == []
    finally:
        for bot in bots:
            await bot.close()
