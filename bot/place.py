"""Ids of servers, channels and players."""

from enum import Enum, auto
from typing import NamedTuple

FIRST_COMPUTER_ID = -(2**40)  # Further computer players count down from here.


class Place(NamedTuple):
    """Where a table is. A thread or forum post has a parent, whose settings it follows."""

    server: int
    channel: int
    parent: int = 0


class PlayerType(Enum):
    MEMBER = auto()
    ERASED = auto()
    COMPUTER = auto()

    @classmethod
    def of(cls, user: int) -> "PlayerType":
        """An erased member is stored as 0, or as a small negative id where each row needs its own."""
        if user > 0:
            return cls.MEMBER
        return cls.COMPUTER if user <= FIRST_COMPUTER_ID else cls.ERASED


class Player(NamedTuple):
    id: int
    name: str


ERASED_PLAYER = Player(0, "")


def is_member(user: int) -> bool:
    return PlayerType.of(user) is PlayerType.MEMBER


def is_computer(user: int) -> bool:
    return PlayerType.of(user) is PlayerType.COMPUTER


class Requester(NamedTuple):
    """Who asked for a job, so that a `FairQueue` can share the time. The bot's own jobs use 0."""

    server: int = 0
    user: int = 0
