"""Cards in messages: application emojis once all of them are uploaded, and text until then."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import discord

from bot.engine.cards import DECK, Card, is_natural, total
from bot.place import Requester
from bot.runtime.workers import Worker
from bot.text.messages import Message, layout, msg, msg_in
from bot.ui.discord_internals import application_emojis, create_application_emoji
from bot.ui.errors import DISCORD_ERRORS
from bot.ui.pictures.cards import draw_cards
from bot.ui.retrying import retry_forever

log = logging.getLogger(__name__)

Draw = Callable[[Iterable[Card]], str]

BACK = "back"
EMOJI_NAMES = {card: f"card_{card}" for card in (*DECK, BACK)}

# Black suits drawn as emojis vanish on a dark theme. The selector asks the device for a plain glyph, and
# writing cards as code keeps Discord from swapping in its own pictures.
_SUITS = dict(
    zip("shdc", ("♠\N{VARIATION SELECTOR-15}", "♥", "♦", "♣\N{VARIATION SELECTOR-15}"), strict=True)
)
_TEXT = {card: card[0].replace("T", "10") + _SUITS[card[1]] for card in DECK} | {BACK: "??"}


def as_text(cards: Iterable[Card]) -> str:
    return f"`{' '.join(_TEXT[card] for card in cards)}`"


def count(cards: tuple[Card, ...], *, split: bool = False) -> Message:
    """A hand's total in words: "soft 17"."""
    if not split and is_natural(cards):
        return msg_in("a hand", "Blackjack")
    points, soft = total(cards)
    if soft and points < 21 and len(cards) > 1:
        return msg("soft {points}", points=points)
    return layout("{points}", points=points)


LOOK_AGAIN_SECONDS = 30


class CardEmojis:
    def __init__(self) -> None:
        self._emojis: dict[str, str] = {}

    def __call__(self, cards: Iterable[Card]) -> str:
        return "".join(self._emojis[card] for card in cards) if self._emojis else as_text(cards)

    async def upload(self, client: discord.Client, worker: Worker) -> None:
        """Upload the missing pictures, and retry until all are there."""

        def log_failure(error: Exception, wait_seconds: float) -> None:
            log.warning(
                "Cards are shown as text, because the upload of their pictures stopped. "
                "It resumes in %g seconds: %r",
                wait_seconds,
                error,
            )

        await retry_forever(lambda: self._upload_missing(client, worker), log_failure)
        log.info("The card pictures are ready.")

    async def wait_for_upload(self, client: discord.Client) -> None:
        """Poll until another process has uploaded the pictures."""
        while True:
            with suppress(*DISCORD_ERRORS):
                self.use(await application_emojis(client))
            if self._emojis:
                log.info("The card pictures are ready.")
                return
            await asyncio.sleep(LOOK_AGAIN_SECONDS)

    def use(self, emojis: Mapping[str, str]) -> None:
        """Switch to the pictures, if these emojis include them all."""
        if all(name in emojis for name in EMOJI_NAMES.values()):
            self._emojis = {card: emojis[name] for card, name in EMOJI_NAMES.items()}

    async def _upload_missing(self, client: discord.Client, worker: Worker) -> None:
        emojis = await application_emojis(client)
        if missing := [card for card, name in EMOJI_NAMES.items() if name not in emojis]:
            log.info("Uploading %d of the %d card pictures.", len(missing), len(EMOJI_NAMES))
        images = await worker.run_for(Requester(), draw_cards, missing) if missing else []
        for card, image in zip(missing, images, strict=True):
            name = EMOJI_NAMES[card]
            emojis[name] = await create_application_emoji(client, name, image)
        self.use(emojis)
