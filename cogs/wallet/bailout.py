"""The bailout button, for a player who is broke."""

from discord import ButtonStyle

from bot.bank import economy
from bot.text.messages import Message, joined, msg
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Component, Panel, button, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import held


@route("bailout")
async def take_bailout(casino: Casino, reply: Reply) -> None:
    await reply.update(await _claim(casino, reply))


@route("bailout:aside")
async def take_bailout_aside(casino: Casino, reply: Reply) -> None:
    """For the button on a public page: answer in private, and leave the page as it is."""
    await reply.send(await _claim(casino, reply))


async def _claim(casino: Casino, reply: Reply) -> Panel:
    amount, holding = await casino.bank.write(reply.server, economy.claim_bailout, reply.player)
    news = msg(
        "The house hands you **{amount:amount}**, so you have {held}.", amount=amount, held=held(holding)
    )
    return Panel(text(news))


def bailout_button(amount: int, *, public: bool = False) -> Component:
    handler = take_bailout_aside if public else take_bailout
    return button(msg("Take a bailout of {amount:chips}", amount=amount), handler.id(), ButtonStyle.success)


def with_bailout(words: Message, amount: int) -> Panel:
    return Panel(text(words), row(bailout_button(amount)), colour=GOLD)


async def say_with_bailout(casino: Casino, reply: Reply, words: Message, *buttons: Component) -> None:
    """Answer in private, adding the bailout button, or why there is none, if the player is broke."""
    offer = await casino.bank.read(reply.server, economy.bailout_offer, reply.player.id)
    if offer and offer.bailout:
        await reply.send(with_bailout(words, offer.bailout))
    elif buttons and not offer:
        await reply.send(Panel(text(words), row(*buttons)))
    else:
        await reply.say(joined(" ", words, offer.obstacle if offer else None))


async def add_bailout_if_broke(casino: Casino, reply: Reply) -> None:
    """Send the bailout button in private, after an answer that had no room for it."""
    offer = await casino.bank.read(reply.server, economy.bailout_offer, reply.player.id)
    if offer and offer.bailout:
        await reply.send(with_bailout(msg("You have too little left for a bet."), offer.bailout))
