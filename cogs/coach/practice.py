"""`/practice`: a question, and the marking of its answer."""

import random
import zlib

import msgspec
from discord import ButtonStyle

from bot.bank.books import Books
from bot.coach.advice import Position
from bot.coach.answers import answer
from bot.coach.drill import pose, spot_of
from bot.engine.cards import parse_cards
from bot.engine.round import INSURANCE_MOVES, MOVE_NAMES, Move, hand_moves
from bot.engine.rules import Rules
from bot.features.records import badges, stats
from bot.features.records.badge_events import BadgeEvent
from bot.features.records.grader import Grader
from bot.text.messages import layout, msg
from bot.text.refusal import Refusal
from bot.ui.cards import BACK, count
from bot.ui.casino import Casino
from bot.ui.layout import GREEN, RED, Component, Panel, button, divider, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, rules_line, small


@route("practice")
async def practise(casino: Casino, reply: Reply) -> None:
    rules = await _rules(casino, reply)
    if not reply.interaction.message:
        await casino.core.service(Grader).catch_up(reply.server)  # for the mistakes just made at the table
    weights = await casino.bank.read(reply.server, stats.weak_spots, reply.player.id)
    position = await casino.workers.quick.run_for(reply.requester, pose, rules, weights, random.Random())
    kind = "insurance" if position.asks_insurance else "play"
    asked = " ".join(position.cards), position.upcard, kind, _fingerprint(rules)
    moves = [button(MOVE_NAMES[move], mark.id(*asked, move), ButtonStyle.primary) for move in position.moves]
    prompt = msg("Do you take insurance?") if position.asks_insurance else msg("What is the best move?")
    footer = text(small(dotted(msg("Nothing is at stake"), rules_line(rules))))
    await reply.show(Panel(*_position(casino, position), divider(), text(prompt), row(*moves), footer))


@route("practice:{hand}:{upcard}:{kind}:{asked_under}:{chosen}")
async def mark(
    casino: Casino, reply: Reply, hand: str, upcard: str, kind: str, asked_under: str, chosen: Move
) -> None:
    rules = await _rules(casino, reply)
    if asked_under != _fingerprint(rules):
        raise Refusal(
            msg("The table's rules have changed since that question. Use `/practice` for a new one.")
        )
    cards = parse_cards(hand)
    moves = INSURANCE_MOVES if kind == "insurance" else hand_moves(rules, cards, 1)
    position = Position(cards, upcard, tuple(moves))
    found = await casino.workers.quick.run_for(reply.requester, answer, rules, position)
    right, spot = chosen in found.right, spot_of(position, rules)
    await casino.bank.write(reply.server, _record_answer, reply.player.id, spot, right=right)
    if chosen is found.move:
        verdict = msg("### ✅ Right: {move}", move=MOVE_NAMES[chosen])
    elif right:
        verdict = msg("### ✅ Right: {move} is no mistake here", move=MOVE_NAMES[chosen])
    else:
        verdict = msg("### ❌ The best move is {move}", move=MOVE_NAMES[found.move])
    values = [
        msg("- {move}: **{value:+.1%}** of the bet (your answer)", move=MOVE_NAMES[each], value=value)
        if each is chosen
        else msg("- {move}: **{value:+.1%}** of the bet", move=MOVE_NAMES[each], value=value)
        for each, value in found.values.items()
    ]
    await reply.update(
        Panel(
            *_position(casino, position),
            divider(),
            text(verdict, found.why, *values),
            row(button(msg("Next"), practise.id(), ButtonStyle.success)),
            colour=GREEN if right else RED,
        )
    )


def _record_answer(books: Books, user: int, spot: str, *, right: bool) -> None:
    stats.record_answer(books, user, spot, right=right)
    badges.record_badge_event(books, user, BadgeEvent.DRILL, succeeded=right)


def _fingerprint(rules: Rules) -> str:
    return f"{zlib.crc32(msgspec.json.encode(rules)):x}"


def _position(casino: Casino, position: Position) -> list[Component]:
    hand = layout(
        "## {cards:raw} {points}", cards=casino.ui.emojis(position.cards), points=count(position.cards)
    )
    return [
        text(msg("**Dealer**"), layout("## {cards:raw}", cards=casino.ui.emojis([position.upcard, BACK]))),
        divider(),
        text(msg("**You**"), hand),
    ]


async def _rules(casino: Casino, reply: Reply) -> Rules:
    return (await casino.bank.read(reply.server, Books.terms_at, reply.place)).rules
