"""Telling an admin, once, that something needs mending. bot/ui/messenger.py does the telling."""

from typing import ClassVar

from bot.bank.books import Books
from bot.bank.stored import Alert, Work
from bot.messages import Message
from bot.store import alerts
from bot.store.alerts import Raised, State


class TellAdmin(Work, frozen=True):
    kind: ClassVar[str] = "tell admin"


def raise_once(books: Books, topic: str, alert: Alert, admin: int = 0) -> None:
    """Nothing more is said on this topic until it is cleared. An `admin` of 0 is the server's owner."""
    if alerts.add(books.tx, books.server, Raised(topic, alert.kind, alert.details, admin, books.now)):
        books.owe(TellAdmin(), books.now)


def clear(books: Books, *topics: str) -> None:
    """For when it works again, or its setting has changed."""
    for topic in topics:
        alerts.remove(books.tx, books.server, topic)


def in_state(books: Books, state: State) -> list[Raised]:
    return alerts.in_state(books.tx, books.server, state)


def mark(books: Books, these: list[Raised], state: State) -> None:
    for raised in these:
        alerts.set_state(books.tx, books.server, raised.topic, state)


def message_of(raised: Raised) -> Message:
    return Alert.from_row(raised.kind, raised.details).message()
