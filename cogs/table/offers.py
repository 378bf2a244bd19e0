"""What a player is offered when the table is full or mid-round: another table, or a solo hand.

An offer's buttons carry the bet, the terms that the offer showed, and the offer's own id.
"""

from contextlib import suppress

from discord import ButtonStyle

from bot.bank.terms import TableTerms
from bot.dealer import betting, table_finder
from bot.dealer.betting import TableFull
from bot.dealer.preparing import require_terms_seen, terms_tag
from bot.dealer.step import Step
from bot.dealer.view import TableView
from bot.engine.rules import Rules
from bot.engine.side_bets import SideStakes
from bot.text.messages import joined, msg
from bot.text.refusal import Refusal
from bot.ui import wording
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Component, Panel, button, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from cogs.table import side_bets
from cogs.table.permissions import require_permissions
from cogs.table.solo import open_solo, own_table


@route("floor:another:{amount}:{pairs}:{plus3}:{terms}:{offer_id}")
async def another_table(
    casino: Casino, reply: Reply, amount: int, pairs: int, plus3: int, terms: str, offer_id: int
) -> None:
    def sit_down(step: Step) -> None:
        require_terms_seen(step, terms)
        betting.bet(
            step, reply.player, amount, reply.interaction.id, offer_id, SideStakes(pairs, plus3).placed
        )

    require_permissions(reply.interaction)
    for attempt in range(table_finder.MOST_SHARED_TABLES):
        new_id = reply.interaction.id + attempt
        ref = await casino.bank.write(
            reply.server, table_finder.another_table, reply.place, reply.player.id, new_id
        )
        with suppress(TableFull):  # Others took its last seats first.
            await repost(casino, reply, await casino.dealer.act(ref, sit_down))
            return
    raise Refusal("The tables here are filling fast, and no bet was taken. Try again.")


@route("floor:solo:{amount}:{terms}:{offer_id}")
async def solo_hand(casino: Casino, reply: Reply, amount: int, terms: str, offer_id: int) -> None:
    await solo_hand_with_sides(casino, reply, amount, 0, 0, terms, offer_id)


@route("floor:solo:{amount}:{pairs}:{plus3}:{terms}:{offer_id}")
async def solo_hand_with_sides(
    casino: Casino, reply: Reply, amount: int, pairs: int, plus3: int, terms: str, offer_id: int
) -> None:
    def play(step: Step) -> None:
        require_terms_seen(step, terms)
        sides = SideStakes(pairs, plus3).placed
        betting.bet_or_resume(step, reply.player, amount, reply.interaction.id, offer_id, sides)

    view = await casino.dealer.act(await own_table(casino, reply), play)
    await casino.ui.screens.answer_click(reply, view, after_round=None)  # Edit the offer into the table.


def alternatives(full: TableFull) -> Panel:
    rules, limits = full.terms.rules, full.terms.table
    bet, sides = full.wager
    offer = bet, sides.pairs, sides.plus_three, terms_tag(rules, limits), full.bet_id
    return Panel(
        text(
            full.message,
            msg("Where would you like to bet **{bet:amount}**?", bet=bet),
            *map(wording.small, side_bets.placed(sides)),
        ),
        row(
            button(msg("Another table"), another_table.id(*offer), ButtonStyle.primary),
            button(msg("Solo hand"), solo_hand_with_sides.id(*offer)) if limits.solo else None,
        ),
        text(wording.small(wording.rules_line(rules))),
        colour=GOLD,
    )


async def repost(casino: Casino, reply: Reply, view: TableView) -> None:
    """Repost the table, or answer with a link to it if a bystander has reposted it this round."""
    link = await casino.ui.screens.repost(reply, view)
    if link is None:
        return
    bet = next((seat.bet for seat in view.seats if seat.user == reply.player.id), 0)
    news = msg("Your bet is in for the next round.") if bet else msg("A round is being played.")
    meanwhile = row(_solo_meanwhile(reply, bet, view.rules, view.terms)) if view.terms.solo else None
    await reply.send(Panel(text(joined(" ", news, link)), meanwhile))


def _solo_meanwhile(reply: Reply, bet: int, rules: Rules, limits: TableTerms) -> Component:
    if not bet:
        return button(msg("Solo table"), open_solo.id())
    custom_id = solo_hand.id(bet, terms_tag(rules, limits), reply.interaction.id)
    return button(msg("Solo hand for {bet:chips} meanwhile", bet=bet), custom_id)
