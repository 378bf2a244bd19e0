"""Playing the challenge: a hand, its review, the result, and the answers. Only a shared result is public."""

from discord import ButtonStyle

from bot.engine.round import MOVE_NAMES, Move
from bot.features.challenge import attempts, coaching, days, results
from bot.features.challenge.attempts import Attempt
from bot.features.challenge.puzzle import BEST, FULL_POINTS, NEAR, WRONG
from bot.text.messages import Message, joined, layout, msg
from bot.ui.access import require_right_to_post
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, GREEN, GREY, RED, Component, Panel, button, divider, row, rows, text
from bot.ui.play_button import PLAY_ID
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small
from cogs.challenge import wording

_COLOURS = {BEST: GREEN, NEAR: GOLD, WRONG: RED}
_STYLES = {Move.HIT: ButtonStyle.success, Move.STAND: ButtonStyle.danger}


@route("challenge")
async def open_challenge(casino: Casino, reply: Reply) -> None:
    """Answer in private, even when the button is on a public message."""
    attempt = await coaching.begin_today(casino.core, reply.server, reply.player)
    await reply.send(await _current(casino, reply, attempt))


@route("challenge:{day}:next")
async def go_on(casino: Casino, reply: Reply, day: int) -> None:
    attempt = await casino.bank.write(reply.server, attempts.resume, reply.player, day)
    await reply.update(await _current(casino, reply, attempt))


@route("challenge:{day}:{hand}:{turn}:{move}")
async def play(casino: Casino, reply: Reply, day: int, hand: int, turn: int, move: Move) -> None:
    attempt = await casino.bank.write(reply.server, attempts.play, reply.player, day, hand, turn, move)
    if hand == len(attempt.over) - 1 and not attempt.line:
        await reply.update(await _review(casino, reply, attempt))
    else:
        await reply.update(await _current(casino, reply, attempt))


@route("challenge:{day}:share")
async def share(casino: Casino, reply: Reply, day: int) -> None:
    require_right_to_post(reply.interaction)
    attempt = await casino.bank.write(reply.server, attempts.claim_share, reply.player, day, reply.place)
    name = layout("**{name:name}**", name=reply.player.name)
    about = dotted(msg("Challenge"), layout("{day:day}", day=day), wording.streak(attempt))
    shared = text(dotted(name, wording.score(attempt)), wording.grid(attempt), small(about))
    await reply.send(Panel(shared, row(todays_challenge())), public=True)


@route("challenge:{day}:answers")
async def show_answers(casino: Casino, reply: Reply, day: int) -> None:
    puzzles, grid = await casino.bank.read(reply.server, results.answers, reply.player.id, day)
    reasons = await coaching.reasons(casino.core, reply.requester, [(each, ()) for each in puzzles])
    hands = [
        text(
            layout(
                "### {square:raw} {hand}",
                square=grid[hand : hand + 1] or wording.UNPLAYED,
                hand=wording.hand_name(hand),
            ),
            wording.what_differs(puzzle, puzzles[0].rules),
            wording.answer(casino.ui.emojis, puzzle),
            small(joined(" ", why, wording.against_the_chart(puzzle))),
        )
        for hand, (puzzle, why) in enumerate(zip(puzzles, reasons, strict=True))
    ]
    await reply.send(Panel(*hands, colour=GOLD))


def todays_challenge() -> Component:
    return button(msg("Play today's challenge"), open_challenge.id(), ButtonStyle.primary)


async def _current(casino: Casino, reply: Reply, attempt: Attempt) -> Panel:
    return await _result(casino, reply, attempt) if attempt.is_finished else _hand(casino, attempt)


def _hand(casino: Casino, attempt: Attempt) -> Panel:
    hand, line = len(attempt.over), attempt.line
    puzzle = attempt.puzzles[hand]
    # In the engine's order: the puzzle lists the best move first.
    moves = [
        button(
            MOVE_NAMES[move],
            play.id(attempt.day, hand, len(line), move),
            _STYLES.get(move, ButtonStyle.primary),
        )
        for move in puzzle.round_after(line).legal_moves(0)
    ]
    return Panel(
        text(
            wording.grid(attempt),
            None
            if attempt.saved.moves
            else msg("Find the best move. Nothing is at stake, and there is no clock."),
            wording.heading(puzzle, hand),
            wording.what_differs(puzzle, attempt.puzzles[0].rules, line),
            *wording.table(casino.ui.emojis, puzzle, line),
        ),
        *rows(moves),
        colour=GREY,
    )


async def _review(casino: Casino, reply: Reply, attempt: Attempt) -> Panel:
    """The hand that has just ended: its opening answer, and the costliest mistake after that, if any."""
    hand, line = len(attempt.over) - 1, attempt.over[-1]
    puzzle = attempt.puzzles[hand]
    losses = puzzle.losses(line)
    later = [turn for turn in range(1, len(line)) if losses[turn]]
    turns = [0, max(later, key=losses.__getitem__)] if later else [0]
    reasons = await coaching.reasons(casino.core, reply.requester, [(puzzle, line[:turn]) for turn in turns])
    records = await casino.bank.read(reply.server, days.hand_records, attempt.day)
    lines: list[Message | None] = []
    for turn, why in zip(turns, reasons, strict=True):
        chosen = msg("You chose {move}.", move=MOVE_NAMES[line[turn]]) if losses[turn] else None
        lines.append(wording.answer(casino.ui.emojis, puzzle, line[:turn]))
        lines.append(joined(" ", chosen, why, None if turn else wording.against_the_chart(puzzle)))
    points = msg("{points} of {all} points", points=puzzle.points(line), all=FULL_POINTS)
    return Panel(
        text(wording.grid(attempt), *wording.table(casino.ui.emojis, puzzle, line)),
        divider(),
        text(layout("### {points}", points=points), *lines, small(wording.how_many_right(records[hand]))),
        row(button(msg("Next"), go_on.id(attempt.day), ButtonStyle.primary)),
        colour=_COLOURS[puzzle.square(line)],
    )


async def _result(casino: Casino, reply: Reply, attempt: Attempt) -> Panel:
    standing = await casino.bank.read(reply.server, attempts.standing, attempt)
    rank = msg("That day is over")
    if standing.rank:
        rank = msg("#{rank} of {players} today", rank=standing.rank, players=standing.players)
    hardest, paid = days.hardest(standing.hands), attempt.saved.paid
    record = standing.hands[hardest]
    caught = msg(
        "Hand {number} caught {wrong} of {players}.",
        number=hardest + 1,
        wrong=record.players - record.right,
        players=record.players,
    )
    following = msg("The next one is ready {at:when}.", at=standing.next_at) if standing.rank else None
    notes = [each for each in (caught if record.right < record.players else None, following) if each]
    return Panel(
        text(
            layout("## {score}", score=wording.score(attempt)),
            wording.grid(attempt),
            dotted(rank, wording.streak(attempt)),
            layout("**+{paid:amount}**", paid=paid) if paid else None,
            small(joined(" ", *notes)) if notes else None,
        ),
        row(
            button(msg("Share"), share.id(attempt.day), ButtonStyle.primary),
            button(msg("Answers"), show_answers.id(attempt.day)),
            button(msg("Play"), PLAY_ID),
        ),
    )
