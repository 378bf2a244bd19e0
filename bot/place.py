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


class Requester(NamedTuple):
    """Whose turn a piece of heavy work takes (bot/runtime/fair_queue.py). 0 stands for no one in particular."""

    server: int = 0
    user: int = 0
