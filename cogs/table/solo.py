"""A member's private table, and sharing its result with the channel."""

from functools import partial

from msgspec.structs import replace

from bot.dealer import betting, table_finder
from bot.dealer.kinds import SOLO
from bot.dealer.side_stakes import Asked
from bot.dealer.step import Kind, Step, TableRef
from bot.dealer.view import TableView, view_of
from bot.text.messages import layout, msg
from bot.text.refusal import Refusal
from bot.ui.access import require_right_to_post
from bot.ui.cards import Draw
from bot.ui.casino import Casino
from bot.ui.layout import Component, Panel, illustrated, row, text
from bot.ui.play_button import PLAY_BUTTON
from bot.ui.reply import Reply
from bot.ui.router import route
from cogs.table import felt, payoff
from cogs.table.acting import find
from cogs.table.hands import Hands
from cogs.wallet.bailout import add_bailout_if_broke


async def own_table(casino: Casino, reply: Reply, kind: Kind = SOLO) -> TableRef:
    return await casino.bank.write(
        reply.server, table_finder.solo_table, reply.place, reply.player.id, reply.interaction.id, kind
    )


async def play_solo(
    casino: Casino, reply: Reply, bet: str | None, sides: Asked | None = None, kind: Kind = SOLO
) -> None:
    ref = await own_table(casino, reply, kind)
    if bet is None:
        view = await casino.dealer.act(ref, betting.look)
    else:
        view = await casino.dealer.act(
            ref, betting.bet_or_resume, reply.player, reply.amount(bet), reply.interaction.id, sides=sides
        )
    await casino.ui.screens.repost(reply, view)
    if bet is None:
        await add_bailout_if_broke(casino, reply)


@route("floor:solo")
async def open_solo(casino: Casino, reply: Reply) -> None:
    await play_solo(casino, reply, None)


@route("table:{table_id}:share:{round_number}")
async def share(casino: Casino, reply: Reply, table_id: int, round_number: int) -> None:
    def claim(step: Step) -> TableView:
        table = step.table
        if table.number != round_number or table.round is None:
            raise Refusal("Only the last result can be shared, and another round has been dealt since.")
        if table.shared_round == round_number:
            raise Refusal("You have shared this result already.")
        step.ref.kind.require_open(step.terms, step.place)
        step.books.admit(reply.player)
        table.shared_round = round_number  # Set before posting, so that a double tap cannot post twice.
        return replace(view_of(step.ref, table), players=(reply.player,))

    require_right_to_post(reply.interaction)
    view = await casino.dealer.ask(await find(casino, reply, table_id), claim)
    panel = _shared_result(casino.ui.emojis, view, reply.player.name)
    await reply.send(*await casino.ui.painter.paint_for(reply, panel, public=True), public=True)


def _shared_result(emojis: Draw, view: TableView, name: str) -> Panel:
    net, names, owner = view.results[0].net, felt.FeltNames(view), layout("**{name:name}**", name=name)
    if net > 0:
        headline = msg("## {player:name} wins {net:chips}", player=name, net=net)
    elif net < 0:
        headline = msg("## {player:name} loses {loss:chips}", player=name, loss=-net)
    else:
        headline = msg("## {player:name} breaks even", player=name)

    def build(felt_picture: Component | None) -> Panel:
        lines = (
            felt.state_lines(view, names, owner)
            if felt_picture
            else Hands(view, emojis, names, owner).lines()
        )
        return Panel(
            text(headline, payoff.what_happened(view)),
            felt_picture,
            text(*lines),
            row(PLAY_BUTTON),
            colour=payoff.stripe(view),
        )

    return illustrated(build, partial(felt.scene, view, names), felt.alt_text(view, names))
