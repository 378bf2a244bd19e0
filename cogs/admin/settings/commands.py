"""The commands that change and show the settings."""

from typing import Any

from msgspec.structs import asdict

from bot.bank.terms import Economy, TableTerms
from bot.engine.rules import PRESETS, Rules
from bot.text.messages import layout, msg
from bot.ui.cog import FeatureCog, choices, command, describe
from bot.ui.options import Channel, describe_scope, scope_of
from bot.ui.reply import Reply
from cogs.admin.settings import changing, showing
from cogs.admin.settings.options import given, options_for

_RESET = msg("First drop what was set before: the server's, or with channel_only this channel's")


class SettingCommands(FeatureCog):
    @command(msg("Set a preset or any rules, and see the house edge."))
    @describe(preset=msg("A whole set of rules, which the other options then change"), reset=_RESET)
    @describe_scope
    @choices(preset={name: layout("{name}", name=name) for name in PRESETS})
    @options_for(Rules)
    async def rules(
        self,
        reply: Reply,
        preset: str | None = None,
        *,
        channel_only: bool = False,
        channel: Channel | None = None,
        reset: bool = False,
        **typed: Any,
    ) -> None:
        values = (asdict(PRESETS[preset]) if preset else {}) | given(Rules, typed)
        only = scope_of(reply, channel, channel_only)
        await changing.change(self.casino, reply, "rules", values, only=only, reset=reset)

    @command(msg("Set bet limits, seats, timers, pace, hints, solo play and side bets."))
    @describe(reset=_RESET)
    @describe_scope
    @options_for(TableTerms)
    async def table(
        self,
        reply: Reply,
        *,
        channel_only: bool = False,
        channel: Channel | None = None,
        reset: bool = False,
        **typed: Any,
    ) -> None:
        only = scope_of(reply, channel, channel_only)
        await changing.change(self.casino, reply, "table", given(TableTerms, typed), only=only, reset=reset)

    @command(msg("Set the starting balance, daily, challenge, bailout, gift cap and currency."))
    @describe(reset=msg("First go back to the defaults"))
    @options_for(Economy)
    async def economy(self, reply: Reply, *, reset: bool = False, **typed: Any) -> None:
        await changing.change(self.casino, reply, "economy", given(Economy, typed), reset=reset)

    @command(msg("Keep play to certain channels. Threads follow their parent."))
    @describe(
        allow=msg("Add a channel to the list"),
        disallow=msg("Take one off it"),
        everywhere=msg("Clear the list"),
    )
    async def channels(
        self,
        reply: Reply,
        allow: Channel | None = None,
        disallow: Channel | None = None,
        everywhere: bool = False,
    ) -> None:
        ids = allow.id if allow else None, disallow.id if disallow else None
        await changing.change_allowed(self.casino, reply, *ids, everywhere)

    @command(msg("Everything in force in this channel."), name="settings")
    async def show_settings(self, reply: Reply) -> None:
        await showing.show(self.casino, reply)
