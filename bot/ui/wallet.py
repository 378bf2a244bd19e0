"""A member's chips: the balance, the daily, gifts and the bailout."""

import discord

from bot.bank import economy
from bot.bank.books import Books
from bot.chips import chips
from bot.markup import plain, when
from bot.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.layout import Panel, text
from bot.ui.reply import Reply, player_of
from bot.ui.wording import amount


def require_human(user: discord.User | discord.Member) -> None:
    if user.bot:
        raise Refusal("Bots have no chips and cannot be given any.")


async def show_balance(casino: Casino, reply: Reply, user: discord.User | discord.Member) -> None:
    require_human(user)
    player = player_of(user)
    wallet = await casino.bank.read(reply.server, economy.wallet, player)
    if player == reply.player and not wallet.known:
        await casino.bank.write(reply.server, Books.enter, player)
    who = "You have" if player == reply.player else f"**{plain(player.name)}** has"
    staked = f", and {chips(wallet.staked)} more on the table" if wallet.staked else ""
    await reply.say(f"{who} **{amount(wallet.balance, wallet.currency)}**{staked}.")


async def claim_daily(casino: Casino, reply: Reply) -> None:
    receipt, streak, next_at = await casino.bank.write(reply.server, economy.claim_daily, reply.player)
    casino.dealer.chips_moved(reply.server, reply.player.id)
    in_a_row = f" That is {streak} days in a row." if streak > 1 else ""
    await reply.say(
        f"🎁 Your daily is **{amount(receipt.amount, receipt.currency)}**, so you have "
        f"**{chips(receipt.balance)}**.{in_a_row} The next one is ready {when(next_at)}."
    )


async def give(casino: Casino, reply: Reply, member: discord.User | discord.Member, typed: str) -> None:
    require_human(member)
    if not isinstance(member, discord.Member):
        raise Refusal("They are not a member of this server.")
    giver, taker = reply.player, player_of(member)
    receipt = await casino.bank.write(reply.server, economy.give, giver, taker, typed, reply.interaction.id)
    casino.dealer.chips_moved(reply.server, giver.id, taker.id)
    gift = amount(receipt.amount, receipt.currency)
    await reply.say(f"🎁 **{plain(giver.name)}** gave **{gift}** to **{plain(taker.name)}**.", public=True)


async def on_bailout(casino: Casino, reply: Reply) -> None:
    receipt = await casino.bank.write(reply.server, economy.claim_bailout, reply.player)
    given = amount(receipt.amount, receipt.currency)
    await reply.update(
        Panel(text(f"The house hands you **{given}**, so you have **{chips(receipt.balance)}**."))
    )
