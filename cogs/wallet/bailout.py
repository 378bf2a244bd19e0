"""The way back into the game for a player who is broke."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from discord import ButtonStyle

from bot.bank import economy
from bot.messages import Message, msg
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Panel, button, row, text
from bot.ui.reply import Reply
from bot.ui.router import route


@route("bailout")
async def take_bailout(casino: Casino, reply: Reply) -> None:
    amount, balance = await casino.bank.write(reply.server, economy.claim_bailout, reply.player)
    news = msg(
        "The house hands you **{amount:amount}**, so you have **{balance:chips}**.",
        amount=amount,
        balance=balance,
    )
    await reply.update(Panel(text(news)))


def with_bailout(words: Message, amount: int) -> Panel:
    label = msg("Take a bailout of {amount:chips}", amount=amount)
    return Panel(text(words), row(button(label, take_bailout.id(), ButtonStyle.success)), colour=GOLD)


@asynccontextmanager
async def offering_bailout(reply: Reply) -> AsyncIterator[None]:
    """Show a `Broke` refusal that is raised inside with the button that mends it."""
    try:
        yield
    except economy.Broke as broke:
        await reply.send(with_bailout(broke.message, broke.bailout))
