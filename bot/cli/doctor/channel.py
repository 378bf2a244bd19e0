"""Trying a real channel: a sample table is posted, edited and removed, as a table's clock would do it."""

import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import discord

from bot.chips import CHIP
from bot.cli.doctor.findings import Findings, failure, well
from bot.dealer.kinds import main_table
from bot.dealer.table import Seat, ShoeTag, Table
from bot.dealer.view import view_of
from bot.engine import play
from bot.engine.round import Move, Round
from bot.engine.rules import Rules
from bot.engine.shoe import SECRET_BYTES, Shoe, commitment, stacked
from bot.place import Place, Player
from bot.text.localizer import Localizer
from bot.text.messages import msg
from bot.ui.cards import CardEmojis
from bot.ui.discord_internals import Rendered, application_emojis
from bot.ui.errors import DISCORD_ERRORS, code_of
from bot.ui.layout import text
from cogs.table.message import table_panel

# How long each version of the sample stays, so that the host can see it.
LOOK_SECONDS = 4

_SHOE = Shoe.shuffled(bytes(SECRET_BYTES), "", Rules().decks, stacked("5s 9d 6h 8c 7d"))
_ADVICE = {
    10003: "There is no such channel. Right-click the channel, choose Copy Link, and pass that.",
    10008: "Something else has deleted the message, perhaps a moderation bot.",
    50001: (
        "The bot cannot see this channel. Invite it to the server and give it View Channel. "
        "In a private thread, add it by a mention. In a voice channel, give it Connect."
    ),
    50008: "This kind of channel takes no messages. In a forum, pass one of its posts.",
    50013: "Give the bot Send Messages here, or in a thread Send Messages in Threads.",
    50083: "The thread is archived.",
    160005: "The thread is locked.",
}


class _StepFailed(Exception):
    """A step's failure has been reported, and the steps that depend on it are skipped."""


async def try_channel(report: Findings, client: discord.Client, channel: int) -> None:
    emojis, nobody = CardEmojis(), discord.AllowedMentions.none()
    with suppress(*DISCORD_ERRORS):  # The emoji check has reported any error, and text cards will do.
        emojis.use(await application_emojis(client))
    dealt = play.deal(Rules(), [100 * CHIP], _SHOE, 0)
    before, after = _sample(emojis, dealt), _sample(emojis, play.play(dealt, _SHOE, 0, Move.HIT))

    with suppress(_StepFailed):
        with _step(report, "Post", f"a sample table with a hand of 11 is in channel {channel}."):
            message = await client.get_partial_messageable(channel).send(view=before, allowed_mentions=nobody)
        try:
            await _let_the_host_look()
            with _step(report, "Edit", "the hand has drawn a seven, and shows 18."):
                await message.edit(view=after, allowed_mentions=nobody)
            await _let_the_host_look()
        finally:
            with _step(report, "Remove", "the sample is gone."):
                await message.delete()


@contextmanager
def _step(report: Findings, subject: str, outcome: str) -> Iterator[None]:
    try:
        yield
    except DISCORD_ERRORS as error:
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        report.add(failure(subject, f"{cause}. {_ADVICE.get(code_of(error) or 0, '')}".strip()))
        raise _StepFailed from error
    report.add(well(subject, outcome))


async def _let_the_host_look() -> None:
    if sys.stdout.isatty():
        await asyncio.sleep(LOOK_SECONDS)


def _sample(emojis: CardEmojis, round_: Round) -> Rendered:
    now, player = time.time(), Player(1, "Ana")
    table = Table(
        ShoeTag(0, 1, commitment(_SHOE.secret), int(now), size=_SHOE.size),
        number=1,
        seats=(Seat(player.id, player.name, box=0),),
        round=round_,
        players=(player,),
        clock_started=now,
    )
    localizer = Localizer()
    container = table_panel(emojis, view_of(main_table(Place(0, 0)), table)).render(localizer)
    for part in container["components"]:
        for button in part.get("components", ()):
            button["disabled"] = True
    note = text(msg("-# This is a sample, posted by the bot's host. It goes away in a moment."))
    container["components"].append(note(localizer))
    return Rendered(container)
