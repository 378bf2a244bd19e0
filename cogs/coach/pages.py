"""The hint, the rules, the chart and the drill."""

import random
import zlib
from collections.abc import Mapping
from functools import lru_cache

import msgspec
from discord import ButtonStyle

from bot.bank.books import Books
from bot.coach import house_edge
from bot.coach.advice import Position, advise
from bot.coach.drill import pose, spot_of
from bot.dealer import playing
from bot.dealer.kinds import TableRef, main_table
from bot.descriptions import explained
from bot.engine.cards import parse_cards
from bot.engine.round import MOVE_NAMES, Move, hand_moves
from bot.engine.rules import Rules
from bot.messages import Message, layout, msg
from bot.records import stats
from bot.refusal import Refusal
from bot.ui import wording
from bot.ui.cards import BACK, count
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, GREEN, RED, Component, Panel, button, divider, picture, row, text
from bot.ui.pictures.strategy import describe_strategy, draw_strategy
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small


async def give_hint(casino: Casino, reply: Reply, ref: TableRef) -> None:
    asked = await casino.dealer.ask(ref, playing.question, reply.player.id)
    position = asked.position
    advice = await casino.quick.run_for(reply.asker, advise, asked.rules, position, asked.unseen)
    live_best = advice.live_best or advice.best
    await casino.dealer.ask(ref, playing.note_hint, reply.player.id, asked.decision, live_best)

    def worth(values: Mapping[Move, float]) -> list[Message]:
        return [
            layout(
                "- {move}: **{result:signed}** ({value:+.1%})",
                move=MOVE_NAMES[move],
                result=round(value * asked.bet),
                value=value,
            )
            for move, value in values.items()
        ]

    hand = msg(
        "{cards:raw} {points} against {upcard:raw}",
        cards=casino.faces(position.cards),
        points=count(position.cards, split=position.hands > 1),
        upcard=casino.faces([position.upcard]),
    )
    parts = [
        text(layout("## 💡 {move}", move=MOVE_NAMES[advice.best]), hand, layout("{why:raw}", why=advice.why)),
        divider(),
        text(small(msg("Average result on your bet of {bet:chips}", bet=asked.bet)), *worth(advice.values)),
    ]
    if advice.live_values and live_best is not advice.best:
        change = msg(
            "But the cards seen since the shuffle change the answer to **{move}**.",
            move=MOVE_NAMES[live_best],
        )
        tens = msg(
            "{tens} of the {unseen} unseen cards are tens: over a third.",
            tens=asked.unseen[-1],
            unseen=sum(asked.unseen),
        )
        parts += [
            divider(),
            text(
                layout("{change} {tens}", change=change, tens=tens) if live_best is Move.INSURE else change,
                *worth(advice.live_values),
            ),
        ]
    await reply.send(Panel(*parts, colour=GOLD))


async def show_rules(casino: Casino, reply: Reply) -> None:
    terms = await casino.bank.read(reply.server, Books.terms_at, reply.place)
    edge = await casino.slow.run_for(reply.asker, house_edge, terms.rules)
    lines = [layout("- {line}", line=line) for line in (*explained(terms.rules), *explained(terms.table))]
    summary = msg(
        "With perfect play, the house edge is **{edge:.3%}** of each bet. `/strategy` shows how.", edge=edge
    )
    if (old := casino.dealer.rules_in_play(main_table(reply.place))) and old != terms.rules:
        kept = wording.rules_line(old)
        lines.append(
            small(msg("These begin with the next round. The one under way keeps: {rules}", rules=kept))
        )
    await reply.send(Panel(text(msg("## The rules at this table"), *lines), divider(), text(summary)))


@lru_cache(maxsize=16)
def _strategy(rules: Rules) -> tuple[bytes, str]:
    return draw_strategy(rules), describe_strategy(rules)


async def show_strategy(casino: Casino, reply: Reply) -> None:
    rules = await _rules(casino, reply)
    chart, description = await casino.slow.run_for(reply.asker, _strategy, rules)
    heading = text(msg("## Basic strategy for this table"), small(wording.rules_line(rules)))
    alt_text = layout("{text:raw}", text=description)
    await reply.send(Panel(heading, picture("strategy.png", alt_text)), {"strategy.png": chart})


@route("practice")
async def practise(casino: Casino, reply: Reply) -> None:
    rules = await _rules(casino, reply)
    if not reply.interaction.message:
        await casino.grader.catch_up()  # for the mistakes just made at the table
    weights = await casino.bank.read(reply.server, stats.weak_spots, reply.player.id)
    position = await casino.quick.run_for(reply.asker, pose, rules, weights, random.Random())
    kind = "insurance" if position.asks_insurance else "play"
    asked = " ".join(position.cards), position.upcard, kind, _fingerprint(rules)
    moves = [button(MOVE_NAMES[move], mark.id(*asked, move), ButtonStyle.primary) for move in position.moves]
    prompt = msg("Do you take insurance?") if position.asks_insurance else msg("What is the best move?")
    footer = text(small(dotted(msg("No {currency} are at stake"), wording.rules_line(rules))))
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
    moves = [Move.INSURE, Move.DECLINE] if kind == "insurance" else hand_moves(rules, cards, 1)
    position = Position(cards, upcard, tuple(moves))
    advice = await casino.quick.run_for(reply.asker, advise, rules, position)
    right = advice.values[chosen] >= advice.values[advice.best]
    await casino.bank.write(reply.server, stats.note_answer, reply.player.id, spot_of(position), right=right)
    if right:
        verdict = msg("### ✅ Right: {move}", move=MOVE_NAMES[chosen])
    else:
        verdict = msg("### ❌ The best move is {move}", move=MOVE_NAMES[advice.best])
    values = [
        msg("- {move}: **{value:+.1%}** of the bet (your answer)", move=MOVE_NAMES[each], value=value)
        if each is chosen
        else msg("- {move}: **{value:+.1%}** of the bet", move=MOVE_NAMES[each], value=value)
        for each, value in advice.values.items()
    ]
    await reply.update(
        Panel(
            *_position(casino, position),
            divider(),
            text(verdict, layout("{why:raw}", why=advice.why), *values),
            row(button(msg("Next"), practise.id(), ButtonStyle.success)),
            colour=GREEN if right else RED,
        )
    )


ROUTES = (practise, mark)


def _fingerprint(rules: Rules) -> str:
    return f"{zlib.crc32(msgspec.json.encode(rules)):x}"


def _position(casino: Casino, position: Position) -> list[Component]:
    hand = layout("## {cards:raw} {points}", cards=casino.faces(position.cards), points=count(position.cards))
    return [
        text(msg("**Dealer**"), layout("## {cards:raw}", cards=casino.faces([position.upcard, BACK]))),
        divider(),
        text(msg("**You**"), hand),
    ]


async def _rules(casino: Casino, reply: Reply) -> Rules:
    return (await casino.bank.read(reply.server, Books.terms_at, reply.place)).rules
