"""The coach in Discord: the Hint button, `/rules`, `/strategy` and `/practice`."""

import random
import zlib
from collections.abc import Mapping
from functools import lru_cache

import msgspec
from discord import ButtonStyle

from bot.bank.books import Books
from bot.chips import chips, signed
from bot.coach import house_edge
from bot.coach.advice import Position, advise
from bot.coach.drill import pose, spot_of
from bot.dealer import playing
from bot.engine.cards import parse_cards
from bot.engine.round import Move, hand_moves
from bot.engine.rules import Rules
from bot.records import stats
from bot.refusal import Refusal
from bot.ui import wording
from bot.ui.cards import BACK, count
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, GREEN, RED, Component, Panel, button, divider, picture, route, row, text
from bot.ui.pictures.strategy import describe_strategy, draw_strategy
from bot.ui.reply import Reply
from bot.ui.wording import MOVES


async def hint(casino: Casino, reply: Reply) -> None:
    asked = await casino.dealer.ask(reply.place, playing.question, reply.player.id)
    position = asked.position
    advice = await casino.quick.run_for(reply.player.id, advise, asked.rules, position, asked.unseen)
    live_best = advice.live_best or advice.best
    await casino.dealer.ask(reply.place, playing.note_hint, reply.player.id, asked.asked, live_best)

    def worth(values: Mapping[Move, float]) -> list[str]:
        return [
            f"- {MOVES[move]}: **{signed(round(value * asked.bet))}** ({value:+.1%})"
            for move, value in values.items()
        ]

    hand = f"{casino.faces(position.cards)} {count(position.cards, split=position.hands > 1)}"
    parts = [
        text(f"## 💡 {MOVES[advice.best]}", f"{hand} against {casino.faces([position.upcard])}", advice.why),
        divider(),
        text(f"-# Average result on your bet of {chips(asked.bet)}", *worth(advice.values)),
    ]
    if advice.live_values and live_best is not advice.best:
        change = f"But the cards seen since the shuffle change the answer to **{MOVES[live_best]}**."
        if live_best is Move.INSURE:
            change += f" {asked.unseen[-1]} of the {sum(asked.unseen)} unseen cards are tens: over a third."
        parts += [divider(), text(change, *worth(advice.live_values))]
    await reply.send(Panel(*parts, colour=GOLD))


async def show_rules(casino: Casino, reply: Reply) -> None:
    terms = await casino.bank.read(reply.server, Books.terms_at, reply.place)
    edge = await casino.slow.run_for(reply.player.id, house_edge, terms.rules)
    lines = [f"- {line}" for line in wording.rules_in_full(terms.rules, terms.table)]
    summary = (
        f"With perfect play, the house edge is **{wording.edge(edge)}** of each bet. `/strategy` shows how."
    )
    if (old := casino.dealer.rules_in_play(reply.place)) and old != terms.rules:
        lines.append(
            f"-# These begin with the next round. The one under way keeps: {wording.rules_line(old)}"
        )
    await reply.send(Panel(text("## The rules at this table", *lines), divider(), text(summary)))


@lru_cache(maxsize=16)
def _strategy(rules: Rules) -> tuple[bytes, str]:
    return draw_strategy(rules), describe_strategy(rules)


async def show_strategy(casino: Casino, reply: Reply) -> None:
    rules = await _rules(casino, reply)
    chart, description = await casino.slow.run_for(reply.player.id, _strategy, rules)
    heading = text("## Basic strategy for this table", f"-# {wording.rules_line(rules)}")
    await reply.send(Panel(heading, picture("strategy.png", description)), {"strategy.png": chart})


async def practise(casino: Casino, reply: Reply, *answer: str) -> None:
    """Pose a position; or, given a button's cards, upcard, kind, rules and move, mark the answer."""
    rules = await _rules(casino, reply)
    if answer:
        await _mark(casino, reply, rules, *answer)
        return
    if not reply.interaction.message:
        await casino.grader.catch_up()  # for the mistakes just made at the table
    weights = await casino.bank.read(reply.server, stats.weak_spots, reply.player.id)
    position = await casino.quick.run_for(reply.player.id, pose, rules, weights, random.Random())
    kind = "insurance" if position.asks_insurance else "play"
    asked = route("practice", " ".join(position.cards), position.upcard, kind, _fingerprint(rules))
    moves = [button(MOVES[move], route(asked, move), ButtonStyle.primary) for move in position.moves]
    prompt = "Do you take insurance?" if position.asks_insurance else "What is the best move?"
    footer = text(f"-# No chips are at stake · {wording.rules_line(rules)}")
    await reply.show(Panel(*_position(casino, position), divider(), text(prompt), row(*moves), footer))


async def _mark(
    casino: Casino, reply: Reply, rules: Rules, hand: str, upcard: str, kind: str, asked_under: str, move: str
) -> None:
    if asked_under != _fingerprint(rules):
        raise Refusal("The table's rules have changed since that question. Use `/practice` for a new one.")
    cards, chosen = parse_cards(hand), Move(move)
    moves = [Move.INSURE, Move.DECLINE] if kind == "insurance" else hand_moves(rules, cards, 1)
    position = Position(cards, upcard, tuple(moves))
    advice = await casino.quick.run_for(reply.player.id, advise, rules, position)
    right = advice.values[chosen] >= advice.values[advice.best]
    await casino.bank.write(reply.server, stats.note_answer, reply.player.id, spot_of(position), right=right)
    verdict = f"✅ Right: {MOVES[chosen]}" if right else f"❌ The best move is {MOVES[advice.best]}"
    values = [
        f"- {MOVES[each]}: **{value:+.1%}** of the bet{' (your answer)' * (each is chosen)}"
        for each, value in advice.values.items()
    ]
    await reply.update(
        Panel(
            *_position(casino, position),
            divider(),
            text(f"### {verdict}", advice.why, *values),
            row(button("Next", "practice", ButtonStyle.success)),
            colour=GREEN if right else RED,
        )
    )


def _fingerprint(rules: Rules) -> str:
    return f"{zlib.crc32(msgspec.json.encode(rules)):x}"


def _position(casino: Casino, position: Position) -> list[Component]:
    return [
        text("**Dealer**", f"## {casino.faces([position.upcard, BACK])}"),
        divider(),
        text("**You**", f"## {casino.faces(position.cards)} {count(position.cards)}"),
    ]


async def _rules(casino: Casino, reply: Reply) -> Rules:
    return (await casino.bank.read(reply.server, Books.terms_at, reply.place)).rules
