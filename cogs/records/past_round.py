"""One past round, in a line and in full, for its player or for an admin who is settling a dispute."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from bot.coach.grading import Grade, grade
from bot.engine.cards import Card, total
from bot.engine.payouts import settle
from bot.engine.round import MOVE_NAMES, Decision, Move, Round
from bot.features.records import badges, stats
from bot.features.records.badge_events import BadgeEvent
from bot.place import Player
from bot.store.queries.history import Play
from bot.text.messages import Message, joined, layout, msg, msg_in
from bot.ui import wording
from bot.ui.cards import Draw, as_text, count
from bot.ui.casino import Casino
from bot.ui.layout import Component, FirstThatFits, Panel, button, divider, row, select, text
from bot.ui.reply import Reply
from bot.ui.wording import dotted, small
from cogs.fair.pages import check_shoe
from cogs.table import side_bets

IN_A_LIST = {
    Move.HIT: msg_in("a list of moves", "hit"),
    Move.STAND: msg_in("a list of moves", "stand"),
    Move.DOUBLE: msg_in("a list of moves", "double"),
    Move.SPLIT: msg_in("a list of moves", "split"),
    Move.SURRENDER: msg_in("a list of moves", "surrender"),
    Move.INSURE: msg_in("a list of moves", "insure"),
    Move.DECLINE: msg_in("a list of moves", "no insurance"),
}


def title(play: Play, this_season: int) -> Message:
    if play.play_off:
        return msg(
            "Play-off hand {number} of tournament {tournament}", number=play.play_off, tournament=-play.season
        )
    if play.season < 0:
        return msg(
            "Hand {number} of tournament {tournament}", number=play.round_number, tournament=-play.season
        )
    if play.season == this_season:
        return msg("Round {number}", number=play.number)
    return msg("Round {number} of season {season}", number=play.number, season=play.season)


def hands(play: Play) -> Message:
    box = play.round.boxes[play.box]
    return msg(
        "{hands:list} against {dealer}",
        hands=[_total(hand.cards, split=len(box.hands) > 1) for hand in box.hands],
        dealer=_total(play.round.dealer),
    )


def credit(gain: int) -> Message:
    return msg("🧠 beat the chart by {gain:chips}", gain=gain)


def _total(cards: tuple[Card, ...], *, split: bool = False) -> Message:
    points, _ = total(cards)
    return msg("{points} (bust)", points=points) if points > 21 else count(cards, split=split)


def menu(custom_id: str, plays: Iterable[Play], this_season: int) -> Component:
    """A menu of rounds. The handler of `custom_id` should call `show_chosen`."""
    options = {
        f"{play.season}:{play.number}": layout(
            "{title}: {net:signed}", title=title(play, this_season), net=play.net
        )
        for play in plays
    }
    return select(custom_id, options, prompt=msg("Open a round"))


async def show_chosen(casino: Casino, reply: Reply, user: int, back_id: str) -> None:
    season, number = map(int, reply.chosen.split(":"))
    await show(casino, reply, user, season, number, back_id)


async def show(casino: Casino, reply: Reply, user: int, season: int, number: int, back_id: str) -> None:
    play = await casino.bank.read(reply.server, stats.past_round, user, season, number)
    players = await casino.bank.read(reply.server, stats.players_of, play)
    shoe = await casino.bank.read(reply.server, stats.shoe_of, play)
    grades = await casino.workers.slow.run_for(reply.requester, grade, play.round, shoe)
    own = user == reply.player.id
    heading = [
        layout("## {title}: {net:signed}", title=title(play, max(play.season, 0)), net=play.net),
        small(msg("{at:date} · the table's round {number}", at=play.at, number=play.round_number)),
        small(wording.rules_line(play.round.rules)),
    ]
    made = [pair for pair in zip(play.round.decisions, grades, strict=True) if pair[0].box == play.box]
    whose = msg("**Your decisions**") if own else msg("**Their decisions**")
    buttons = row(button(msg("Back"), back_id), button(msg("Check this shoe"), check_shoe.id(play.shoe)))
    balance = msg("Balance afterwards: **{balance:chips}**", balance=play.balance)
    if play.season < 0:
        caveat = msg("Moves are graded by the odds alone, not by the standings, and count for no ranking.")
        balance = joined("\n", msg("Stack afterwards: **{stack:chips}**", stack=play.balance), small(caveat))

    def forms() -> Iterator[Panel]:
        """Shorten in steps: emoji cards, text cards, the player's moves in brief, and then no names."""
        for draw, graded, named in (
            (casino.ui.emojis, True, players),
            (as_text, True, players),
            (as_text, False, players),
            (as_text, False, {}),
        ):
            moves = [_decision(*pair, draw) for pair in made] if graded else [_moves(play.round, play.box)]
            decisions = text(whose if made else None, *moves, balance)
            yield Panel(text(*heading, *_cards(play, named, draw, own)), divider(), decisions, buttons)

    await reply.show(FirstThatFits(forms))
    if own:
        await badges.try_to_record(casino.bank, reply.server, user, BadgeEvent.ROUND_REVIEWED)


def _cards(play: Play, players: dict[int, Player], draw: Draw, own: bool) -> list[Message]:
    round_ = play.round
    lines = [msg("**Dealer** {cards:raw} {points}", cards=draw(round_.dealer), points=_total(round_.dealer))]
    for index, box in enumerate(round_.boxes):
        result, seat = settle(round_, box), index + 1
        if index != play.box and index in players:
            lines.append(dotted(msg("**Seat {seat}**", seat=seat), wording.name_or_mention(*players[index])))
        elif index != play.box:
            lines.append(msg("**Seat {seat}**", seat=seat))
        elif own:
            lines.append(msg("**Seat {seat} (you)**", seat=seat))
        else:
            lines.append(msg("**Seat {seat}** ({user:member})", seat=seat, user=play.user))
        for hand, outcome, net in zip(box.hands, result.outcomes, result.nets, strict=True):
            points = count(hand.cards, split=len(box.hands) > 1)
            cards = layout("{cards:raw} {points}", cards=draw(hand.cards), points=points)
            lines.append(dotted(cards, msg("bet {bet:chips}", bet=hand.bet), wording.outcome(outcome, net)))
        if box.insurance:
            lines.append(
                msg("Insurance of {stake:chips} · {net:signed}", stake=box.insurance, net=result.insurance)
            )
        if box.side_bets:
            lines.append(dotted(*side_bets.results(box.side_bets)))
        if index != play.box and (moves := _moves(round_, index)):
            lines.append(small(moves))
    return lines


def _moves(round_: Round, box: int) -> Message | None:
    """A box's moves in order, with repeats counted."""
    runs = []
    for move, run in groupby(decision.move for decision in round_.decisions if decision.box == box):
        times = len(list(run))
        runs.append(
            layout("{move} ×{times}", move=IN_A_LIST[move], times=times) if times > 1 else IN_A_LIST[move]
        )
    return layout("{runs:list}", runs=runs) if runs else None


def _decision(decision: Decision, graded: Grade, draw: Draw) -> Message:
    if decision.timed_out and graded.cost:
        note = msg("⏱️ time ran out or the table closed, costing {cost:chips}", cost=graded.cost)
    elif decision.timed_out:
        note = msg("⏱️ time ran out or the table closed")
    elif graded.mistake:
        note = msg(
            "⚠️ mistake: {best} was better, by {cost:chips}", best=MOVE_NAMES[graded.best], cost=graded.cost
        )
    elif graded.gain:
        note = dotted(credit(graded.gain), msg("💡 with a hint") if decision.hint else None)
    elif decision.hint:
        note = msg("💡 with a hint")
    else:
        note = layout("✅")
    return layout(
        "{cards:raw} **{move}** {note}", cards=draw(decision.cards), move=MOVE_NAMES[decision.move], note=note
    )
