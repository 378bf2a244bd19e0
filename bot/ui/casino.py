"""What a cog can reach: the core, the UI and the workers."""

from dataclasses import dataclass

import discord

from bot.bank.bank import Bank
from bot.dealer.dealer import Dealer
from bot.features import Core
from bot.runtime.workers import Workers
from bot.ui.cards import CardEmojis
from bot.ui.chat import ChatTracker
from bot.ui.clock import DiscordClock
from bot.ui.hint_messages import HintMessages
from bot.ui.layout import Renderers
from bot.ui.limits import FloodGuard
from bot.ui.metrics import Metrics
from bot.ui.painter import Painter
from bot.ui.presence import Presence
from bot.ui.reply import Reply
from bot.ui.screens.screens import Screens
from bot.ui.translation import Localizers


@dataclass(frozen=True, kw_only=True)
class UI:
    client: discord.Client
    screens: Screens
    renderers: Renderers
    chat: ChatTracker
    clock: DiscordClock
    hints: HintMessages
    localizers: Localizers
    emojis: CardEmojis
    painter: Painter
    presence: Presence
    flood: FloodGuard
    metrics: Metrics
    privacy_url: str | None
    contact: str | None  # how to reach the host


@dataclass(frozen=True)
class Casino:
    core: Core
    ui: UI
    workers: Workers

    @property
    def bank(self) -> Bank:
        return self.core.bank

    @property
    def dealer(self) -> Dealer:
        return self.core.dealer

    def answering(self, interaction: discord.Interaction, *, public: bool = False) -> Reply:
        ui = self.ui
        ui.clock.check_against(interaction)
        return Reply(interaction, ui.localizers, ui.metrics, ui.chat, ui.renderers, public=public)
