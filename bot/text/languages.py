"""The languages that the dealer speaks: English, and one for each catalogue in `bot/text/locales/`.

A language's code is one of Discord's locales, such as `de` or `pt-BR`, and its catalogue is named after that.
"""

import gettext
import io
from functools import cache
from importlib.resources import files

from babel import Locale, UnknownLocaleError
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from bot.text.localizer import ENGLISH, Language, Localizer
from bot.text.messages import Message

SOURCE = "en"
FOLDER = files("bot.text") / "locales"
# Babel knows these too, but only by loading half a megabyte of each language's data.
_OWN_NAMES = {
    "de": "Deutsch",
    "es-ES": "Español",
    "fr": "Français",
    "ja": "日本語",
    "pt-BR": "Português",
    "ru": "Русский",
    "tr": "Türkçe",
}


@cache
def codes() -> tuple[str, ...]:
    catalogues = (file.name for file in FOLDER.iterdir() if file.name.endswith(".po"))
    return SOURCE, *sorted(name.removesuffix(".po") for name in catalogues)


def own_name(code: str) -> str:
    """The language's name as its speakers write it, so that they can find it in a list."""
    name = _OWN_NAMES.get(code) or locale_of(code).language_name or code
    return name[:1].upper() + name[1:]


@cache
def locale_of(code: str) -> Locale:
    try:
        return Locale.parse(code, sep="-")
    except (UnknownLocaleError, ValueError):  # Discord may add one that Babel lacks.
        return ENGLISH.locale


@cache
def nearest(wanted: str) -> str:
    """The code of the locale's own catalogue, or another region's (es-ES for es-419), or else English."""
    alike = (code for code in codes() if _script(code) == _script(wanted))
    return wanted if wanted in codes() else next(alike, SOURCE)


@cache
def language_for(wanted: str) -> Language:
    """A reader with a catalogue gets their own number format. Anybody else gets English numbers too."""
    code = nearest(wanted)
    return ENGLISH if code == SOURCE else Language(str(locale_of(wanted)), _catalogue(code))


def translations(messages: list[Message], locales: list[str]) -> dict[str, list[str]]:
    """The messages as plain text, for each of the locales that has a catalogue."""
    return {
        locale: list(map(Localizer(language_for(locale)).label, messages))
        for locale in locales
        if nearest(locale) != SOURCE
    }


def _script(code: str) -> tuple[str, str | None]:
    return locale_of(code).language, locale_of(code).script


@cache
def _catalogue(code: str) -> gettext.GNUTranslations:
    compiled = io.BytesIO()
    with (FOLDER / f"{code}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
