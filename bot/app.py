"""The bot: its parts wired together, started and stopped."""

import asyncio
import logging
from contextlib import suppress

import discord
from aiohttp import web
from discord import app_commands
from discord.ext import commands

from bot.balances.importer import Importer
from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS
from bot.bank.configure import drop_channel
from bot.dealer.dealer import Dealer
from bot.engine.shoe import Shuffle, fair_shuffle
from bot.health import serve_health
from bot.records.grader import Grader
from bot.settings import Settings
from bot.store import backups
from bot.store.database import Database, StorageTrouble
from bot.store.postings import Postings
from bot.store.schema import UnusableDatabase, explained
from bot.ui.cards import Faces
from bot.ui.casino import Casino
from bot.ui.commands import Tree
from bot.ui.limits import FloodGuard, Pacer
from bot.ui.metrics import Metrics
from bot.ui.presence import Presence
from bot.ui.reply import DISCORD_TROUBLE
from bot.ui.router import route_interaction
from bot.ui.screens import Screens
from bot.ui.shortcut import skim_clicked_messages
from bot.workers import Tasks, Worker
from cogs.admin import Admin
from cogs.play import Play
from cogs.players import Players

__all__ = ["create_bot"]

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)


def create_bot(settings: Settings, *, shuffle: Shuffle = fair_shuffle) -> "BlackjackBot":
    """The real bot, not yet logged in. `shuffle` orders each new shoe; tests pass `stacked(...)`."""
    return BlackjackBot(settings, shuffle)


def invite_link(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)


def _now() -> float:
    return discord.utils.utcnow().timestamp()


class BlackjackBot(commands.AutoShardedBot):
    def __init__(
        self, settings: Settings, shuffle: Shuffle = fair_shuffle, *, processes: bool = False
    ) -> None:
        """With `processes`, the coach and the charts run outside this process (see `Worker`)."""
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            shard_count=settings.shards or 1,
        )
        skim_clicked_messages(self)
        self._settings = settings
        self._database = database = Database(settings.database)
        self._health: web.AppRunner | None = None
        self._connected: dict[int, bool] = {}  # by shard, once it has connected
        self._resumed = False
        self._stopping: asyncio.Task[None] | None = None

        dealer, faces, pacer, tasks = Dealer(database, _now, shuffle), Faces(), Pacer(), Tasks()
        slow = Worker(own_process=processes)
        self.casino = Casino(
            bank=Bank(database, _now),
            dealer=dealer,
            grader=Grader(database, slow, tasks),
            importer=Importer(database, _now, slow, tasks),
            screens=Screens(self, Postings(database), _now, faces, pacer),
            faces=faces,
            presence=Presence(_now, pacer),
            flood=FloodGuard(_now),
            metrics=Metrics(),
            tasks=tasks,
            quick=Worker(own_process=processes),
            slow=slow,
        )
        dealer.on_change = self.casino.screens.redraw
        dealer.is_cut_off = lambda server: not self._connected.get((server >> 22) % self.shard_count, True)
        dealer.on_round_end = self.casino.grader.round_ended

    async def setup_hook(self) -> None:
        casino, settings, tree = self.casino, self._settings, self.tree
        is_new = not settings.database.exists()
        await self._database.open()
        if settings.health_port:
            address = settings.health_host, settings.health_port
            self._health = await serve_health(*address, casino, self._database, self._gateway_up)
        assert isinstance(tree, Tree)
        tree.casino = casino
        for cog in (Play(self, casino), Players(casino), Admin(casino)):
            await self.add_cog(cog)
        try:
            await tree.sync_if_changed()
        except DISCORD_TROUBLE as trouble:
            log.error("The commands could not be synced, so Discord keeps the ones it had: %r", trouble)
        casino.tasks.start(casino.faces.upload(self))
        casino.tasks.start(self._keep_house(skip_today=is_new))

    async def launch_shards(self) -> None:
        if self._settings.shards is None:
            self.shard_count = None  # type: ignore[assignment]  # discord.py then asks Discord how many.
        await super().launch_shards()

    async def close(self) -> None:
        self._stopping = self._stopping or asyncio.create_task(self._stop())
        await asyncio.shield(self._stopping)

    async def _stop(self) -> None:
        casino = self.casino
        await casino.dealer.stop()
        await casino.tasks.stop()
        await self._database.close()
        await casino.screens.stop()
        casino.quick.close()
        casino.slow.close()
        if self._health:
            await self._health.cleanup()
        await super().close()

    async def _keep_house(self, *, skip_today: bool) -> None:
        """At start and then each UTC day: carry on with imports, and take the backup."""
        path, keep = self._settings.database, self._settings.backups
        while True:
            with suppress(StorageTrouble):
                await self.casino.importer.tidy()
            if keep and not skip_today:
                try:
                    with explained(path, "back up"):
                        if copy := await asyncio.to_thread(backups.save_daily, path, _now(), keep):
                            log.info("Saved the daily backup as %s.", copy)
                except UnusableDatabase as error:
                    log.error("There is no backup today. %s", error)
            skip_today = False
            await asyncio.sleep(DAY_SECONDS - _now() % DAY_SECONDS + 3600)

    def _gateway_up(self) -> bool:
        return sum(self._connected.values()) == self.shard_count

    async def on_ready(self) -> None:
        if not self._resumed:  # It fires again after a long outage.
            self._resumed = True
            await self.casino.dealer.resume()
            log.info("Dealing. Servers: %d. Shards: %d.", len(self.guilds), len(self.shards))

    async def on_shard_connect(self, shard: int) -> None:
        self._connected[shard] = True

    async def on_shard_resumed(self, shard: int) -> None:
        self._connected[shard] = True

    async def on_shard_disconnect(self, shard: int) -> None:
        self._connected[shard] = False

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await route_interaction(self.casino, interaction)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._lose_channel(channel.guild.id, channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._lose_channel(event.guild_id, event.thread_id)

    async def _lose_channel(self, server: int, channel: int) -> None:
        await self.casino.dealer.lose_tables(server, channel)
        with suppress(StorageTrouble):
            await self.casino.bank.write(server, drop_channel, channel)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.casino.dealer.lose_tables(guild.id)
