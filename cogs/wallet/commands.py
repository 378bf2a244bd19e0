"""`/balance`, `/daily` and `/give`."""

import discord

from bot.bank import economy
from bot.bank.books import Books
from bot.bank.economy import Daily
from bot.place import Player
from bot.text.messages import Message, joined, msg, plural
from bot.text.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.cog import FeatureCog, command, describe
from bot.ui.layout import Renderers, button
from bot.ui.play_button import PLAY_BUTTON
from bot.ui.reply import Reply, human
from bot.ui.router import routes_in
from bot.ui.wording import held, small, told_apart
from cogs.challenge.buttons import open_challenge
from cogs.wallet import bailout
from cogs.wallet.bailout import say_with_bailout


class WalletCog(FeatureCog):
    routes = routes_in(bailout)

    def renderers(self) -> Renderers:
        return {economy.Broke: lambda broke: bailout.with_bailout(broke.message, broke.bailout)}

    @command(msg("Your balance, or another member's."))
    @describe(member=msg("Whose balance; your own if left out"))
    async def balance(self, reply: Reply, member: discord.User | None = None) -> None:
        player = human(member or reply.interaction.user)
        wallet = await self.casino.bank.read(reply.server, economy.wallet, player)
        chips = held(wallet.holding)
        if player.id != reply.player.id:
            await reply.say(msg("**{member:name}** has {held}.", member=player.name, held=chips))
            return
        if not wallet.known:
            await self.casino.bank.write(reply.server, Books.enter, player)
        await say_with_bailout(self.casino, reply, msg("You have {held}.", held=chips))

    @command(msg("Collect today's free top-up."))
    async def daily(self, reply: Reply) -> None:
        await claim_daily(self.casino, reply)

    @command(msg("Make a gift to another member. You can take no bailout for a day afterwards."), public=True)
    @describe(member=msg("Who gets them"), amount=msg("250, 1k, half, 25% or max"))
    async def give(self, reply: Reply, member: discord.User, amount: str) -> None:
        giver, taker = reply.player, human(member)
        if not isinstance(member, discord.Member):
            raise Refusal("They are not a member of this server.")
        gift = await self.casino.bank.write(
            reply.server, economy.give, giver, taker, reply.amount(amount), reply.interaction.id
        )
        givers_name, takers_name = told_apart([giver, taker])
        news = msg(
            "🎁 **{giver}** gave **{gift:amount}** to **{taker}**.",
            giver=givers_name,
            gift=gift.amount,
            taker=takers_name,
        )
        await reply.say(joined("\n", news, _cost(giver, gift)), public=True)


async def claim_daily(casino: Casino, reply: Reply) -> None:
    daily = await casino.bank.write(reply.server, economy.claim_daily, reply.player)
    has_challenge = await casino.bank.read(reply.server, lambda books: books.terms.economy.challenge)
    challenge = [button(msg("Challenge"), open_challenge.id())] if has_challenge else []
    await say_with_bailout(casino, reply, _daily(daily), PLAY_BUTTON, *challenge)


def _cost(giver: Player, gift: economy.Gift) -> Message | None:
    if gift.no_bailout_until is None:
        return None
    return small(
        msg(
            "After a gift, {giver:name} can take no bailout until {until:date}.",
            giver=giver.name,
            until=gift.no_bailout_until,
        )
    )


def _daily(daily: Daily) -> Message:
    amount, holding = daily.receipt
    streak = plural("That is {count} day in a row.", "That is {count} days in a row.", count=daily.streak)
    if daily.forgiven:
        streak = msg("The challenge kept your streak going.")
    return joined(
        " ",
        msg(
            "🎁 Your daily is **{amount:amount}**, so you have {held}.",
            amount=amount,
            held=held(holding),
        ),
        streak if daily.streak > 1 else None,
        msg("The next one is ready {at:when}.", at=daily.next_at),
    )
