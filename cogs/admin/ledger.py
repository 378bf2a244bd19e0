"""A member's ledger, from which an admin can open any round and see its cards."""

from collections.abc import Iterator
from functools import partial

from bot.engine.payouts import settle
from bot.features.community.felts import BY_NUMBER
from bot.features.records.statements import Movement, Statement, statement
from bot.store.queries.history import Play
from bot.store.queries.ledger import SHOP_KINDS, Account
from bot.text.messages import Message, joined, layout, msg, msg_in
from bot.ui import wording
from bot.ui.access import Right, require_right
from bot.ui.casino import Casino
from bot.ui.layout import FirstThatFits, Panel, divider, pager, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small
from cogs.records import past_round

PAGE_SIZE = 10
MOST_OPTIONS = 25  # the most that a Discord menu holds

_KINDS = {
    "start": msg_in("ledger", "starting {currency}"),
    "daily": msg_in("ledger", "daily"),
    "challenge": msg_in("ledger", "challenge"),
    "bailout": msg_in("ledger", "bailout"),
    "gift": msg_in("ledger", "gift"),
    "admin": msg_in("ledger", "adjustment"),
    "import": msg_in("ledger", "import"),
    "erase": msg_in("ledger", "erase"),
    "bet": msg_in("ledger", "bet"),
    "side bet": msg_in("ledger", "side bet"),
    "double": msg_in("ledger", "double"),
    "split": msg_in("ledger", "split"),
    "insure": msg_in("ledger", "insurance"),
    "refund": msg_in("ledger", "refund"),
    "payout": msg_in("ledger", "payout"),
    "ceiling": msg_in("ledger", "over the ceiling"),
    "shop": msg_in("ledger", "shop"),
    "felt": msg_in("ledger", "shop"),
    "shop refund": msg_in("ledger", "shop refund"),
    "buy-in": msg_in("ledger", "buy-in"),
    "buy-in refund": msg_in("ledger", "buy-in refund"),
    "prize": msg_in("ledger", "prize"),
}


@route("ledger:{user}:{page}")
async def show_ledger(casino: Casino, reply: Reply, user: int, page: int) -> None:
    await require_right(casino.bank, reply.interaction, Right.LEDGERS)
    # A statement walks back through every earlier page, so keep it off the reader that all servers share.
    found = await casino.bank.read_long(reply.server, statement, user, page * PAGE_SIZE, PAGE_SIZE)
    heading = msg("## Ledger"), msg("{user:member} has {held}.", user=user, held=wording.held(found.holding))
    plays = [play for movement in found.movements for play in movement.rounds][:MOST_OPTIONS]

    def forms() -> Iterator[Panel]:
        for with_rounds in (True, False):
            yield Panel(
                text(*heading, None if found.movements else msg("There are no entries yet.")),
                *(part for lines in _blocks(found, with_rounds) for part in (divider(), text(*lines))),
                past_round.menu(show_round.id(user, page), plays, found.season) if plays else None,
                pager(partial(show_ledger.id, user), page, more=found.more),
            )

    await reply.show(FirstThatFits(forms))


@route("ledger:{user}:{page}:round")
async def show_round(casino: Casino, reply: Reply, user: int, page: int) -> None:
    await require_right(casino.bank, reply.interaction, Right.LEDGERS)
    await past_round.show_chosen(casino, reply, user, show_ledger.id(user, page))


def _blocks(found: Statement, with_rounds: bool) -> list[list[Message]]:
    """A block of lines for each round and its movements, and for each run of other movements."""
    blocks: list[list[Message]] = []
    season, was_at_table = found.season, False
    for movement in found.movements:
        is_new_season, at_table = movement.entry.bankroll != season, bool(movement.channel)
        if not blocks or is_new_season or movement.rounds or at_table != was_at_table:
            blocks.append([])
        season, was_at_table = movement.entry.bankroll, at_table
        if is_new_season:
            blocks[-1].append(msg("### Season {season}", season=season))
        if with_rounds:
            blocks[-1] += map(_round, movement.rounds)
        blocks[-1].append(_movement(movement))
    return blocks


def _round(play: Play) -> Message:
    result = settle(play.round, play.round.boxes[play.box])
    outcome = wording.outcome(result.outcomes[0], play.net)
    if len(result.outcomes) > 1 or result.insurance or result.side_bets:
        outcome = msg("net {net:signed}", net=play.net)
    title = msg("🃏 **Round {number}**", number=play.number)
    return joined("\n", dotted(title, outcome), small(past_round.hands(play)))


def _movement(movement: Movement) -> Message:
    entry = movement.entry
    what = _KINDS[entry.kind]
    if movement.channel:
        what = msg_in("ledger", "{movement} in {channel:channel}", movement=what, channel=movement.channel)
    elif Account.POOL in (entry.source, entry.target):
        what = msg_in("ledger", "{movement}, tournament {number}", movement=what, number=-entry.table_id)
    elif entry.kind in SHOP_KINDS:
        what = layout("{movement}: {role:role}", movement=what, role=entry.other)
    elif entry.kind == "felt":
        what = layout("{movement}: {felt}", movement=what, felt=BY_NUMBER[entry.other].name)
    elif entry.kind == "import" and not entry.other:
        what = msg_in("ledger", "carried over")
    elif entry.other and entry.kind != "gift":
        what = msg_in("ledger", "{movement} by {admin:member}", movement=what, admin=entry.other)
    elif entry.other and movement.change > 0:
        what = msg_in("ledger", "gift from {giver:member}", giver=entry.other)
    elif entry.other:
        what = msg_in("ledger", "gift to {taker:member}", taker=entry.other)
    amount = layout("**{amount:signed}**", amount=movement.change)
    wallet = msg_in("ledger", "wallet {wallet:chips}", wallet=movement.wallet)
    note = layout("{note}", note=entry.note) if entry.note else None
    details = joined(": ", dotted(wallet, layout("{at:date}", at=entry.at)), note)
    return joined("\n", dotted(amount, what), small(details))
