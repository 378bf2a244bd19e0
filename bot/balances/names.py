"""Which of a file's names can be believed. Dropping one costs little, since Discord supplies it again."""

import re
from collections.abc import Iterable

LONGEST_NAME = 32  # as in Discord

# What the bytes from 0x80 to 0xBF are in Windows-1252.
_CONTINUATION = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_UTF_8_MISREAD = re.compile(f"[Â-ÅÎ-Ñ×-Ù][{_CONTINUATION}]|[à-ô][{_CONTINUATION}]{{2}}")
# A program that could not write a letter leaves U+FFFD, half a surrogate pair or question marks.
_LOST_LETTERS = re.compile("[\0\x80-\x9f\ufffd\ud800-\udfff]|^[? ]{2,}$")

# Other Windows code pages decode as Windows-1252 without an error. Cyrillic, Greek, Hebrew and Arabic then
# come out as runs of accents, and Polish, Czech and Turkish as rare letters and symbols inside words.
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{3}|\b[À-ÿ]{2}\b|œ[^uil]|[¡-¿][À-ÿ]|[ðþýÐÞÝ×÷£¥¯³¹¼¾ŒŸ]|[A-Za-z][ª¿º]\w|ø[áí]|ì\w|\bÈ[a-z]|[èê]ek\b"
)


def is_garbled(name: str) -> bool:
    return bool(_LOST_LETTERS.search(name) or _UTF_8_MISREAD.search(name))


def is_another_code_page(names: Iterable[str]) -> bool:
    """For names that were read as Windows-1252. One that cannot be right puts every accent in doubt."""
    return any(
        _NOT_WESTERN.search(name) or _UTF_8_MISREAD.search(name) for name in names if not name.isascii()
    )
