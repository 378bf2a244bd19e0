"""`/blackjack`."""

import discord
from discord import app_commands

from bot.bank.amounts import suggest, without_currency
from bot.bank.books import Books
from bot.dealer import betting
from bot.dealer.kinds import main_table
from bot.messages import msg
from bot.refusal import Refusal
from bot.ui.feature import Feature, command, describe
from bot.ui.reply import place_of
from cogs.table import buttons
from cogs.table.permissions import require_permissions
from cogs.wallet.bailout import offering_bailout


class Table(Feature):
    routes = buttons.ROUTES

    @command(msg("Take a seat and bet, or show this channel's table."))
    @describe(bet=msg("250, 2.5k, half, 25%, min, max or all"))
    async def blackjack(self, interaction: discord.Interaction, bet: str | None = None) -> None:
        async with self.casino.answering(interaction, public=True) as reply, offering_bailout(reply):
            require_permissions(interaction)
            dealer, ref = self.casino.dealer, main_table(reply.place)
            if bet is None:
                view = await dealer.act(ref, betting.look)
            else:
                view = await dealer.act(ref, betting.bet, reply.player, bet, interaction.id)
            await self.casino.screens.answer_command(reply, view)

    @blackjack.autocomplete("bet")
    async def suggest_bets(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        place = place_of(interaction)

        def suggestions(books: Books) -> list[tuple[str, str]]:
            limits, currency = books.terms_at(place).table, books.terms.economy.currency
            return suggest(
                without_currency(typed, currency),
                balance=books.balance(interaction.user.id),
                lowest=limits.min_bet,
                highest=limits.max_bet,
                voice=self.casino.voices.calling_chips(currency),
            )

        try:
            found = await self.casino.bank.read(place.server, suggestions)
        except Refusal:
            return []
        return [app_commands.Choice(name=label, value=value) for label, value in found]
