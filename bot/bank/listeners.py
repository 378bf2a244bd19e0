"""Subscribing to events, and calling the subscribers."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from bot.bank.books import Books
from bot.bank.events import Event

log = logging.getLogger(__name__)
E = TypeVar("E", bound=Event)


class Listeners:
    def __init__(self) -> None:
        self._during: defaultdict[type[Event], list[Callable[[Books, Any], None]]] = defaultdict(list)
        self._after: defaultdict[type[Event], list[Callable[[Any], None]]] = defaultdict(list)

    def during(self, kind: type[E], listener: Callable[[Books, E], None]) -> None:
        """Call the listener at the end of the action's transaction, so that its writes are saved too."""
        self._during[kind].append(listener)

    def after(self, kind: type[E], listener: Callable[[E], None]) -> None:
        """Call the listener once the action is saved, or may have been. A crash can skip the call.

        So use it only as a hint to read the books again. For what must happen, use `Books.schedule`.
        """
        self._after[kind].append(listener)

    def notify_now(self, books: Books, event: Event) -> None:
        for listener in self._during[type(event)]:
            listener(books, event)

    def notify_during(self, books: Books) -> None:
        for event in books.events:  # The list grows if a listener emits further events.
            self.notify_now(books, event)

    def notify_after(self, events: Iterable[Event]) -> None:
        for event in events:
            for listener in self._after[type(event)]:
                try:
                    listener(event)
                except Exception:
                    log.exception("A listener failed, and the others are told all the same.")
