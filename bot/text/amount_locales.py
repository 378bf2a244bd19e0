"""Amounts as each language types them: `1.000`, `2,5k`, `%25`, `alles`, `5к`, `1万`.

A member's text is converted to the English form that `amounts.py` reads. English forms work for everybody, so
a figure is read both ways, and is refused if the readings differ. A unit stays a unit (`2,5 mil` becomes
`2.5k`), so that it cannot run together with what follows, as in `1k5`.
"""

import re
import unicodedata
from decimal import Decimal
from functools import cache
from typing import NoReturn

from babel.numbers import get_decimal_symbol, get_group_symbol

from bot.text.amounts import plain_figures
from bot.text.languages import language_for, locale_of, nearest
from bot.text.localizer import Localizer, english
from bot.text.messages import Message, msg_in
from bot.text.refusal import Refusal

# Each translation is a comma-separated list of what players would type.
_WORDS = {
    "min": msg_in("typed as an amount", "min"),
    "half": msg_in("typed as an amount", "half"),
    "all": msg_in("typed as an amount", "all"),
    "max": msg_in("typed as an amount", "max"),
    "x2": msg_in("typed as an amount", "double"),
}
_SCALES = {
    10**3: ("k", msg_in("typed after a number, for thousands", "k")),
    10**6: ("m", msg_in("typed after a number, for millions", "m")),
    10**9: ("b", msg_in("typed after a number, for thousands of millions", "b")),
}
_CURRENCY = msg_in("typed after an amount, for the default currency", "chip, chips")

_LONGEST = 100
_CYRILLIC_X = "\N{CYRILLIC SMALL LETTER HA}"
_IDEOGRAPHS = "〇一二三四五六七八九十百千万萬億"
_DIGIT = rf"[\d{_IDEOGRAPHS}]"
# Not the digits of a custom emoji's name or id.
_FIGURE = re.compile(
    rf"(?<![\w:.,'])(?P<times>x ?)?(?P<number>{_DIGIT}(?:{_DIGIT}|[.,']| (?={_DIGIT}))*)"
    r"(?: ?(?P<unit>[^\W\d_]+\.?))?"
)
_THOUSANDS_ALONE = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class AmountLocale:
    def __init__(self, discord_locale: str) -> None:
        language = language_for(discord_locale)
        self._localizer = Localizer(language)
        # The member's own locale, the one that they are shown, and the one of their catalogue's examples.
        locales = (locale_of(discord_locale), language.locale, locale_of(nearest(discord_locale)))
        self._decimal_marks = {"."} | {get_decimal_symbol(each) for each in locales}
        self._group_marks = {get_group_symbol(each) for each in locales}
        self._meanings = {
            _folded(word): meaning
            for meaning, words in _WORDS.items()
            for word in (english(words), *self._listed(words))
        }
        self._scales: dict[str, set[int]] = {}
        for scale, (letter, words) in _SCALES.items():
            for word in (letter, *self._listed(words)):
                self._scales.setdefault(_folded(word), set()).add(scale)
        names = sorted(self._listed(_CURRENCY), key=len, reverse=True)
        self._currency = re.compile(rf"(?i)(?<=\S) ?(?:{'|'.join(map(re.escape, names))})$")

    def word_for(self, meaning: str) -> str:
        return self._listed(_WORDS[meaning])[0] if meaning in _WORDS else meaning

    def in_english(self, text: str) -> str:
        """Convert an amount to its English form. Other text is unchanged, and `amounts.py` refuses it."""
        if len(text) > _LONGEST:
            return text
        typed = self._currency.sub("", plain_figures(text))
        # Discord sends a choice's label in place of its value when the command is edited or pasted.
        typed = re.sub(r"(?<=\d \()[^()]+(?=\)$)", lambda word: self._meaning(word[0]) or word[0], typed)
        if meaning := self._meaning(typed):
            return meaning
        typed = re.sub(r"^% ?([\d.,]+)$", r"\1%", typed)
        typed = re.sub(rf"(?i)^[x{_CYRILLIC_X}](?= ?\d)|(?<={_DIGIT})[{_CYRILLIC_X}倍]$", "x", typed)
        return _FIGURE.sub(self._figure, typed)

    def completed(self, text: str) -> str:
        """`in_english`, which also completes a word that is still being typed."""
        begun = _folded(text)
        meanings = {meaning for word, meaning in self._meanings.items() if begun and word.startswith(begun)}
        return meanings.pop() if len(meanings) == 1 else self.in_english(text)

    def _meaning(self, word: str) -> str | None:
        return self._meanings.get(_folded(word))

    def _listed(self, words: Message) -> list[str]:
        return [word.strip() for word in self._localizer.label(words).split(",")]

    def _figure(self, found: re.Match[str]) -> str:
        number, unit = found["number"], found["unit"] or ""
        scales = self._scales.get(_folded(unit))
        if not number.isascii():
            values = set() if scales else _from_ideographs(number)
        elif not scales and _THOUSANDS_ALONE.fullmatch(number):
            # No amount has three decimals, but only the member's own mark is sure to be for thousands.
            if number[-4] not in self._group_marks:
                return found[0] if number[-4] == "." else _refuse(_readings(number, ".", ","))
            values = {Decimal(re.sub(r"\D", "", number))}
        else:
            values = _readings(number, *self._decimal_marks)
        if not values:
            return found[0]
        if len(amounts := {value * scale for value in values for scale in scales or (1,)}) > 1:
            _refuse(amounts)
        rest = _SCALES[min(scales)][0] if scales else f" {unit}".rstrip()
        return f"{found['times'] or ''}{values.pop().normalize():f}{rest}"


@cache
def amount_locale(discord_locale: str) -> AmountLocale:
    return AmountLocale(discord_locale)


def _folded(word: str) -> str:
    """The word without case or accents, and with Turkish's two kinds of i as one."""
    letters = unicodedata.normalize("NFKD", word.strip(" .").casefold().replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _readings(number: str, *decimal_marks: str) -> set[Decimal]:
    values = set()
    for point in decimal_marks:
        group = "[,' ]" if point == "." else "[.' ]"
        pattern = rf"(\d+|[1-9]\d{{0,2}}({group})\d{{3}}(?:\2\d{{3}})*)(?:{re.escape(point)}(\d+))?"
        if parts := re.fullmatch(pattern, number):
            values.add(Decimal(f"{''.join(filter(str.isdigit, parts[1]))}.{parts[3] or 0}"))
    return values


def _refuse(values: set[Decimal]) -> NoReturn:
    # Show the readings without thousands separators, so that they cannot be misread too.
    readings = [f"{value.normalize():f}" for value in sorted(values)]
    raise Refusal("That could mean {readings:raw or}. Type the one that you mean.", readings=readings)


def _from_ideographs(figure: str) -> set[Decimal]:
    """The readings of `1万5000`, `2.5万` or `五百`."""
    parts = re.findall(r"[\d.,]+|\D", figure)
    total = section = Decimal(0)
    number: Decimal | None = None
    ceilings = {True: Decimal("inf"), False: Decimal(10_000)}  # for the large units, and for the small
    for part in parts:
        worth = Decimal(int(unicodedata.numeric(part))) if part in _IDEOGRAPHS else None
        if worth is None or worth < 10:
            if number is not None or not (values := _readings(part, ".") if worth is None else {worth}):
                return set()
            number = values.pop()
            continue
        is_large = worth >= 10_000
        if worth >= ceilings[is_large]:
            return set()
        if is_large:
            total, section = total + ((section + (number or 0)) or int(number is None)) * worth, Decimal(0)
            ceilings = {True: worth, False: Decimal(10_000)}
        else:
            section, ceilings[False] = section + (1 if number is None else number) * worth, worth
        number = None
    last_unit, total = min(ceilings.values()), total + section
    if number and total and number >= last_unit:
        return set()
    if number and total and number < 10 and last_unit > 100:  # 1万5 is said for 15,000.
        return {total + number, total + number * last_unit / 10}
    return {total + (number or 0)}
