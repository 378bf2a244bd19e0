"""An admin's dealings with one member: their chips, their ledger, a ban."""

from itertools import groupby

import discord

from bot.bank import admin
from bot.bank.admin import Adjustment
from bot.chips import chips, signed
from bot.markup import plain
from bot.store.ledger import Account, Entry
from bot.ui.casino import Casino
from bot.ui.layout import Panel, pager, route, text
from bot.ui.reply import Reply, player_of
from bot.ui.wallet import require_human
from bot.ui.wording import amount

PAGE_SIZE = 10
LONGEST_REASON = 120

User = discord.User | discord.Member

_KINDS = {"start": "starting chips", "insure": "insurance", "ceiling": "over the ceiling"}


async def adjust(casino: Casino, reply: Reply, how: Adjustment, user: User, typed: str, reason: str) -> None:
    require_human(user)
    player, request, absent = player_of(user), reply.interaction.id, not isinstance(user, discord.Member)
    receipt = await casino.bank.write(
        reply.server, admin.adjust, reply.player.id, player, how, typed, reason, request, absent=absent
    )
    casino.dealer.chips_moved(reply.server, player.id)
    balance = amount(receipt.balance, receipt.currency)
    await reply.say(f"**{plain(player.name)}** now has **{balance}** ({signed(receipt.amount)}).")


async def set_ban(casino: Casino, reply: Reply, user: User, reason: str, *, banned: bool) -> None:
    require_human(user)
    player = player_of(user)
    await casino.bank.write(reply.server, admin.set_ban, reply.player.id, player, banned, reason)
    state = (
        "is banned from betting, claiming and gifts. A bet already placed plays out"
        if banned
        else "can play again"
    )
    await reply.say(f"**{plain(player.name)}** {state}.")


async def show_ledger(casino: Casino, reply: Reply, user_text: str, page_text: str = "0") -> None:
    user, page = int(user_text), int(page_text)
    season, balance, entries = await casino.bank.read(
        reply.server, admin.statement, user, page * PAGE_SIZE, PAGE_SIZE + 1
    )
    lines = [] if entries else ["No chips have moved."]
    for its_season, run in groupby(entries[:PAGE_SIZE], lambda entry: entry.season):
        lines += [f"### Season {its_season}" * (its_season != season), *map(_line, run)]
    await reply.show(
        Panel(
            text("## Ledger", f"<@{user}> has **{chips(balance)}**.", *lines),
            pager(route("ledger", user), page, more=len(entries) > PAGE_SIZE),
        )
    )


def _line(entry: Entry) -> str:
    paid_in = entry.target == Account.WALLET
    what = _KINDS.get(entry.kind, entry.kind)
    if entry.channel:
        what += f" in <#{entry.channel}>"
    elif entry.other:
        what += f" {('from' if paid_in else 'to') if entry.kind == 'gift' else 'by'} <@{entry.other}>"
    note = f": {plain(entry.note)}" if entry.note else ""
    return f"**{signed(entry.amount if paid_in else -entry.amount)}** · {what} · <t:{entry.at}:f>{note}"
