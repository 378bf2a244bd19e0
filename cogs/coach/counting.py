"""Counting outside the drills: the indices behind `/strategy`, and the answer to Check my count."""

from random import Random

from bot.bank.books import Books
from bot.chips import CHIP
from bot.coach.chart import card_name
from bot.coach.hi_lo import running_count, true_count
from bot.coach.indices import ANY_HAND, IndexPlay
from bot.coach.questions import PLAYS_TAUGHT, numbers_around
from bot.dealer import playing
from bot.dealer.step import TableRef
from bot.engine.round import MOVE_NAMES
from bot.features.training.index_cache import IndexCache
from bot.text.messages import Message, layout, msg, plural
from bot.ui.casino import Casino
from bot.ui.layout import BLUE, GREEN, RED, Panel, button, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, rules_line, small

HI_LO_WORDS = msg("2 to 6 count **+1**, 7 to 9 count **0**, and tens, pictures and aces count **-1**.")
WITHOUT_SURRENDER = msg("If you can no longer surrender.")
HONEST_WORDS = msg(
    "A good counter wins under 1% of what they bet, and is still behind after 1,000 hands almost "
    "half the time. This is a game for play money, and no advice to gamble."
)


def signed(count: float) -> Message:
    """A count with its sign, to one decimal at most."""
    return layout("{count:signed}", count=round(count * 10) * CHIP // 10)


def rule_of(play: IndexPlay) -> Message:
    return msg(
        "{move} from **{index}**, else {other}",
        move=MOVE_NAMES[play.move],
        index=signed(play.index),
        other=MOVE_NAMES[play.instead_of],
    )


@route("indices")
async def show_indices(casino: Casino, reply: Reply) -> None:
    rules = (await casino.bank.read(reply.server, Books.terms_at, reply.place)).rules
    plays = (await casino.core.service(IndexCache).plays(reply.requester, rules))[:PLAYS_TAUGHT]
    footnote = (
        layout("† {note}", note=WITHOUT_SURRENDER) if any(each.without_surrender for each in plays) else None
    )
    await reply.send(
        Panel(
            text(
                msg("## Plays that change with the count"),
                small(msg("By Hi-Lo true count, the most valuable first. `/practice` teaches them.")),
                *map(_line, plays),
                small(footnote) if footnote else None,
            ),
            text(small(HONEST_WORDS), small(rules_line(rules))),
        )
    )


async def ask_for_the_count(casino: Casino, reply: Reply, ref: TableRef) -> None:
    """The buttons carry the answer, which is no secret, so it stays true if the table moves on."""
    shown, cards_left = await casino.dealer.ask(ref, playing.cards_shown)
    count = running_count(shown)
    guesses = [
        button(signed(guess), tell_the_count.id(count, cards_left, guess))
        for guess in numbers_around(count, Random())
    ]
    since = plural("{count} card since the shuffle", "{count} cards since the shuffle", len(shown))
    await reply.send(
        Panel(text(msg("### What is the running count?"), small(since)), row(*guesses), colour=BLUE)
    )


@route("count:{count}:{cards_left}:{guess}")
async def tell_the_count(casino: Casino, reply: Reply, count: int, cards_left: int, guess: int) -> None:
    true = None
    if cards_left > 0:
        true = dotted(
            plural("{count} card left", "{count} cards left", count=cards_left),
            true_count_is(true_count(count, cards_left)),
        )
    right = guess == count
    lines = text(verdict(signed(count), right=right), true, None if right else small(HI_LO_WORDS))
    await reply.update(Panel(lines, colour=GREEN if right else RED))


def verdict(answer: Message, *, right: bool) -> Message:
    return msg("### ✅ Right: {move}", move=answer) if right else msg("### ❌ It is {answer}", answer=answer)


def true_count_is(count: float) -> Message:
    return msg("True count **{count}**", count=signed(count))


def _line(play: IndexPlay) -> Message:
    if play.hand == ANY_HAND:
        return msg("**Insure** from **{index}**", index=signed(play.index))
    spot = msg("{hand:raw} v {upcard:raw}", hand=play.hand, upcard=card_name(play.upcard))
    return layout(
        "**{spot}**{mark:raw} {rule}", spot=spot, mark="†" * play.without_surrender, rule=rule_of(play)
    )
