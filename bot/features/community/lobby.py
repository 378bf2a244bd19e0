"""What a lobby offers, and redrawing it when the settings change."""

from typing import ClassVar, NamedTuple

from bot.bank.books import Books
from bot.bank.events import SettingsChanged
from bot.bank.stored import Job
from bot.features import Core
from bot.features.discord_port import Obstacle
from bot.place import Place
from bot.store.queries import lobbies


class Lobby(NamedTuple):
    """Which buttons a lobby has."""

    table: bool
    solo: bool
    daily: bool
    challenge: bool


class RedrawLobby(Job, frozen=True):
    kind: ClassVar[str] = "redraw lobby"
    channel: int
    message: int


def lobby_in(books: Books, channel: int) -> Lobby:
    place = Place(books.server, channel)
    terms = books.terms_at(place)
    is_open = terms.allows(place)
    return Lobby(
        table=is_open,
        solo=is_open and terms.table.solo,
        daily=bool(terms.economy.daily),
        challenge=terms.economy.challenge,
    )


def save_posted(books: Books, channel: int, message: int) -> None:
    lobbies.add(books.tx, books.server, channel, message)


def schedule_redraws(books: Books, _: SettingsChanged) -> None:
    for message, channel in lobbies.load(books.tx, books.server).items():
        books.schedule(RedrawLobby(channel, message), books.now)


async def redraw(core: Core, server: int, job: RedrawLobby) -> int | None:
    bank = core.bank
    lobby = await bank.read(server, lobby_in, job.channel)
    obstacle = await core.discord.edit(Place(server, job.channel), job.message, lobby)
    if obstacle in (Obstacle.MESSAGE_GONE, Obstacle.CHANNEL_GONE):
        await bank.write(server, lambda books: lobbies.remove(books.tx, server, job.message))
    elif obstacle:
        return int(bank.clock()) + obstacle.wait_seconds
    return None
