"""`/history`: a member's past rounds, and any one of them in full."""

from collections.abc import Iterator
from itertools import groupby

from bot.coach.grading import Grade, grade
from bot.engine.payouts import settle
from bot.engine.round import MOVE_NAMES, Decision, Move, Round
from bot.messages import Message, joined, layout, msg, msg_in, plural
from bot.records import stats
from bot.store.history import Play
from bot.ui import wording
from bot.ui.cards import Draw, as_text, count
from bot.ui.casino import Casino
from bot.ui.layout import FirstThatFits, Panel, button, divider, pager, row, select, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small
from cogs.fair.pages import check_shoe

PAGE_SIZE = 8

IN_A_LIST = {
    Move.HIT: msg_in("a list of moves", "hit"),
    Move.STAND: msg_in("a list of moves", "stand"),
    Move.DOUBLE: msg_in("a list of moves", "double"),
    Move.SPLIT: msg_in("a list of moves", "split"),
    Move.SURRENDER: msg_in("a list of moves", "surrender"),
    Move.INSURE: msg_in("a list of moves", "insure"),
    Move.DECLINE: msg_in("a list of moves", "no insurance"),
}


@route("history:{page}")
async def show_page(casino: Casino, reply: Reply, page: int) -> None:
    await casino.grader.catch_up(reply.server)
    season, plays = await casino.bank.read(
        reply.server, stats.past_rounds, reply.player.id, page * PAGE_SIZE, PAGE_SIZE + 1
    )
    more, plays = len(plays) > PAGE_SIZE, plays[:PAGE_SIZE]
    if not plays:
        await reply.show(Panel(text(msg("You have no rounds here yet. `/blackjack bet:100` starts one."))))
        return
    options = {
        f"{play.season}:{play.number}": layout(
            "{title}: {net:signed}", title=_title(play, season), net=play.net
        )
        for play in plays
    }
    await reply.show(
        Panel(
            text(msg("## Your rounds"), *(_summary(play, season) for play in plays)),
            select(show_round.id(page), options, prompt=msg("Open a round")),
            pager(show_page.id, page, more=more),
        )
    )


@route("round:{page}")
async def show_round(casino: Casino, reply: Reply, page: int) -> None:
    season, number = map(int, reply.chosen.split(":"))
    play = await casino.bank.read(reply.server, stats.past_round, reply.player.id, season, number)
    grades = await casino.slow.run_for(reply.asker, grade, play.round)
    heading = [
        msg("## Round {number}: {net:signed}", number=play.number, net=play.net),
        small(msg("{at:date} · the table's round {number}", at=play.at, number=play.round_number)),
        small(wording.rules_line(play.round.rules)),
    ]
    own = [pair for pair in zip(play.round.decisions, grades, strict=True) if pair[0].box == play.box]
    buttons = row(
        button(msg("Back"), show_page.id(page)), button(msg("Check this shoe"), check_shoe.id(play.shoe))
    )
    balance = msg("Balance afterwards: **{balance:chips}**", balance=play.balance)

    def forms() -> Iterator[Panel]:
        """Pictures, then text cards, then the player's own moves in short too."""
        for draw, graded in ((casino.faces, True), (as_text, True), (as_text, False)):
            moves = [_decision(*pair, draw) for pair in own] if graded else [_moves(play.round, play.box)]
            decisions = text(msg("**Your decisions**") if own else None, *moves, balance)
            yield Panel(text(*heading, *_cards(play, draw)), divider(), decisions, buttons)

    await reply.update(FirstThatFits(forms))


ROUTES = (show_page, show_round)


def _title(play: Play, this_season: int) -> Message:
    if play.season == this_season:
        return msg("Round {number}", number=play.number)
    return msg("Round {number} of season {season}", number=play.number, season=play.season)


def _summary(play: Play, this_season: int) -> Message:
    box = play.round.boxes[play.box]
    line = msg(
        "**{title}** · {hands:list} against {dealer} · **{net:signed}**",
        title=_title(play, this_season),
        hands=[count(hand.cards, split=len(box.hands) > 1) for hand in box.hands],
        dealer=count(play.round.dealer),
        net=play.net,
    )
    mistakes = None
    if play.mistakes:
        mistakes = plural(
            "⚠️ {count} mistake, costing {cost:chips}",
            "⚠️ {count} mistakes, costing {cost:chips}",
            count=play.mistakes,
            cost=play.cost or 0,
        )
    details = dotted(msg("bet {bet:chips}", bet=box.bet), layout("{at:when}", at=play.at), mistakes)
    return joined("\n", line, small(details))


def _cards(play: Play, draw: Draw) -> list[Message]:
    round_ = play.round
    lines = [msg("**Dealer** {cards:raw} {points}", cards=draw(round_.dealer), points=count(round_.dealer))]
    for index, box in enumerate(round_.boxes):
        result, seat = settle(round_, box), index + 1
        lines.append(
            msg("**Seat {seat} (you)**", seat=seat)
            if index == play.box
            else msg("**Seat {seat}**", seat=seat)
        )
        for hand, outcome, net in zip(box.hands, result.outcomes, result.nets, strict=True):
            points = count(hand.cards, split=len(box.hands) > 1)
            cards = layout("{cards:raw} {points}", cards=draw(hand.cards), points=points)
            lines.append(dotted(cards, msg("bet {bet:chips}", bet=hand.bet), wording.outcome(outcome, net)))
        if box.insurance:
            lines.append(
                msg("Insurance of {stake:chips} · {net:signed}", stake=box.insurance, net=result.insurance)
            )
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
    elif decision.hint:
        note = msg("💡 with a hint")
    else:
        note = layout("✅")
    return layout(
        "{cards:raw} **{move}** {note}", cards=draw(decision.cards), move=MOVE_NAMES[decision.move], note=note
    )
