"""The step of the set-up that shows one hand in both looks, and takes the admin's choice."""

from discord import ButtonStyle

from bot.bank import configure
from bot.bank.terms import Look
from bot.text.descriptions import sentence
from bot.text.messages import layout, msg, msg_in
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Component, Panel, button, illustrated, row, text
from bot.ui.pictures.scenes import Figure, SceneHand, SceneSeat, TableScene, Tone
from bot.ui.reply import Reply
from bot.ui.router import route

_HAND = SceneHand(("As", "Kh"), Figure("21", Tone.BLACKJACK))
_SAMPLE = TableScene(
    SceneHand(("9d", "7c"), Figure("16")), (SceneSeat("", (_HAND,), "100", Figure("+150", Tone.BLACKJACK)),)
)


@route("setup:looks", for_admins=True)
async def show_both(casino: Casino, reply: Reply) -> None:
    def build(felt: Component | None) -> Panel:
        return Panel(
            text(
                msg("## How should tables look?"),
                msg("**Cards** are quickest to load."),
                layout("# {cards:raw} 21", cards=casino.ui.emojis(_HAND.cards)),
                msg("**The felt** is a picture, and needs Attach Files."),
            ),
            felt,
            row(
                button(msg_in("look button", "Cards"), choose.id("cards"), ButtonStyle.primary),
                button(msg_in("look button", "Felt"), choose.id("felt"), ButtonStyle.primary),
            ),
            colour=GOLD,
        )

    panel = illustrated(build, lambda _: _SAMPLE, msg("The table is shown as a picture."))
    await reply.send(*await casino.ui.painter.paint_for(reply, panel))


@route("setup:look:{look}", for_admins=True)
async def choose(casino: Casino, reply: Reply, look: Look) -> None:
    changed = await casino.bank.write(
        reply.server, configure.change, reply.player.id, reply.place, "table", {"look": look}
    )
    await reply.update(Panel(text(sentence(changed.after.table, "look"))), {})


OFFER = row(button(msg("Choose the tables' look"), show_both.id(), ButtonStyle.primary))
