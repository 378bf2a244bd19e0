"""Detecting garbled names in a file. Dropping one costs little, since Discord supplies it again."""

import re

LONGEST_NAME = 32  # as in Discord

# What the bytes from 0x80 to 0xBF are in Windows-1252.
_CONTINUATION = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_UTF_8_MISREAD = re.compile(f"[Â-ÅÎ-Ñ×-Ù][{_CONTINUATION}]|[à-ô][{_CONTINUATION}]{{2}}")
# A program that could not write a letter leaves U+FFFD, half a surrogate pair or question marks.
_LOST_LETTERS = re.compile("[\0\x80-\x9f\ufffd\ud800-\udfff]|^[? ]{2,}$")

# An accent as western European names have them: in a word of plain letters, and seldom beside another.
# A byte that is another letter in central Europe (õ is ő, ø is ř, è is č) counts only in western spellings.
_SMALL_ACCENT = (
    "(?:ç[ãõ]|ää|öö|[öü]ß|œ(?=[uil])|ã(?=[eo])|õ(?=es)|ñ(?=[aeiou])|è(?=[lmnrstv]es?\\b)|[æø](?=[gjlmnrv])"
    "|(?<=[a-z]{3}[lr])ò\\b|(?<=[ao])ï|[áâäåçéëíîóôöúüßšž])"
)
_WESTERN_ACCENT = re.compile(
    f"(?<=[A-Za-z]){_SMALL_ACCENT}(?![À-ÿ])"
    "|(?<![a-zÀ-ÿ])(?:[ÁÂÄÅÇÉËÍÎÓÔÖÚÜŠŽ](?=[A-Za-z])|Ø(?=[rsy]))"
    "|(?<=[A-Z]{2})[ÁÉËÍÓ](?![À-ÿ])"
    "|(?<![A-Za-zÀ-ÿ])[áäåéíóöøúü](?=[a-z])"
    "|(?<=[A-Za-z])(?:’(?=[A-Za-z])|[™®]$)"
)


def is_garbled(name: str) -> bool:
    return bool(_LOST_LETTERS.search(name) or _UTF_8_MISREAD.search(name))


def is_western(name: str) -> bool:
    """Whether the name is plausible in Windows-1252. `Иван` from a Russian spreadsheet reads as `Èâàí`."""
    return name.isascii() or _WESTERN_ACCENT.sub("", name).isascii()
