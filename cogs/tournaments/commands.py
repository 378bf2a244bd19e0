"""`/tournament`. A bot cannot show a command to only one role, so each staff command checks for its right."""

from functools import partial

import discord
from discord.app_commands import Range
from discord.ext import commands

from bot.bank.books import Books
from bot.bank.terms import LARGEST_BET
from bot.chips import CHIP
from bot.features.tournaments import entering, organising, runner, views
from bot.features.tournaments.heats import Heat
from bot.features.tournaments.plan import LARGEST_STACK, MOST_HANDS, Format, TournamentOptions, plan_of
from bot.features.tournaments.practice import Practice
from bot.features.tournaments.races import Race
from bot.features.tournaments.running import TournamentWon
from bot.features.tournaments.views import TournamentView
from bot.text.messages import joined, msg
from bot.text.refusal import Refusal
from bot.text.times import LONGEST_TEXT
from bot.ui.access import Right, require_right, rights_of
from bot.ui.cog import FeatureCog, choices, command, describe, for_discord
from bot.ui.invite import not_invited
from bot.ui.layout import Renderers
from bot.ui.reply import Reply, human
from bot.ui.router import routes_in
from cogs.table.permissions import missing_permissions
from cogs.tournaments import event, listing, play, practice, review, standings
from cogs.tournaments.table import HeatMessage, RaceMessage

_MOST_CHIPS, _MOST_STACK = LARGEST_BET // CHIP, LARGEST_STACK // CHIP
TournamentNumber = Range[int, 1, _MOST_CHIPS]
_REPEATS = {"daily": 1, "weekly": 7}  # in days
_WHICH = msg("Which tournament, if there are several")


class TournamentsCog(
    FeatureCog,
    commands.GroupCog,
    group_name="tournament",
    group_description=for_discord(msg("Tournaments: an evening at the tables, or a race.")),
):
    routes = routes_in(event, play, practice, review, standings, listing)

    def renderers(self) -> Renderers:
        emojis = self.casino.ui.emojis
        return {
            Heat: partial(HeatMessage.render, emojis),
            Race: partial(RaceMessage.render, emojis),
            Practice: partial(practice.PracticeMessage.render, emojis),
            TournamentView: event.event_panel,
            TournamentWon: standings.podium_panel,
        }

    @command(msg("The tournaments that are coming, and those that have finished."), name="list")
    async def show_list(self, reply: Reply) -> None:
        await listing.show_page(self.casino, reply, 0)

    @command(msg("Play a tournament now, for free, against three computers."), name="practice")
    @describe(hands=msg("How many hands; 10 if left out"))
    async def practise(self, reply: Reply, hands: Range[int, 1, MOST_HANDS] | None = None) -> None:
        await practice.show_practice(self.casino, reply, hands)

    @command(msg("For staff: open a tournament in this channel."), public=True)
    @describe(
        format=msg("Live at the tables, or a race that each entrant plays alone"),
        buy_in=msg("What entering costs; a tenth of the starting balance if left out"),
        hands=msg("Hands at each table; 10, or 20 in a race, if left out"),
        starts_in=msg("Such as 10m, 20:00 or friday 20:00, in the server's time zone"),
        prize=msg("Added to the pool by the house; for those who may change balances"),
        stack=msg("What everybody starts with; 1,000 if left out"),
        min_bet=msg("The smallest bet; a hundredth of the stack if left out"),
        max_bet=msg("The largest bet; half the stack if left out"),
        window=msg("How long a race is open, from 10m to 7d; a day if left out"),
        repeat=msg("Open the next one by itself, at the same time of day"),
    )
    @choices(
        format={
            Format.TABLES: msg("tables: an evening together"),
            Format.RACE: msg("race: alone, at any time"),
        },
        repeat={"daily": msg("Every day"), "weekly": msg("Every week")},
    )
    async def create(
        self,
        reply: Reply,
        format: str,
        buy_in: Range[int, 0, _MOST_CHIPS] | None = None,
        hands: Range[int, 1, MOST_HANDS] | None = None,
        starts_in: Range[str, 1, LONGEST_TEXT] | None = None,
        prize: Range[int, 0, _MOST_CHIPS] = 0,
        stack: Range[int, 1, _MOST_STACK] | None = None,
        min_bet: Range[int, 1, _MOST_STACK] | None = None,
        max_bet: Range[int, 1, _MOST_CHIPS] | None = None,
        window: Range[str, 1, LONGEST_TEXT] | None = None,
        repeat: str = "",
    ) -> None:
        options = TournamentOptions(
            Format(format),
            buy_in=_in_hundredths(buy_in),
            added=prize * CHIP,
            hands=hands,
            start=starts_in,
            stack=_in_hundredths(stack),
            min_bet=_in_hundredths(min_bet),
            max_bet=_in_hundredths(max_bet),
            window=window,
            repeat_days=_REPEATS.get(repeat, 0),
            locale=reply.interaction.locale.value,
        )
        bank = self.casino.bank

        def open_it(books: Books) -> TournamentView:
            return views.load(books, organising.create(books, reply.player.id, reply.place, options).number)

        await require_right(bank, reply.interaction, Right.STAFF)
        if prize and Right.CASHIER not in await rights_of(bank, reply.interaction):
            raise Refusal("Only somebody who may change balances can add a prize: an admin or a cashier.")
        _require_a_place_to_post(reply.interaction)
        view = await bank.write(reply.server, open_it)
        message = await reply.send(event.event_panel(view), public=True)
        await bank.write(reply.server, runner.save_message_id, view.tournament.number, message)

    @command(msg("For staff: start a tournament now."))
    @describe(number=_WHICH)
    async def start(self, reply: Reply, number: TournamentNumber | None = None) -> None:
        await require_right(self.casino.bank, reply.interaction, Right.STAFF)
        started = await self.casino.bank.write(reply.server, organising.start_early, reply.player.id, number)
        await reply.say(msg("Tournament {number} has started.", number=started.number))

    @command(msg("For staff: cancel a tournament, and give every buy-in back."))
    @describe(number=_WHICH, keep_repeating=msg("Skip only this date of a tournament that repeats"))
    async def cancel(
        self,
        reply: Reply,
        number: TournamentNumber | None = None,
        keep_repeating: bool = False,
    ) -> None:
        bank = self.casino.bank
        await require_right(bank, reply.interaction, Right.STAFF)
        ended = await bank.write(reply.server, organising.cancel, reply.player.id, number, keep_repeating)
        done = msg("Tournament {number} is cancelled, and every buy-in has gone back.", number=ended.number)
        series = msg("It no longer repeats.")
        if next_ := await bank.read(reply.server, organising.next_in_series, ended):
            series = msg("The next one starts {at:date}.", at=next_.starts_at)
        await reply.say(joined(" ", done, series if plan_of(ended).repeat_days else None))

    @command(msg("For staff: remove an entrant from a tournament."))
    @describe(member=msg("Whom to remove"), number=_WHICH)
    async def remove(
        self, reply: Reply, member: discord.User, number: TournamentNumber | None = None
    ) -> None:
        await require_right(self.casino.bank, reply.interaction, Right.STAFF, over=member)
        player = human(member)
        number, refunded = await self.casino.bank.write(
            reply.server, entering.remove, reply.player.id, number, player
        )
        done = msg("**{member:name}** is out of tournament {number}.", member=player.name, number=number)
        buy_in = msg("Any buy-in has gone back.") if refunded else msg("Any buy-in stays in the pool.")
        await reply.say(joined(" ", done, buy_in))


def _in_hundredths(whole: int | None) -> int | None:
    return None if whole is None else whole * CHIP


def _require_a_place_to_post(interaction: discord.Interaction) -> None:
    if warning := not_invited(interaction):
        raise Refusal(warning)
    if missing := missing_permissions(interaction):
        raise Refusal("To run a tournament here, the dealer needs {permissions:and}.", permissions=missing)
