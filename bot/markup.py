"""Keeping what users typed plain inside Discord's markdown."""

import re
from functools import lru_cache

# Line breaks would let text start a heading, and direction marks would flip the rest of the line.
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]+")
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|^-|:(?=//)")
_UNLINK = re.compile(r"@|\.(?=\w+/)")  # A backslash stops neither @everyone nor discord.gg/invite.


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """`text` on one line, escaped so that it formats, links and mentions nothing."""
    line = _CONTROLS.sub(" ", text).strip()
    return _UNLINK.sub("\\g<0>\N{ZERO WIDTH SPACE}", _MARKUP.sub(r"\\\g<0>", line))


def when(timestamp: float) -> str:
    """A time that each reader's Discord shows as "in 15 seconds", and keeps counting with no edit."""
    return f"<t:{int(timestamp)}:R>"
