"""Who is told of which event."""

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
        """Call it at the end of the action's own transaction: what it writes is saved with the action."""
        self._during[kind].append(listener)

    def after(self, kind: type[E], listener: Callable[[E], None]) -> None:
        """Call it once the action is saved, or may have been, and never after a crash.

        So it suits only a nudge to look at the books again. What must happen is owed (`Books.schedule`).
        """
        self._after[kind].append(listener)

    def tell_now(self, books: Books, event: Event) -> None:
        for listener in self._during[type(event)]:
            listener(books, event)

    def tell_during(self, books: Books) -> None:
        for event in books.events:  # A listener may note further events, which are then told too.
            self.tell_now(books, event)

    def tell_after(self, events: Iterable[Event]) -> None:
        for event in events:
            for listener in self._after[type(event)]:
                try:
                    listener(event)
                except Exception:
                    log.exception("A listener failed, and the others are told all the same.")
