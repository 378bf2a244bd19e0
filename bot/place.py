"""Where something happens in Discord, and to whom."""

from typing import NamedTuple


class Place(NamedTuple):
    """Where a table is. A thread or forum post has a parent, whose settings it follows."""

    server: int
    channel: int
    parent: int = 0


class Player(NamedTuple):
    id: int
    name: str
