"""Owing the server an announcement. The `Crier` (bot/ui/crier.py) posts each one once, in order."""

from typing import ClassVar

from bot.bank.books import Books
from bot.bank.stored import Announcement, Work
from bot.store import announcements


class PostAnnouncements(Work, frozen=True):
    kind: ClassVar[str] = "announce"


def announce(
    books: Books, announcement: Announcement, *, user: int = 0, channel: int = 0, within: int = 0
) -> bool:
    """Call it in the transaction of its cause. False, and nothing is owed, if it has nowhere to go.

    `user` is the one member whom it may name, and it goes with their data. `channel` stands in for the
    announcements channel. If it cannot be posted `within` that many seconds, it is dropped.
    """
    if not (channel or books.terms.community.announcements):
        return False
    announcements.add(
        books.tx,
        books.server,
        announcement.kind,
        announcement.details,
        user=user,
        channel=channel,
        at=books.now,
        until=books.now + within if within else 0,
    )
    books.owe(PostAnnouncements(), books.now)
    return True
