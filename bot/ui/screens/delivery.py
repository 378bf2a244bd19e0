"""Tracks whether a message is sure to show the newest revision that was sent to it.

It is in doubt after a request fails, or after two that carry different revisions overlap, since either may
land last. A request that is sent while no other is in flight settles the doubt.
"""

from collections.abc import Iterator
from contextlib import contextmanager


class Delivery:
    def __init__(self) -> None:
        self.in_doubt = False
        self.in_flight: list[int] = []  # revisions
        self._sent = -1  # the newest revision sent, or on its way

    def is_behind(self, revision: int) -> bool:
        return self._sent < revision or (self.in_doubt and not self.in_flight)

    @contextmanager
    def sending(self, revision: int) -> Iterator[None]:
        self.in_doubt = bool(self.in_flight) and (self.in_doubt or min(self.in_flight) != revision)
        self._sent = revision
        self.in_flight.append(revision)
        try:
            yield
        except BaseException:
            self.in_doubt = True
            raise
        finally:
            self.in_flight.remove(revision)
