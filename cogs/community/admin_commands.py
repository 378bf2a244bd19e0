"""`/casino community`, `sell` and `unsell`."""

from typing import Any

import discord
from discord.app_commands import Choice, Range

from bot.features.community import settings, shop
from bot.text.amounts import parse_exact, without_currency
from bot.text.messages import layout, msg
from bot.text.refusal import Refusal
from bot.text.zones import COMMON_ZONES, LONGEST_ZONE, zone_named, zones_like
from bot.ui.cog import FeatureCog, choices, command, describe
from bot.ui.reply import Reply
from cogs.community import offering, status

MOST_SUGGESTIONS = 25
_CAN_BE_OFF = ("announcements", *settings.ROLES)


class CommunityCommands(FeatureCog):
    @command(msg("Set the time zone, announcements, the champion's role, seasons and staff."))
    @describe(
        time_zone=msg("In which days, weeks and months turn. Type a city."),
        announcements=msg("Where podiums, seasons and big wins are posted"),
        champion_role=msg("It passes to each week's winner"),
        seasons=msg("When a season ends"),
        keep_wallets=msg("Whether balances carry over into a new season"),
        big_win=msg("The smallest win of one round that is announced; 0 for none"),
        staff_role=msg("May ban, unban, close tables, free seats and read ledgers"),
        cashier_role=msg("May change balances and read ledgers"),
        turn_off=msg("Stop using a channel or a role"),
    )
    @choices(
        seasons=settings.SEASONS, turn_off={name: layout("{name:raw}", name=name) for name in _CAN_BE_OFF}
    )
    async def community(
        self,
        reply: Reply,
        time_zone: Range[str, 1, LONGEST_ZONE] | None = None,
        announcements: discord.TextChannel | None = None,
        champion_role: discord.Role | None = None,
        seasons: str | None = None,
        keep_wallets: bool | None = None,
        big_win: str | None = None,
        staff_role: discord.Role | None = None,
        cashier_role: discord.Role | None = None,
        turn_off: str | None = None,
    ) -> None:
        question = None
        if champion_role:
            role = offering.require_fit_to_offer(reply, champion_role.id)
            question = offering.question_about(role, offering.give_to_champions.id(role.id))
        if any(role and role.is_default() for role in (staff_role, cashier_role)):
            raise Refusal("Nothing was changed: that would give the right to everybody.")
        currency = (await reply.localizer()).currency
        given: dict[str, Any] = {
            "time_zone": time_zone and zone_named(time_zone, reply.interaction.locale.value),
            "announcements": announcements and announcements.id,
            "champion_role": champion_role and champion_role.id,
            "seasons": seasons,
            "keep_wallets": keep_wallets,
            "big_win": big_win and parse_exact(without_currency(reply.amount(big_win), currency)),
            "staff_role": staff_role and staff_role.id,
            "cashier_role": cashier_role and cashier_role.id,
        }
        if turn_off and given[turn_off]:
            raise Refusal("Nothing was changed: `{name:raw}` is both set and turned off.", name=turn_off)
        values = {name: value for name, value in given.items() if value is not None}
        values |= {turn_off: 0} if turn_off else {}
        if question:
            del values["champion_role"]
        if values or not question:
            await status.change(self.casino, reply, values)
        if question:
            await reply.send(question)

    @community.autocomplete("time_zone")
    async def suggest_zones(self, interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        zones = zones_like(typed, interaction.locale.value) if typed.strip() else COMMON_ZONES
        return [Choice(name=zone, value=zone) for zone in zones[:MOST_SUGGESTIONS]]

    @command(msg("Put a role in the shop, or change its price."))
    @describe(
        role=msg("One that you could assign yourself, with no moderation or management permission"),
        price=msg("Such as 250 or 2.5k"),
        days=msg("How long a buyer keeps it; for good if left out"),
    )
    async def sell(
        self,
        reply: Reply,
        role: discord.Role,
        price: str,
        days: Range[int, 1, shop.MOST_DAYS] | None = None,
    ) -> None:
        offered = offering.require_fit_to_offer(reply, role.id)
        amount = parse_exact(without_currency(reply.amount(price), (await reply.localizer()).currency))
        await self.casino.bank.read(reply.server, shop.require_sellable, role.id, amount)
        if question := offering.question_about(offered, offering.sell.id(role.id, amount, days or 0)):
            await reply.send(question)
        else:
            await offering.sell(self.casino, reply, role.id, amount, days or 0)

    @command(msg("Take a role out of the shop. Those who bought it keep it."))
    @describe(role=msg("One that is on sale"))
    async def unsell(self, reply: Reply, role: discord.Role) -> None:
        await self.casino.bank.write(reply.server, shop.unsell, reply.player.id, role.id)
        await reply.say(
            msg(
                "{role:role} is no longer on sale. Those who bought it keep it for as long as they paid for.",
                role=role.id,
            )
        )
