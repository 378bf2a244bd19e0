"""`/history`: a member's past rounds, and any one of them in full."""

from itertools import groupby

from bot.chips import chips, signed
from bot.coach.grading import Grade, grade
from bot.engine.payouts import settle
from bot.engine.round import Decision, Round
from bot.markup import when
from bot.records import stats
from bot.store.history import Play
from bot.ui import wording
from bot.ui.cards import Draw, as_text, count
from bot.ui.casino import Casino
from bot.ui.layout import LONGEST_TEXT, Panel, button, divider, length, pager, route, row, select, text
from bot.ui.reply import Reply
from bot.ui.wording import MOVES, plural

PAGE_SIZE = 8


async def show_page(casino: Casino, reply: Reply, page_text: str = "0") -> None:
    page = int(page_text)
    await casino.grader.catch_up()
    season, plays = await casino.bank.read(
        reply.server, stats.past_rounds, reply.player.id, page * PAGE_SIZE, PAGE_SIZE + 1
    )
    more, plays = len(plays) > PAGE_SIZE, plays[:PAGE_SIZE]
    if not plays:
        await reply.show(Panel(text("You have no rounds here yet. `/blackjack bet:100` starts one.")))
        return
    options = {
        route(play.season, play.number): f"{_title(play, season)}: {signed(play.net)}" for play in plays
    }
    await reply.show(
        Panel(
            text("## Your rounds", *(_summary(play, season) for play in plays)),
            select(route("round", page), options, prompt="Open a round"),
            pager("history", page, more=more),
        )
    )


async def show_round(casino: Casino, reply: Reply, page: str, key: str) -> None:
    season, number = map(int, key.split(":"))
    play = await casino.bank.read(reply.server, stats.past_round, reply.player.id, season, number)
    grades = await casino.slow.run_for(reply.player.id, grade, play.round)
    heading = (
        f"## Round {play.number:,}: {signed(play.net)}\n"
        f"-# <t:{play.at}:f> · the table's round {play.round_number:,}\n"
        f"-# {wording.rules_line(play.round.rules)}"
    )
    own = [pair for pair in zip(play.round.decisions, grades, strict=True) if pair[0].box == play.box]
    # The richest form that fits: pictures, then text cards, then the player's own moves in short too.
    for draw, graded in ((casino.faces, True), (as_text, True), (as_text, False)):
        cards = "\n".join([heading, *_cards(play, draw)])
        moves = [_decision(*pair, draw) for pair in own] if graded else [_moves(play.round, play.box)]
        decisions = "\n".join(
            ["**Your decisions**" * bool(own), *moves, f"Balance afterwards: **{chips(play.balance)}**"]
        )
        if length(cards + decisions) <= LONGEST_TEXT:
            break
    buttons = row(button("Back", route("history", page)), button("Check this shoe", route("shoe", play.shoe)))
    await reply.update(Panel(text(cards), divider(), text(decisions.strip()), buttons))


def _title(play: Play, this_season: int) -> str:
    return f"Round {play.number:,}" + f" of season {play.season}" * (play.season != this_season)


def _summary(play: Play, this_season: int) -> str:
    box = play.round.boxes[play.box]
    hands = ", ".join(count(hand.cards, split=len(box.hands) > 1) for hand in box.hands)
    title, dealer = _title(play, this_season), count(play.round.dealer)
    line = f"**{title}** · {hands} against {dealer} · **{signed(play.net)}**"
    mistakes = (
        f" · ⚠️ {plural(play.mistakes, 'mistake')}, costing {chips(play.cost or 0)}" if play.mistakes else ""
    )
    return f"{line}\n-# bet {chips(box.bet)} · {when(play.at)}{mistakes}"


def _cards(play: Play, draw: Draw) -> list[str]:
    round_ = play.round
    lines = [f"**Dealer** {draw(round_.dealer)} {count(round_.dealer)}"]
    for index, box in enumerate(round_.boxes):
        result = settle(round_, box)
        lines.append(f"**Seat {index + 1}{' (you)' * (index == play.box)}**")
        for hand, outcome, net in zip(box.hands, result.outcomes, result.nets, strict=True):
            total = count(hand.cards, split=len(box.hands) > 1)
            lines.append(
                f"{draw(hand.cards)} {total} · bet {chips(hand.bet)} · {wording.outcome(outcome, net)}"
            )
        if box.insurance:
            lines.append(f"Insurance of {chips(box.insurance)} · {signed(result.insurance)}")
        if index != play.box and (moves := _moves(round_, index)):
            lines.append(f"-# {moves}")
    return lines


def _moves(round_: Round, box: int) -> str:
    """A box's moves in order, with repeats counted."""
    moves = [MOVES[decision.move].lower() for decision in round_.decisions if decision.box == box]
    runs = [(move, len(list(run))) for move, run in groupby(moves)]
    return ", ".join(move + f" ×{times}" * (times > 1) for move, times in runs)


def _decision(decision: Decision, graded: Grade, draw: Draw) -> str:
    note = "✅"
    if decision.timed_out:
        note = "⏱️ time ran out or the table closed" + f", costing {chips(graded.cost)}" * bool(graded.cost)
    elif graded.mistake:
        note = f"⚠️ mistake: {MOVES[graded.best]} was better, by {chips(graded.cost)}"
    elif decision.hint:
        note = "💡 with a hint"
    return f"{draw(decision.cards)} **{MOVES[decision.move]}** {note}"
