"""The bot: its parts wired together, started and stopped."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

import discord
import yarl
from aiohttp import web
from discord import app_commands
from discord.ext import commands

from bot.bank.bank import Bank
from bot.bank.channels import drop_channel
from bot.bank.scheduler import Scheduler
from bot.dealer import lifecycle
from bot.dealer.dealer import Dealer
from bot.dealer.table_admin import TableAdmin
from bot.dealer.view import TableView
from bot.engine.shoe import Shuffle, fair_shuffle
from bot.features.backups.daily import DailyBackup
from bot.features.community.service import CommunityService
from bot.features.imports.importer import Importer
from bot.features.privacy.member_data import finish_erasures
from bot.features.privacy.removed_servers import RemovedServers
from bot.features.records import scoring
from bot.features.records.grader import Grader
from bot.features.records.rounds import keep_records
from bot.features.tournaments import organising
from bot.features.tournaments.runner import TournamentRunner
from bot.runtime.fair_queue import FILES, FairQueue
from bot.runtime.workers import Tasks, TwoLaneWorker, Worker
from bot.settings import Settings
from bot.store.database import Database
from bot.store.errors import StorageError
from bot.store.queries.postings import Postings
from bot.store.scratch import clear_scratch
from bot.text.refusal import Refusal
from bot.ui.billboard import DiscordBillboard
from bot.ui.cards import CardEmojis
from bot.ui.casino import Casino
from bot.ui.chat import ChatTracker
from bot.ui.clock import DiscordClock
from bot.ui.commands import Tree
from bot.ui.discord_internals import (
    let_discord_count_shards,
    skim_clicked_messages,
    wait_before_reidentifying,
)
from bot.ui.discord_port import LiveDiscordPort
from bot.ui.health import serve_health
from bot.ui.hint_messages import HintMessages
from bot.ui.invite import PERMISSIONS, invite_link
from bot.ui.layout import Panel
from bot.ui.limits import FloodGuard, RequestPacer
from bot.ui.metrics import Metrics
from bot.ui.presence import Presence
from bot.ui.router import Router
from bot.ui.screens.screen import ScreenTools
from bot.ui.screens.screens import Screens
from bot.ui.translation import CommandTranslator, Localizers
from cogs.admin.commands import AdminCog, StaffCog
from cogs.coach.commands import CoachCog
from cogs.community.admin_alerts import let_go_of_deleted
from cogs.community.commands import CommunityCog
from cogs.community.lobby import lobby
from cogs.community.news import news_panel
from cogs.fair.commands import FairCog
from cogs.help.commands import HelpCog
from cogs.privacy.commands import PrivacyCog
from cogs.records.commands import RecordsCog
from cogs.table.commands import TableCog
from cogs.table.message import reminder, table_panel
from cogs.tournaments.commands import TournamentsCog
from cogs.tournaments.event import event_panel
from cogs.tournaments.table import contest_panel
from cogs.wallet.commands import WalletCog

__all__ = ["PERMISSIONS", "create_bot", "invite_link"]

log = logging.getLogger(__name__)

FEATURES = (
    TableCog,
    CoachCog,
    FairCog,
    HelpCog,
    WalletCog,
    RecordsCog,
    TournamentsCog,
    CommunityCog,
    PrivacyCog,
    StaffCog,
    AdminCog,
)  # in the order of /help


def create_bot(settings: Settings, *, shuffle: Shuffle = fair_shuffle) -> "BlackjackBot":
    """The real bot, not yet logged in. `shuffle` orders each new shoe; tests pass `stacked(...)`."""
    return BlackjackBot(settings, shuffle)


def _draw_table(emojis: CardEmojis, view: TableView) -> Panel:
    return table_panel(emojis, view) if view.ref.plays_for_the_season else contest_panel(emojis, view)


class BlackjackBot(commands.AutoShardedBot):
    def __init__(
        self, settings: Settings, shuffle: Shuffle = fair_shuffle, *, processes: bool = False
    ) -> None:
        """With `processes`, the coach and the charts run outside this process (see `Worker`)."""
        self._clock = clock = DiscordClock()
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
            http_trace=clock.response_watcher(),
        )
        self.shard_ids = list(settings.shard_ids) if settings.shard_ids else None
        chat = ChatTracker()
        skim_clicked_messages(self, chat.note_newest)
        self._settings = settings
        self._database = database = Database(settings.backend, settings.own_shards)
        database.on_displaced = self._step_down
        self.displaced = False  # by another process, and so closed
        self._health: web.AppRunner | None = None
        self._connected: dict[int, bool] = {}  # by shard, once it has connected
        self._resumed = False
        self._launching: asyncio.Task[None] | None = None
        self._stopping: asyncio.Task[None] | None = None

        bank, tasks, pacer, emojis = (
            Bank(database, clock),
            Tasks(),
            RequestPacer(database.shards.share),
            CardEmojis(),
        )
        dealer, localizers = Dealer(bank, shuffle, self._is_reachable), Localizers(bank)
        slow, bulk = TwoLaneWorker(own_process=processes), Worker(own_process=processes)
        self._scheduler = Scheduler(bank)
        clock.on_corrected = self._scheduler.look
        self._backup = DailyBackup(bank, self._scheduler, settings.backup_plan, own_process=processes)
        self._removals = RemovedServers(
            bank, self._scheduler, self._is_in, erase=settings.erase_removed_servers
        )
        keep_records(bank.listeners)
        scoring.keep_up(bank, tasks)
        finish_erasures(bank, self._scheduler)
        draw, remind = partial(_draw_table, emojis), partial(reminder, emojis)
        start_clock = partial(dealer.act, action=lifecycle.start_clock)
        tools = ScreenTools(self, clock, draw, remind, pacer, Postings(database), chat, start_clock)
        table_admin, grader, presence = (
            TableAdmin(bank, dealer),
            Grader(bank, slow, tasks),
            Presence(clock, pacer),
        )
        port = LiveDiscordPort(self, news_panel, lobby, localizers, pacer, presence)
        community = CommunityService(bank, self._scheduler, table_admin, grader, port, self._is_reachable)
        self._director = TournamentRunner(bank, dealer, community, DiscordBillboard(port, event_panel))
        self.casino = Casino(
            bank=bank,
            dealer=dealer,
            table_admin=table_admin,
            grader=grader,
            importer=Importer(bank, self._scheduler, bulk),
            community=community,
            port=port,
            screens=Screens(tools, bank.listeners),
            chat=chat,
            clock=clock,
            hints=HintMessages(clock),
            localizers=localizers,
            emojis=emojis,
            presence=presence,
            flood=FloodGuard(clock),
            metrics=Metrics(),
            tasks=tasks,
            quick=Worker(own_process=processes),
            slow=slow,
            bulk=bulk,
            files=FairQueue(FILES, at_once=3),
            privacy_url=settings.privacy_url,
            contact=settings.contact,
        )
        self._router = Router(self.casino)
        assert isinstance(self.tree, Tree)
        self._tree = self.tree
        self._tree.casino = self.casino

    async def add_features(self) -> None:
        for feature in FEATURES:
            await self.add_cog(feature(self.casino))
            self._router.add(feature.routes)
        await self.tree.set_translator(CommandTranslator())

    async def setup_hook(self) -> None:
        casino, settings = self.casino, self._settings
        is_new = not settings.database.exists()
        if settings.health_port:
            address = settings.health_host, settings.health_port
            self._health = await serve_health(*address, casino, self._database, self._gateway_up)
        await self.add_features()
        await self._database.open()
        await casino.screens.note_restart()
        clear_scratch(self._database.engine.scratch)
        if self._database.shards.leads:
            await self._tree.register()
            casino.tasks.start(casino.emojis.upload(self))
        else:
            casino.tasks.start(casino.emojis.wait_for_upload(self))
        casino.tasks.start(self._backup.begin(new_database=is_new))
        self._scheduler.start()

    async def launch_shards(self) -> None:
        if self._settings.shards is None:
            let_discord_count_shards(self)
        self._launching = asyncio.create_task(super().launch_shards())
        try:
            await asyncio.wait([self._launching])
        finally:
            self._launching.cancel()
        if not self.displaced:
            self._launching.result()
            wait_before_reidentifying(self, self._wait_to_identify, self.casino.tasks.start)

    def is_closed(self) -> bool:
        """A displaced bot answers nothing more, since the same clicks reach the one that took over."""
        return self.displaced or super().is_closed()

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        await self._wait_to_identify(shard_id, initial=initial)
        await super().launch_shard(gateway, shard_id, initial=initial)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Too late to wait: the socket is open by now, and discord.py closes one that stays idle."""

    async def _wait_to_identify(self, shard_id: int, *, initial: bool = False) -> None:
        if (seconds := await self._database.engine.book_identify()) is None:
            await super().before_identify_hook(shard_id, initial=initial)
        else:
            await asyncio.sleep(seconds)

    def _step_down(self) -> None:
        if not self._stopping:
            log.warning("Another process may have taken over or restored a backup, so this one starts again.")
            self.displaced = True
            if self._launching:  # discord.py would go on trying for ever.
                self._launching.cancel()
            self._stopping = asyncio.create_task(self._stop())

    async def close(self) -> None:
        self._stopping = self._stopping or asyncio.create_task(self._stop())
        await asyncio.shield(self._stopping)

    async def _stop(self) -> None:
        casino = self.casino
        await casino.dealer.stop()
        await self._scheduler.stop()
        await casino.tasks.stop()
        await self._database.close()
        await casino.screens.stop()
        casino.quick.close()
        casino.slow.close()
        casino.bulk.close()
        if self._health:
            await self._health.cleanup()
        await super().close()

    def _is_reachable(self, server: int) -> bool:
        guild = self.get_guild(server)
        if guild and guild.unavailable:
            return False
        return self._connected.get((server >> 22) % self.shard_count, True)

    def _is_in(self, bot: int, server: int) -> bool | None:
        """Discord lists a server that is having an outage too, so that one counts."""
        if bot != self.application_id or not self.is_ready() or not all(self._connected.values()):
            return None
        return self.get_guild(server) is not None

    def _gateway_up(self) -> bool:
        return sum(self._connected.values()) == len(self.shard_ids or range(self.shard_count or 1))

    async def on_ready(self) -> None:
        if not self._resumed:  # It fires again after a long outage.
            self._resumed = True
            await self.casino.dealer.resume()
            self._scheduler.note_connected()
            self._log_readiness()

    def _log_readiness(self) -> None:
        if self.application and self.application.interactions_endpoint_url:
            log.error("Connected, but an Interactions Endpoint URL takes every click. Run `doctor`.")
        elif self._database.shards.leads and not self._tree.registered:
            log.warning("Connected, but commands may be missing or outdated until Discord takes the sync.")
        else:
            log.info("Dealing. Servers: %d. Shards: %d.", len(self.guilds), len(self.shards))

    async def on_shard_connect(self, shard: int) -> None:
        self._connected[shard] = True

    async def on_shard_resumed(self, shard: int) -> None:
        self._connected[shard] = True

    async def on_shard_disconnect(self, shard: int) -> None:
        self._connected[shard] = False

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self._router.answer(interaction)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._lose_channel(channel.guild.id, channel.id)
        await self._let_go_of_deleted(channel.guild)

    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await self._let_go_of_deleted(role.guild)

    async def _let_go_of_deleted(self, guild: discord.Guild) -> None:
        with suppress(Refusal):  # Then it is noticed when it is next needed.
            await let_go_of_deleted(self.casino, guild)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.casino.screens.lose_thread(event.thread_id)
        await self._lose_channel(event.guild_id, event.thread_id)

    async def _lose_channel(self, server: int, channel: int) -> None:
        await self.casino.table_admin.lose_tables(server, channel)
        with suppress(StorageError):
            await self.casino.bank.write(server, drop_channel, channel)
            await self.casino.bank.write(server, organising.lose_channel, channel)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._removals.note_presence(guild.id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self._removals.note_presence(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """A kick, a ban or a deleted server. discord.py sends it neither for an outage nor at a start."""
        if not guild.unavailable:  # Of one that the bot could not see, it cannot be sure.
            await self._removals.note_removal(self.application_id or 0, guild.id)
        await self.casino.table_admin.lose_tables(guild.id)
