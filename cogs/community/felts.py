"""A felt's page in `/shop`."""

from discord import ButtonStyle

from bot.features.community import felts
from bot.features.community.felts import FELTS, FeltsView
from bot.text.messages import Message, joined, layout, msg
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Component, Panel, button, illustrated, row, text
from bot.ui.pictures.cloths import CLOTHS
from bot.ui.pictures.scenes import BACK, Figure, SceneHand, SceneSeat, TableScene
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted

SHOP = "shop"  # the id of the shop's first page
_SAMPLE = TableScene(
    SceneHand(("9c", BACK), Figure("9")), (SceneSeat("", (SceneHand(("Kh", "Qs"), Figure("20")),)),)
)


def label(key: str, view: FeltsView) -> Message:
    state = layout("{price:chips}", price=view.prices[key])
    if key in view.owned:
        state = msg("In use") if view.owned[key] else msg("Yours")
    return dotted(_name(key), state)


async def show(casino: Casino, reply: Reply, key: str) -> None:
    view = await casino.bank.read(reply.server, felts.view_for, reply.player.id)
    words, action = _terms(key, view)
    heading = layout("### {felt}", felt=label(key, view))
    panel = illustrated(
        lambda picture: Panel(text(heading, words), picture, row(action, back()), colour=GOLD),
        lambda _: _SAMPLE._replace(felt=CLOTHS[key]),
        FELTS[key].name,
    )
    await reply.update_with_files(*await casino.ui.painter.paint_for(reply, panel))


@route("shop:felt:{key}:buy:{price}")
async def buy(casino: Casino, reply: Reply, key: str, price: int) -> None:
    await casino.bank.write(reply.server, felts.buy, reply.player, key, price, reply.interaction.id)
    await show(casino, reply, key)


@route("shop:felt:{key}:use:{wanted}")
async def use(casino: Casino, reply: Reply, key: str, wanted: bool) -> None:
    await casino.bank.write(reply.server, felts.use, reply.player.id, key if wanted else "")
    await show(casino, reply, key)


def back() -> Component:
    return button(msg("Back to the shop"), SHOP)


def _name(key: str) -> Message:
    return layout("{emoji:raw} {name}", emoji=FELTS[key].emoji, name=FELTS[key].name)


def _terms(key: str, view: FeltsView) -> tuple[Message, Component | None]:
    what, price = (
        msg("A felt shows on your solo table and the hands that you share. It outlasts seasons."),
        view.prices[key],
    )
    if view.owned.get(key):
        return what, button(msg("Put it away"), use.id(key, False))
    if key in view.owned:
        return what, button(msg("Use it"), use.id(key, True), ButtonStyle.success)
    if view.wallet < price:
        return joined(" ", what, msg("Your wallet has {wallet:chips}.", wallet=view.wallet)), None
    left = msg("That leaves you {left:chips}.", left=view.wallet - price)
    return joined(" ", what, left), button(
        msg("Buy for {price:chips}", price=price), buy.id(key, price), ButtonStyle.success
    )
