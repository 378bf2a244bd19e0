"""A member's private table, and sharing its result with the channel."""

from bot.dealer import betting, table_finder
from bot.dealer.kinds import SOLO
from bot.dealer.side_stakes import Asked
from bot.dealer.step import Kind, Step, TableRef
from bot.dealer.view import TableView, view_of
from bot.text.messages import layout, msg
from bot.text.refusal import Refusal
from bot.ui.access import require_right_to_post
from bot.ui.cards import as_text
from bot.ui.casino import Casino
from bot.ui.layout import GREEN, GREY, FirstThatFits, Panel, divider, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import small
from cogs.table.acting import find
from cogs.table.hands import Hands
from cogs.table.names import Names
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
            raise Refusal(msg("Only the last result can be shared, and another round has been dealt since."))
        if table.shared_round == round_number:
            raise Refusal(msg("You have shared this result already."))
        step.ref.kind.require_open(step.terms, step.place)
        step.books.admit(reply.player)
        table.shared_round = round_number  # Set before posting, so that a double tap cannot post twice.
        return view_of(step.ref, table)

    require_right_to_post(reply.interaction)
    view = await casino.dealer.ask(await find(casino, reply, table_id), claim)
    name = layout("**{name:name}**", name=reply.player.name)
    heading = small(msg("A solo hand. Play your own with `/solo`."))

    def forms() -> list[Panel]:
        colour = GREEN if view.results[0].net > 0 else GREY
        blocks = (Hands(view, draw, Names(view), name).blocks() for draw in (casino.ui.emojis, as_text))
        return [
            Panel(text(*dealer), divider(), text(*player, heading), colour=colour)
            for dealer, player in blocks
        ]

    await reply.send(FirstThatFits(forms), public=True)
