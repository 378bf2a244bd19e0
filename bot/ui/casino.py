"""The parts that commands and buttons work with."""

from dataclasses import dataclass

import discord

from bot.bank.bank import Bank
from bot.dealer.dealer import Dealer
from bot.dealer.table_admin import TableAdmin
from bot.features.community.service import CommunityService
from bot.features.imports.importer import Importer
from bot.features.records.grader import Grader
from bot.runtime.fair_queue import FairQueue
from bot.runtime.workers import Tasks, Worker
from bot.ui.cards import CardEmojis
from bot.ui.chat import ChatTracker
from bot.ui.clock import DiscordClock
from bot.ui.discord_port import LiveDiscordPort
from bot.ui.hint_messages import HintMessages
from bot.ui.limits import FloodGuard
from bot.ui.metrics import Metrics
from bot.ui.presence import Presence
from bot.ui.reply import Reply
from bot.ui.screens.screens import Screens
from bot.ui.translation import Localizers


@dataclass(frozen=True, kw_only=True)
class Casino:
    bank: Bank
    dealer: Dealer
    table_admin: TableAdmin
    grader: Grader
    importer: Importer
    community: CommunityService
    port: LiveDiscordPort
    screens: Screens
    chat: ChatTracker
    clock: DiscordClock
    hints: HintMessages
    localizers: Localizers
    emojis: CardEmojis
    presence: Presence
    flood: FloodGuard
    metrics: Metrics
    tasks: Tasks
    quick: Worker  # for what takes milliseconds and has a player waiting: a hint, a bankroll chart
    slow: Worker  # for what can take a second: a house edge, a strategy chart, grading
    bulk: Worker  # for what grows with a file or a history: an import, an export, a download
    files: FairQueue  # taken around the whole of such a job, so that few files are in memory at once
    privacy_url: str | None
    contact: str | None  # how to reach the host

    def answering(self, interaction: discord.Interaction, *, public: bool = False) -> Reply:
        self.clock.note_interaction(interaction)
        return Reply(interaction, self.localizers, self.metrics, self.chat, public=public)
