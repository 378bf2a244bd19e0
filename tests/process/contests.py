"""A tournament's tables and pings, read from its messages."""

import re
from collections import Counter
from typing import NamedTuple

from tests.loopback.wire import BUTTON
from tests.process.witness import picture

_STACK = re.compile(r"^[🟢🟡⚪🥇🥈🥉] (\w+) \*\*[\d,.]+\*\*(.*)$", re.MULTILINE)


class Contest(NamedTuple):
    """One version of a table that is being played. Between hands it has no `Picture`."""

    table: int
    revision: int
    hand: int  # the one in play, or else the last
    to_bet: list  # names; in a play-off, also of those who sit it out
    to_move: list


def contest(message, you="You"):
    """None for any other message, and for a table that has finished."""
    if shown := picture(message, you):
        return Contest(shown.table, shown.revision, shown.round, [], shown.waiting_for)
    for button in message.enabled(BUTTON):
        if bet := re.fullmatch(r"contest:(-\d+):bet:(\d+)", button["custom_id"]):
            stacks = _STACK.findall(message.text)
            to_bet = [name for name, notes in stacks if not re.search("has bet|· out", notes)]
            return Contest(int(bet[1]), message.components[0]["id"] - 100, int(bet[2]), to_bet, [])
    return None


def heats_in(channel):
    """The most up-to-date message of each table that is being played here or in a thread, by table."""
    messages = [each for place in (channel, *channel.threads) for each in place.messages.values()]
    copies = [(shown, each) for each in messages if (shown := contest(each))]
    return {shown.table: each for shown, each in sorted(copies, key=lambda copy: copy[0].revision)}


def calls_to_play(versions):
    """How often each user was pinged by these versions of messages, which are oldest first.

    Only a message's first version notifies.
    """
    first = {each.id: each for each in reversed(versions)}
    return Counter(user for each in first.values() for user in _notified(each))


def _notified(message):
    mentioned = set(map(int, re.findall(r"<@(\d+)>", message.text)))
    allowed = message.allowed_mentions
    if allowed is None or "users" in allowed.get("parse", ()):
        return mentioned
    return mentioned & set(map(int, allowed.get("users", ())))
