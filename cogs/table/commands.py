"""`/blackjack` and `/solo`."""

from contextlib import suppress
from functools import partial

import discord
from discord import app_commands

from bot.bank.books import Books
from bot.bank.channels import drop_channel
from bot.chips import chips
from bot.dealer import bet_sizes, betting, table_finder
from bot.dealer.kinds import Extra, Shared, Solo
from bot.dealer.side_stakes import Asked
from bot.store.errors import StorageError
from bot.text.amount_locales import amount_locale
from bot.text.amounts import refused_choice, suggest, without_currency
from bot.text.messages import msg
from bot.text.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.cog import FeatureCog, command, describe
from bot.ui.layout import Renderers
from bot.ui.play_button import PLAY_ID
from bot.ui.reply import Reply, place_of
from bot.ui.router import route, routes_in
from cogs.table import bets, buttons, offers, side_bets, solo
from cogs.table.message import table_panel
from cogs.table.permissions import require_permissions
from cogs.wallet.bailout import add_bailout_if_broke

_BET = msg("250, 2.5k, half, 25%, x2, min, max or all")


async def show_table(casino: Casino, reply: Reply, bet: str | None, sides: Asked | None = None) -> None:
    require_permissions(reply.interaction)
    ref = await casino.bank.read(reply.server, table_finder.shared_table_for, reply.place, reply.player.id)
    if bet is None:
        view = await casino.dealer.act(ref, betting.look)
    else:
        view = await casino.dealer.act(
            ref, betting.bet, reply.player, reply.amount(bet), reply.interaction.id, sides=sides
        )
    await offers.repost(casino, reply, view)
    if bet is None:
        await add_bailout_if_broke(casino, reply)


@route(PLAY_ID)
async def play(casino: Casino, reply: Reply) -> None:
    """Open the member's solo table, or the channel's where solo play is off."""
    if await casino.bank.read(reply.server, lambda books: books.terms_at(reply.place).table.solo):
        await solo.play_solo(casino, reply, None)
    else:
        await show_table(casino, reply, None)


class TableCog(FeatureCog):
    routes = (play, *routes_in(buttons, bets, offers, solo))

    def renderers(self) -> Renderers:
        table = partial(table_panel, self.casino.ui.emojis)
        return {Shared: table, Extra: table, Solo: table, betting.TableFull: offers.alternatives}

    @FeatureCog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._lose_channel(channel.guild.id, channel.id)

    @FeatureCog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.casino.ui.screens.lose_thread(event.thread_id)
        await self._lose_channel(event.guild_id, event.thread_id)

    @FeatureCog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.casino.core.table_admin.close_lost_tables(guild.id)

    async def _lose_channel(self, server: int, channel: int) -> None:
        await self.casino.core.table_admin.close_lost_tables(server, channel)
        with suppress(StorageError):
            await self.casino.bank.write(server, drop_channel, channel)

    @command(msg("Take a seat and bet, or show this channel's table."), public=True)
    @describe(bet=_BET, **side_bets.HELP)
    async def blackjack(
        self, reply: Reply, bet: str | None = None, pairs: str | None = None, plus3: str | None = None
    ) -> None:
        await show_table(self.casino, reply, bet, side_bets.from_options(reply, bet, pairs, plus3))

    @command(msg("Play alone at a table that only you see, or get back to your hand there."), name="solo")
    @describe(bet=_BET, **side_bets.HELP)
    async def play_solo(
        self, reply: Reply, bet: str | None = None, pairs: str | None = None, plus3: str | None = None
    ) -> None:
        await solo.play_solo(self.casino, reply, bet, side_bets.from_options(reply, bet, pairs, plus3))

    @blackjack.autocomplete("bet")
    @play_solo.autocomplete("bet")
    async def suggest_bets(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        place, user = place_of(interaction), interaction.user.id
        is_solo = interaction.command is self.play_solo
        localizer, amounts = (
            await self.casino.ui.localizers.in_private(interaction),
            amount_locale(interaction.locale.value),
        )

        def suggestions(books: Books) -> list[tuple[str, str]]:
            limits, currency = books.terms_at(place).table, books.terms.economy.currency
            amount = without_currency(amounts.completed(typed), currency)
            seat = None if is_solo else table_finder.shared_seat(books, place, user)
            balance = books.balance(user) + (seat.staked if seat else 0)  # A new bet replaces a waiting one.
            if bet_sizes.is_sum(amount):
                earlier = betting.seat_wager(seat) or bet_sizes.last_bet_played(books, user)
                wager = bet_sizes.typed_wager(amount, earlier, limits, balance)
                if wager.sides.total:  # A plain figure would drop them.
                    return [(amount, amount)]
                amount = chips(wager.bet)
            return suggest(
                amount,
                balance=balance,
                lowest=limits.min_bet,
                highest=limits.max_bet,
                localizer=localizer,
                word_for=amounts.word_for,
            )

        try:
            found = await self.casino.bank.read(place.server, suggestions)
        except Refusal as refusal:
            found = [refused_choice(refusal, typed, localizer)] if typed else []
        return [app_commands.Choice(name=label, value=value) for label, value in found]
