"""The commands that act on one member: their balance, their ledger and bans."""

import discord
from discord.app_commands import Range

from bot.bank import admin
from bot.bank.admin import Adjustment
from bot.bank.bankrolls import CURRENT_SEASON
from bot.features.tournaments import entering
from bot.text.messages import joined, msg
from bot.ui.access import Right, is_admin, require_right
from bot.ui.cog import FeatureCog, choices, command, describe
from bot.ui.reply import Reply, User, human
from bot.ui.wording import held
from cogs.admin.ledger import show_ledger
from cogs.records import past_round

Reason = Range[str, 1, 120]

_REASON = msg("Kept on record, where the member can download it")
_DURATIONS = {
    1: msg("An hour"),
    24: msg("A day"),
    72: msg("Three days"),
    168: msg("A week"),
    720: msg("A month"),
}  # by hours
_WHOSE = msg("Whose balance")
_CHIPS = {"member": _WHOSE, "amount": msg("Such as 250 or 2.5k"), "reason": _REASON}


class MemberCommands(FeatureCog):
    @command(msg("Add to a member's balance."))
    @describe(**_CHIPS)
    async def give(self, reply: Reply, member: discord.User, amount: str, reason: Reason) -> None:
        await self._adjust(reply, "give", member, amount, reason)

    @command(msg("Take from a member's balance."))
    @describe(member=_WHOSE, amount=msg("Such as 250, 2.5k or all"), reason=_REASON)
    async def take(self, reply: Reply, member: discord.User, amount: str, reason: Reason) -> None:
        await self._adjust(reply, "take", member, amount, reason)

    @command(msg("Set what is in a member's wallet. A bet on a table stays as it is."), name="set")
    @describe(**_CHIPS)
    async def set_balance(self, reply: Reply, member: discord.User, amount: str, reason: Reason) -> None:
        await self._adjust(reply, "set", member, amount, reason)

    @command(msg("Every change to a member's balance, and the cards of each round."))
    @describe(
        member=_WHOSE, round=msg("Go straight to a round of this season, by its number in their /history")
    )
    async def ledger(
        self,
        reply: Reply,
        member: discord.User,
        round: Range[int, 1, 1_000_000_000] | None = None,
    ) -> None:
        await require_right(self.casino.bank, reply.interaction, Right.LEDGERS)
        if round:
            back_id = show_ledger.id(member.id, 0)
            await past_round.show(self.casino, reply, member.id, CURRENT_SEASON, round, back_id)
        else:
            await show_ledger(self.casino, reply, member.id, 0)

    @command(msg("Stop a member from betting, claiming and giving."))
    @describe(
        member=msg("Whom to ban"),
        reason=_REASON,
        duration=msg("For how long; until it is lifted if left out"),
    )
    @choices(duration=_DURATIONS)
    async def ban(self, reply: Reply, member: discord.User, reason: Reason = "", duration: str = "0") -> None:
        await require_right(self.casino.bank, reply.interaction, Right.STAFF, over=member)
        player = human(member)
        entries = await self.casino.bank.read(reply.server, entering.entries_of, member.id)
        until = await self.casino.bank.write(
            reply.server,
            admin.set_ban,
            reply.player.id,
            player,
            True,
            reason,
            int(duration) * 3600,
            by_staff=not is_admin(reply.interaction),
        )
        banned = msg(
            "**{member:name}** is banned from betting, claiming and gifts, and is not ranked. "
            "A hand that has been dealt plays out.",
            member=player.name,
        )
        out = [msg("They are out of tournament {number}.", number=each.number) for each, _ in entries]
        await reply.say(
            joined(" ", banned, *out, msg("The ban ends {at:date}.", at=until) if until else None)
        )

    @command(msg("Lift a ban."))
    @describe(member=msg("Whose ban"), reason=_REASON)
    async def unban(self, reply: Reply, member: discord.User, reason: Reason = "") -> None:
        await require_right(self.casino.bank, reply.interaction, Right.STAFF, over=member)
        player, by_staff = human(member), not is_admin(reply.interaction)
        await self.casino.bank.write(
            reply.server, admin.set_ban, reply.player.id, player, False, reason, by_staff=by_staff
        )
        await reply.say(msg("**{member:name}** can play again.", member=player.name))

    async def _adjust(self, reply: Reply, how: Adjustment, user: User, typed: str, reason: str) -> None:
        await require_right(self.casino.bank, reply.interaction, Right.CASHIER, over=user)
        player, absent = human(user), not isinstance(user, discord.Member)
        change, holding = await self.casino.bank.write(
            reply.server,
            admin.adjust,
            reply.player.id,
            player,
            how,
            reply.amount(typed),
            reason,
            reply.interaction.id,
            absent=absent,
        )
        await reply.say(
            msg(
                "**{member:name}** now has {held}. The change is {change:signed}.",
                member=player.name,
                held=held(holding),
                change=change,
            )
        )
