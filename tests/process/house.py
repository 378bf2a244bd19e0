"""The real bot as its own process, a loopback Discord, and the steps that many tests share."""

import re
import sqlite3
from contextlib import asynccontextmanager, closing, contextmanager

from bot.app import create_bot
from bot.settings import Settings
from bot.ui.cards import EMOJI_NAMES
from bot.ui.commands import as_for_discord
from tests.databases import as_setting, faults, query
from tests.loopback import routes
from tests.loopback.process import as_variable
from tests.loopback.server import Loopback
from tests.loopback.warm import WarmBotProcess
from tests.process import rigged
from tests.process.crowd import CLOCKS
from tests.process.witness import picture, saved_tables, tables_in
from tests.waiting import PATIENCE_SECONDS

# One seat: 5 and 6 against 9 and 8, then 2, 3 and 4. Stand loses, and so does any one card.
ELEVEN = "5s 9d 6h 8c 2s 3s 4s"
# One seat: twenty against seventeen.
WINNER = "Ks 9d Qh 8c"


@asynccontextmanager
async def open_house(*, shards=1, env=None):
    """The bot is not started yet."""
    async with (
        Loopback(shards=shards) as discord,
        WarmBotProcess(discord, rigged.ENTRY_POINT, env=env) as bot,
    ):
        discord.deadline_seconds = PATIENCE_SECONDS
        for number, name in enumerate(EMOJI_NAMES.values(), 1):  # Drawing them is most of a start's work.
            discord.emojis[name] = {"id": str(number), "name": name}
        yield House(discord, bot)


class House:
    def __init__(self, discord, bot):
        self.discord, self.bot, self.faults = discord, bot, discord.faults
        self.move_to_a_new_server()

    def move_to_a_new_server(self):
        self.guild = self.discord.guild()
        self.channel = self.guild.channel()
        self.ana, self.ben = self.guild.member("ana"), self.guild.member("ben")
        self.admin = self.guild.member("admin", manage_server=True)

    @property
    def violations(self):
        """Those that name anything as new as this server's channel: an earlier test's retries come late."""
        return [
            request
            for request in self.discord.violations
            if max(map(int, re.findall(r"\d{15,}", request.path)), default=self.channel.id) >= self.channel.id
        ]

    async def until(self, condition):
        return await self.discord.until(condition)

    async def start(self):
        """Return once it has resumed its tables."""
        starts = self.bot.output.count("Dealing.")
        await self.bot.start()
        await self.until(lambda: self.bot.output.count("Dealing.") > starts)

    async def register_commands(self):
        """As a start would, without one."""
        bot = create_bot(Settings(**as_setting(self.bot.database)))
        await bot.add_cogs()
        commands = await as_for_discord(bot.tree)
        routes.put_commands(self.discord, routes.Call({}, commands, [], {}))

    async def stop(self):
        assert await self.bot.terminate() == 0

    async def command(self, *argv, **env):
        """Another `blackjack-dealer` on the same database, with no token unless given. (exit code, output)"""
        env = as_variable(self.bot.database) | {"DISCORD_TOKEN": None} | env
        async with WarmBotProcess(self.discord, argv=[str(part) for part in argv], env=env) as process:
            process.spawn()
            return await process.wait(), process.output

    async def refusal(self, *argv, **env):
        """The one line with which a command fails."""
        code, output = await self.command(*argv, **env)
        assert code == 1, output
        assert output.startswith("Error: ") and output.count("\n") == 1, output
        return output

    def stack(self, cards):
        (self.bot.directory / "cards").write_text(cards)

    async def deal(self, cards, *players, pace="in order"):
        """Deal to Ana, or to these players, for 100 each. Returns the table's message."""
        self.stack(cards)
        await told(self.admin.slash(self.channel, "casino table", pace=pace, **CLOCKS))
        for player in players or [self.ana]:
            await told(player.slash(self.channel, "blackjack", bet="100"))
        await told(player.click(self.channel.table, "Deal"))
        await self.shows_the_newest()
        return self.channel.table

    def is_up_to_date(self, channel):
        saved = saved_tables(self.bot.database)[channel.id]
        return [picture(table).revision for table in tables_in(channel)] == [saved.revision]

    async def shows_the_newest(self):
        """Wait until the channel has exactly one table, on the saved state, and return its picture."""
        await self.until(lambda: self.is_up_to_date(self.channel))
        return picture(self.channel.table)

    def entries(self, player, kind):
        """The amounts, in chips, of a player's ledger entries of one kind."""
        sql = "SELECT amount / 100 FROM ledger WHERE user = ? AND kind = ? ORDER BY id"
        return [amount for (amount,) in query(self.bot.database, sql, player.id, kind)]

    def audit(self):
        assert not faults(self.bot.database)

    @contextmanager
    def database_locked(self):
        with closing(sqlite3.connect(self.bot.database, timeout=PATIENCE_SECONDS)) as db:
            db.execute("BEGIN IMMEDIATE")
            yield


async def told(*answers):
    """Wait until each action has something to read, deferred or not. One answer comes back alone."""
    for answer in answers:
        await answer.settled()
        assert not answer.missed
    return answers if len(answers) > 1 else answers[0]


def anything_of(answer):
    """A fault's pattern for the requests that use this interaction's token."""
    return f"*/{answer.interaction.token}*"
