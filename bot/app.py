"""The bot: its parts wired together, started and stopped."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

import discord
import yarl
from discord import app_commands
from discord.ext import commands

from bot.bank.events import SettingsChanged
from bot.core import build_core
from bot.dealer import lifecycle
from bot.dealer.view import TableChanged
from bot.engine.shoe import Shuffle, fair_shuffle
from bot.features import Core, HostOptions
from bot.features.records.milestones import Milestones
from bot.runtime.workers import Tasks
from bot.settings import Settings
from bot.store.database import Database
from bot.store.queries.postings import Postings
from bot.store.scratch import clear_scratch
from bot.ui.cards import CardEmojis
from bot.ui.casino import UI, Casino
from bot.ui.chat import ChatTracker
from bot.ui.clock import DiscordClock
from bot.ui.commands import Tree
from bot.ui.discord_internals import (
    let_discord_count_shards,
    skim_clicked_messages,
    wait_before_reidentifying,
)
from bot.ui.discord_port import LiveDiscordPort
from bot.ui.hint_messages import HintMessages
from bot.ui.layout import Renderers
from bot.ui.limits import FloodGuard, RequestPacer
from bot.ui.metrics import Metrics
from bot.ui.painter import Painter
from bot.ui.presence import Presence
from bot.ui.router import Router
from bot.ui.screens.news import RoundNews
from bot.ui.screens.screen import ScreenTools
from bot.ui.screens.screens import Screens
from bot.ui.translation import CommandTranslator, Localizers
from cogs.admin.commands import AdminCog, StaffCog
from cogs.challenge.commands import ChallengeCog
from cogs.coach.commands import CoachCog
from cogs.community.commands import CommunityCog
from cogs.fair.commands import FairCog
from cogs.help.commands import HelpCog
from cogs.privacy.commands import PrivacyCog
from cogs.records.commands import RecordsCog
from cogs.table.commands import TableCog
from cogs.table.message import reminder
from cogs.tournaments.commands import TournamentsCog
from cogs.training.commands import TrainingCog
from cogs.wallet.commands import WalletCog

log = logging.getLogger(__name__)

# In the order of /help.
COGS = (
    TableCog,
    ChallengeCog,
    CoachCog,
    TrainingCog,
    FairCog,
    HelpCog,
    WalletCog,
    RecordsCog,
    TournamentsCog,
    CommunityCog,
    PrivacyCog,
    StaffCog,
    AdminCog,
)


def create_bot(settings: Settings, *, shuffle: Shuffle = fair_shuffle) -> "BlackjackBot":
    """Build the bot, not yet logged in. `shuffle` orders each new shoe; tests pass `stacked(...)`."""
    return BlackjackBot(settings, shuffle)


class BlackjackBot(commands.AutoShardedBot):
    def __init__(
        self, settings: Settings, shuffle: Shuffle = fair_shuffle, *, processes: bool = False
    ) -> None:
        """With `processes`, the coach and the charts run outside this process (see `Worker`)."""
        clock = DiscordClock()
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
        self._settings = settings
        self._database = database = Database(settings.backend, settings.own_shards)
        database.on_displaced = self._step_down
        self.displaced = False  # True once another process has taken over.
        self._stop_health: Callable[[], Awaitable[None]] | None = None
        self._resumed = False
        self._launching: asyncio.Task[None] | None = None
        self._stopping: asyncio.Task[None] | None = None

        options = HostOptions(settings.backup_plan, settings.erase_removed_servers, processes)
        core = build_core(database, clock, shuffle, options)
        clock.on_corrected = core.scheduler.wake
        pacer = RequestPacer(database.shards.share)
        ui = self._build_ui(core, clock, pacer)
        core.discord = self._port = LiveDiscordPort(
            self, ui.renderers, ui.localizers, pacer, ui.presence, ui.painter
        )
        skim_clicked_messages(self, ui.chat.record_newest)
        self.casino = Casino(core, ui, core.workers)
        self._router = Router(self.casino)
        assert isinstance(self.tree, Tree)
        self._tree = self.tree
        self._tree.casino = self.casino

    def _build_ui(self, core: Core, clock: DiscordClock, pacer: RequestPacer) -> UI:
        chat, emojis, localizers = ChatTracker(), CardEmojis(), Localizers(core.bank)
        painter, hints = Painter(core.workers.quick, clock), HintMessages(clock, core.tasks)
        renderers: Renderers = {}
        screens = Screens(
            ScreenTools(
                self,
                clock,
                Tasks(),
                draw=lambda view: renderers[type(view.ref.kind)](view),
                remind=partial(reminder, emojis),
                pacer=pacer,
                postings=Postings(self._database),
                chat=chat,
                painter=painter,
                news=RoundNews(core.service(Milestones), clock),
                hints=hints,
                start_clock=partial(core.dealer.act, action=lifecycle.start_clock),
            )
        )
        core.bank.listeners.after(TableChanged, screens.on_table_changed)
        core.bank.listeners.after(SettingsChanged, localizers.forget)
        return UI(
            client=self,
            screens=screens,
            renderers=renderers,
            chat=chat,
            clock=clock,
            hints=hints,
            localizers=localizers,
            emojis=emojis,
            painter=painter,
            presence=Presence(clock, pacer),
            flood=FloodGuard(clock),
            metrics=Metrics(),
            privacy_url=self._settings.privacy_url,
            contact=self._settings.contact,
        )

    async def add_cogs(self) -> None:
        for make_cog in COGS:
            cog = make_cog(self.casino)
            await self.add_cog(cog)
            self._router.add(cog.routes)
            self.casino.ui.renderers.update(cog.renderers())
        await self.tree.set_translator(CommandTranslator(self.casino.workers.isolated))

    async def setup_hook(self) -> None:
        core, ui, settings = self.casino.core, self.casino.ui, self._settings
        if settings.health_port:
            from bot.ui.health import serve_health  # Most hosts can save the web server's memory.

            address = settings.health_host, settings.health_port
            health = await serve_health(*address, self.casino, self._database, self._gateway_up)
            self._stop_health = health.cleanup
        await self.add_cogs()
        await self._database.open()
        await ui.screens.on_restart()
        clear_scratch(self._database.engine.scratch)
        if self._database.shards.leads:
            await self._tree.register()
            core.tasks.start(ui.emojis.upload(self, core.workers.isolated))
        else:
            core.tasks.start(ui.emojis.wait_for_upload(self))
        core.start()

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
            wait_before_reidentifying(self, self._wait_to_identify, self.casino.core.tasks.start)

    def is_closed(self) -> bool:
        """A displaced bot stops answering, since the same clicks reach the process that took over."""
        return self.displaced or super().is_closed()

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        await self._wait_to_identify(shard_id, initial=initial)
        await super().launch_shard(gateway, shard_id, initial=initial)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Do not wait here: the socket is already open, and discord.py closes one that stays idle."""

    async def _wait_to_identify(self, shard_id: int, *, initial: bool = False) -> None:
        if (seconds := await self._database.engine.book_identify()) is None:
            await super().before_identify_hook(shard_id, initial=initial)
        else:
            await asyncio.sleep(seconds)

    def _step_down(self) -> None:
        if not self._stopping:
            log.warning("Another process may have taken over or restored a backup, so this one starts again.")
            self.displaced = True
            if self._launching:  # Otherwise discord.py would retry for ever.
                self._launching.cancel()
            self._stopping = asyncio.create_task(self._stop())

    async def close(self) -> None:
        self._stopping = self._stopping or asyncio.create_task(self._stop())
        await asyncio.shield(self._stopping)

    async def _stop(self) -> None:
        await self.casino.core.close()
        await self.casino.ui.screens.stop()
        if self._stop_health:
            await self._stop_health()
        await super().close()

    def _gateway_up(self) -> bool:
        return sum(self._port.connected.values()) == len(self.shard_ids or range(self.shard_count or 1))

    async def on_ready(self) -> None:
        if not self._resumed:  # `on_ready` fires again after a long outage.
            self._resumed = True
            await self.casino.core.resume()
            self._log_readiness()

    def _log_readiness(self) -> None:
        if self.application and self.application.interactions_endpoint_url:
            log.error("Connected, but an Interactions Endpoint URL takes every click. Run `doctor`.")
        elif self._database.shards.leads and not self._tree.registered:
            log.warning("Connected, but commands may be missing or outdated until Discord takes the sync.")
        else:
            log.info("Dealing. Servers: %d. Shards: %d.", len(self.guilds), len(self.shards))

    async def on_shard_connect(self, shard: int) -> None:
        self._port.connected[shard] = True

    async def on_shard_resumed(self, shard: int) -> None:
        self._port.connected[shard] = True

    async def on_shard_disconnect(self, shard: int) -> None:
        self._port.connected[shard] = False

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self._router.answer(interaction)
