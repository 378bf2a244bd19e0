"""`/balance`, `/daily` and `/give`."""

import discord

from bot.bank import economy
from bot.bank.books import Books
from bot.bank.economy import Daily
from bot.messages import Message, joined, msg, plural
from bot.place import Player
from bot.refusal import Refusal
from bot.ui.feature import Feature, command, describe
from bot.ui.reply import human
from cogs.wallet.bailout import take_bailout


class Wallet(Feature):
    routes = (take_bailout,)

    @command(msg("How many {currency} you, or another member, have."))
    @describe(member=msg("Whose balance; your own if left out"))
    async def balance(self, interaction: discord.Interaction, member: discord.User | None = None) -> None:
        async with self.casino.answering(interaction) as reply:
            player = human(member or interaction.user)
            wallet = await self.casino.bank.read(reply.server, economy.wallet, player)
            if player == reply.player and not wallet.known:
                await self.casino.bank.write(reply.server, Books.enter, player)
            await reply.say(_own_balance(wallet) if player == reply.player else _balance_of(player, wallet))

    @command(msg("Collect today's free {currency}."))
    async def daily(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await reply.say(
                _daily(await self.casino.bank.write(reply.server, economy.claim_daily, reply.player))
            )

    @command(msg("Give some of your {currency} to another member."))
    @describe(member=msg("Who gets them"), amount=msg("250, 1k, half or 25%"))
    async def give(self, interaction: discord.Interaction, member: discord.User, amount: str) -> None:
        async with self.casino.answering(interaction, public=True) as reply:
            giver, taker = reply.player, human(member)
            if not isinstance(member, discord.Member):
                raise Refusal(msg("They are not a member of this server."))
            receipt = await self.casino.bank.write(
                reply.server, economy.give, giver, taker, amount, interaction.id
            )
            news = msg(
                "🎁 **{giver:name}** gave **{gift:amount}** to **{taker:name}**.",
                giver=giver.name,
                gift=receipt.amount,
                taker=taker.name,
            )
            await reply.say(news, public=True)


def _own_balance(wallet: economy.Wallet) -> Message:
    if not wallet.staked:
        return msg("You have **{balance:amount}**.", balance=wallet.balance)
    return msg(
        "You have **{balance:amount}**, and {staked:chips} more on the table.",
        balance=wallet.balance,
        staked=wallet.staked,
    )


def _balance_of(player: Player, wallet: economy.Wallet) -> Message:
    if not wallet.staked:
        return msg("**{member:name}** has **{balance:amount}**.", member=player.name, balance=wallet.balance)
    return msg(
        "**{member:name}** has **{balance:amount}**, and {staked:chips} more on the table.",
        member=player.name,
        balance=wallet.balance,
        staked=wallet.staked,
    )


def _daily(daily: Daily) -> Message:
    amount, balance = daily.receipt
    streak = plural("That is {count} day in a row.", "That is {count} days in a row.", count=daily.streak)
    return joined(
        " ",
        msg(
            "🎁 Your daily is **{amount:amount}**, so you have **{balance:chips}**.",
            amount=amount,
            balance=balance,
        ),
        streak if daily.streak > 1 else None,
        msg("The next one is ready {at:when}.", at=daily.next_at),
    )
