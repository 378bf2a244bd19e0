"""An admin's dealings with one member: their chips, their ledger, a ban."""

from functools import partial
from itertools import groupby

import discord
from discord.app_commands import Range

from bot.bank import admin
from bot.bank.admin import Adjustment
from bot.messages import Message, joined, layout, msg, msg_in
from bot.store.ledger import Account, Entry
from bot.ui.casino import Casino
from bot.ui.feature import Feature, command, describe
from bot.ui.layout import Panel, pager, text
from bot.ui.reply import Reply, User, human
from bot.ui.router import route
from bot.ui.wording import dotted

PAGE_SIZE = 10
LONGEST_REASON = 120

_REASON = msg("Kept on record, where the member can download it")
_WHOSE = msg("Whose {currency}")
_CHIPS = {"member": _WHOSE, "amount": msg("Such as 250 or 2.5k"), "reason": _REASON}
_KINDS = {
    "start": msg_in("ledger", "starting {currency}"),
    "daily": msg_in("ledger", "daily"),
    "bailout": msg_in("ledger", "bailout"),
    "gift": msg_in("ledger", "gift"),
    "admin": msg_in("ledger", "admin"),
    "import": msg_in("ledger", "import"),
    "erase": msg_in("ledger", "erase"),
    "bet": msg_in("ledger", "bet"),
    "double": msg_in("ledger", "double"),
    "split": msg_in("ledger", "split"),
    "insure": msg_in("ledger", "insurance"),
    "refund": msg_in("ledger", "refund"),
    "payout": msg_in("ledger", "payout"),
    "ceiling": msg_in("ledger", "over the ceiling"),
}


@route("ledger:{user}:{page}", for_admins=True)
async def show_ledger(casino: Casino, reply: Reply, user: int, page: int) -> None:
    season, balance, entries = await casino.bank.read(
        reply.server, admin.statement, user, page * PAGE_SIZE, PAGE_SIZE + 1
    )
    lines = [] if entries else [msg("No {currency} have moved.")]
    for its_season, run in groupby(entries[:PAGE_SIZE], lambda pair: pair[0].bankroll):
        if its_season != season:
            lines.append(msg("### Season {season}", season=its_season))
        lines += [_line(entry, channel) for entry, channel in run]
    holding = msg("{user:member} has **{balance:chips}**.", user=user, balance=balance)
    await reply.show(
        Panel(
            text(msg("## Ledger"), holding, *lines),
            pager(partial(show_ledger.id, user), page, more=len(entries) > PAGE_SIZE),
        )
    )


ROUTES = (show_ledger,)


class MemberCommands(Feature):
    @command(msg("Add {currency} to a member's balance."))
    @describe(**_CHIPS)
    async def give(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        amount: str,
        reason: Range[str, 1, LONGEST_REASON],
    ) -> None:
        await self._adjust(interaction, "give", member, amount, reason)

    @command(msg("Take {currency} from a member's balance."))
    @describe(**_CHIPS)
    async def take(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        amount: str,
        reason: Range[str, 1, LONGEST_REASON],
    ) -> None:
        await self._adjust(interaction, "take", member, amount, reason)

    @command(msg("Set a member's balance."), name="set")
    @describe(**_CHIPS)
    async def set_balance(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        amount: str,
        reason: Range[str, 1, LONGEST_REASON],
    ) -> None:
        await self._adjust(interaction, "set", member, amount, reason)

    @command(msg("Every movement of a member's {currency}."))
    @describe(member=_WHOSE)
    async def ledger(self, interaction: discord.Interaction, member: discord.User) -> None:
        async with self.casino.answering(interaction) as reply:
            await show_ledger(self.casino, reply, member.id, 0)

    @command(msg("Stop a member from betting, claiming and giving."))
    @describe(member=msg("Whom to ban"), reason=_REASON)
    async def ban(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        reason: Range[str, 1, LONGEST_REASON] = "",
    ) -> None:
        async with self.casino.answering(interaction) as reply:
            player = human(member)
            await self.casino.bank.write(reply.server, admin.set_ban, reply.player.id, player, True, reason)
            await reply.say(
                msg(
                    "**{member:name}** is banned from betting, claiming and gifts. "
                    "A bet already placed plays out.",
                    member=player.name,
                )
            )

    @command(msg("Lift a ban."))
    @describe(member=msg("Whose ban"), reason=_REASON)
    async def unban(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        reason: Range[str, 1, LONGEST_REASON] = "",
    ) -> None:
        async with self.casino.answering(interaction) as reply:
            player = human(member)
            await self.casino.bank.write(reply.server, admin.set_ban, reply.player.id, player, False, reason)
            await reply.say(msg("**{member:name}** can play again.", member=player.name))

    async def _adjust(
        self, interaction: discord.Interaction, how: Adjustment, user: User, typed: str, reason: str
    ) -> None:
        async with self.casino.answering(interaction) as reply:
            player, absent = human(user), not isinstance(user, discord.Member)
            change, balance = await self.casino.bank.write(
                reply.server,
                admin.adjust,
                reply.player.id,
                player,
                how,
                typed,
                reason,
                interaction.id,
                absent=absent,
            )
            await reply.say(
                msg(
                    "**{member:name}** now has **{balance:amount}** ({change:signed}).",
                    member=player.name,
                    balance=balance,
                    change=change,
                )
            )


def _line(entry: Entry, channel: int) -> Message:
    paid_in = entry.target == Account.WALLET
    what = _KINDS[entry.kind]
    if channel:
        what = msg_in("ledger", "{movement} in {channel:channel}", movement=what, channel=channel)
    elif entry.other and entry.kind != "gift":
        what = msg_in("ledger", "{movement} by {admin:member}", movement=what, admin=entry.other)
    elif entry.other and paid_in:
        what = msg_in("ledger", "gift from {giver:member}", giver=entry.other)
    elif entry.other:
        what = msg_in("ledger", "gift to {taker:member}", taker=entry.other)
    amount = layout("**{amount:signed}**", amount=entry.amount if paid_in else -entry.amount)
    note = layout("{note}", note=entry.note) if entry.note else None
    return joined(": ", dotted(amount, what, layout("{at:date}", at=entry.at)), note)
