"""Keeping what users typed plain inside Discord's markdown."""

import re
import unicodedata
from functools import lru_cache

# Line breaks would let text start a heading, and direction marks would flip the rest of the line.
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]+")
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|^-|:(?=//)")
_UNLINK = re.compile(r"@|\.(?=\w+/)")  # A backslash stops neither @everyone nor discord.gg/invite.
_CUSTOM_EMOJI = re.compile(r"<a?:(\w{2,32}):\d{15,20}>", re.ASCII)
# Unicode counts these as letters or symbols, but they are drawn as nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0\U0001d159\ufffc"
# Not assigned yet, but set aside for characters that are drawn as nothing.
_RESERVED_BLANK = re.compile("[\u2065\ufff0-\ufff8\U000e0000-\U000e0fff]")
# A letter that is newer than this Python has no direction here, and may have one where it is read.
_RIGHT_TO_LEFT = ("R", "AL", "AN", "")


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """`one_line`, escaped so that it formats, links and mentions nothing."""
    line = _CONTROLS.sub(" ", text).strip()
    return _isolated(_UNLINK.sub("\\g<0>\N{ZERO WIDTH SPACE}", _MARKUP.sub(r"\\\g<0>", line)))


def one_line(text: str) -> str:
    """`text` as it can stand in the middle of a line without disturbing the rest."""
    return _isolated(_CONTROLS.sub(" ", text).strip())


def _isolated(line: str) -> str:
    """Right-to-left text would draw the figures beside it into its own order, and show -250 as 250-."""
    if line.isascii() or not any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in line):
        return line
    return f"\N{FIRST STRONG ISOLATE}{line}\N{POP DIRECTIONAL ISOLATE}"


@lru_cache(maxsize=4096)  # Every name on a table is checked at every tap.
def is_visible(text: str) -> bool:
    """Whether the text has more than spaces, blank letters, control characters and bare accents."""
    return any(map(_is_drawn, text))


def as_seen(name: str) -> str:
    """A key that is equal for names that differ only in case, in width, or in invisible characters."""
    return "".join(filter(_is_drawn, unicodedata.normalize("NFKC", name))).casefold()


@lru_cache(maxsize=1024)
def _is_drawn(letter: str) -> bool:
    if letter in _BLANKS or _RESERVED_BLANK.match(letter):
        return False
    category = unicodedata.category(letter)
    # An emoji that is newer than this Python is "unassigned", which is why that category counts as drawn.
    return category[0] not in "ZM" and category not in ("Cc", "Cf", "Cs")


def custom_emoji_name(text: str) -> str | None:
    """`chip` for `<:chip:123456789012345678>`, and None for any other text."""
    emoji = _CUSTOM_EMOJI.fullmatch(text)
    return emoji[1] if emoji else None


def when(timestamp: float) -> str:
    """A time that each reader's Discord shows as "in 15 seconds", and keeps counting with no edit."""
    return f"<t:{int(timestamp)}:R>"
