"""The one place where a message becomes words: in a locale, and in a server's currency.

| Placeholder | Value | In English |
| --- | --- | --- |
| `{count}` | A whole number | 1,250 |
| `{reason}` | Text, which stays text whatever is in it | |
| `{move}` | Another message | |
| `{bet:chips}`, `{net:signed}`, `{gift:amount}` | Hundredths of a chip | 1,007.5; +25; 200 chips |
| `{currency}`, `{Currency}` | None: the `Localizer` has it | chips; Chips |
| `{edge:.3%}`, `{value:+.1%}` | A fraction | 0.499%; +12.5% |
| `{player:name}` | A member's name | Never invisible |
| `{user:member}`, `{channel:channel}`, `{role:role}` | An id | A mention, which pings nobody |
| `{at:when}`, `{at:date}` | Unix seconds | in 15 seconds; a date and time |
| `{first:day}`, `{first:month}` | A day of the server's calendar | 21 Dec 2026; December 2026 |
| `{zone:city}` | An IANA time zone | São Paulo |
| `{cards:raw}` | Markdown of the bot's own, or an id's bare digits | Left as it is |
| `{moves:or}`, `{moves:and}`, `{players:name list}` | A sequence of any of these | a, b or c; a, b, c |
"""

import gettext
import re
from collections.abc import Callable, Sequence
from copy import copy
from decimal import Decimal
from functools import lru_cache
from string import Formatter
from typing import Any, Literal

from babel import Locale
from babel.dates import format_skeleton, get_timezone_location
from babel.lists import format_list
from babel.numbers import NumberPattern

from bot.chips import CHIP
from bot.text.markup import custom_emoji_name, is_visible, one_line, plain, when
from bot.text.messages import Message, Value, layout, msg, msg_in, plural

DEFAULT_CURRENCY = "chips"

Piece = tuple[str, str, str]  # a run of text, with the name and the format of the placeholder after it

_LISTS: dict[str, Literal["standard", "or"]] = {"and": "standard", "or": "or"}
_DAY_SECONDS = 24 * 60 * 60
_DATES = {"day": "yMMMd", "month": "yMMMM"}
_PERCENT = re.compile(r"(\+?)\.(\d)%")


class Language:
    """A locale's catalogue, and its formats for numbers and lists."""

    def __init__(self, locale: str, catalogue: gettext.NullTranslations) -> None:
        self.locale = Locale.parse(locale)
        self._catalogue = catalogue
        self._decimal: NumberPattern = self.locale.decimal_formats[None]
        # Cached, since Babel takes longer to format a number than the engine takes to play a move.
        self.chips = lru_cache(maxsize=4096)(self._chips)
        self._sentence = lru_cache(maxsize=4096)(self._look_up)

    def pieces(self, message: Message) -> list[Piece]:
        """The template of a message from the catalogue, in this language."""
        if message.plural:
            count: Any = message.values["count"]
            return _pieces(self._catalogue.ngettext(message.template, message.plural, count))
        return self._sentence(message.template, message.context)

    def _look_up(self, template: str, context: str) -> list[Piece]:
        if context:
            return _pieces(self._catalogue.pgettext(context, template))
        return _pieces(self._catalogue.gettext(template))

    def _chips(self, hundredths: int) -> str:
        return str(self._decimal.apply(Decimal(hundredths) / CHIP, self.locale))

    def percent(self, fraction: float, decimals: int) -> str:
        pattern: NumberPattern = copy(self.locale.percent_formats[None])
        pattern.frac_prec = (decimals, decimals)
        return str(pattern.apply(fraction, self.locale))

    def listed(self, items: Sequence[str], style: str) -> str:
        # Babel's style for units is incomplete in some locales, and bare spaces in others.
        if style == "list":
            return str(self.locale.list_patterns["standard"]["middle"]).format("", "").join(items)
        return format_list(items, _LISTS[style], self.locale)


# The catalogue's own sentences are English, with British spelling and lists.
ENGLISH = Language("en_GB", gettext.NullTranslations())


class Localizer:
    def __init__(self, language: Language = ENGLISH, currency: str = DEFAULT_CURRENCY) -> None:
        self.language = language
        self.currency = currency

    def say(self, message: Message) -> str:
        """Render the message as Discord's markdown."""
        return self._words(message, plain)

    def label(self, message: Message) -> str:
        """Render the message as plain text, for a button, a menu, a form, alt text or a picture."""
        return self._words(message, one_line)

    def _words(self, message: Message, escape: Callable[[str], str]) -> str:
        if message.parts is not None:
            return message.template.join([self._words(part, escape) for part in message.parts])
        words, values = "", message.values
        pieces = self.language.pieces(message) if message.in_catalogue else _pieces(message.template)
        for literal, name, spec in pieces:
            words += literal
            if not name:
                continue
            value = values.get(name)
            if type(value) is Message:  # It is the commonest, and `isinstance` is slow for a struct.
                words += self._words(value, escape)
            elif value is not None:
                words += self._value(value, spec, escape)
            elif name == "currency":
                words += self._currency(escape)
            elif name == "Currency":
                currency = self._currency(escape)
                words += currency[:1].upper() + currency[1:]
            else:
                raise KeyError(f"{message.template!r} was given no {name}.")
        return words

    def _value(self, value: Value, spec: str, escape: Callable[[str], str]) -> str:
        if spec == "raw":
            return str(value)
        if isinstance(value, str):
            if spec == "name" and not is_visible(value):
                return self._words(msg("A player"), escape)
            if spec == "city":
                return escape(get_timezone_location(value, self.language.locale, return_city=True))
            return escape(value)
        if isinstance(value, (int, float)):
            return self._number(value, spec, escape)
        if isinstance(value, Message):
            return self._words(value, escape)
        each, _, style = spec.rpartition(" ")
        return self.language.listed([self._value(item, each, escape) for item in value], style)

    def _number(self, number: float, spec: str, escape: Callable[[str], str]) -> str:
        match spec:
            case "":
                return self.language.chips(round(number * CHIP))
            case "chips":
                return self.language.chips(number)
            case "signed":
                return f"+{self.language.chips(number)}" if number > 0 else self.language.chips(number)
            case "amount":
                return self._words(self._amount(int(number)), escape)
            case "when":
                return when(number)
            case "date":
                return f"<t:{int(number)}:f>"
            case "member":
                return f"<@{number}>"
            case "channel":
                return f"<#{number}>"
            case "role":
                return f"<@&{number}>"
            case "day" | "month":
                return format_skeleton(_DATES[spec], number * _DAY_SECONDS, locale=self.language.locale)
        if percent := _PERCENT.fullmatch(spec):
            sign = percent[1] if number >= 0 else ""
            return sign + self.language.percent(number, int(percent[2]))
        raise ValueError(f"{spec!r} is no way to write a number.")

    def _amount(self, hundredths: int) -> Message:
        if self.currency != DEFAULT_CURRENCY:
            if abs(hundredths) == CHIP and self.currency[-1:].isalpha():  # Its singular is not known.
                return layout("{amount:chips} × {currency}", amount=hundredths)
            return msg("{amount:chips} {currency}", amount=hundredths)
        whole, part = divmod(abs(hundredths), CHIP)
        if part:  # gettext's plurals are for whole numbers alone.
            return msg_in("with decimals", "{amount:chips} chips", amount=hundredths)
        return plural("{amount:chips} chip", "{amount:chips} chips", count=whole, amount=hundredths)

    def _currency(self, escape: Callable[[str], str]) -> str:
        if self.currency == DEFAULT_CURRENCY:
            return self._words(msg_in("the currency", "chips"), escape)
        if name := custom_emoji_name(self.currency):
            return self.currency if escape is plain else name
        return escape(self.currency)


def english(message: Message) -> str:
    """Render the message in English, for the command line, logs and Discord's list of commands."""
    return Localizer().label(message)


@lru_cache(maxsize=4096)
def _pieces(template: str) -> list[Piece]:
    return [(literal, name or "", spec or "") for literal, name, spec, _ in Formatter().parse(template)]
