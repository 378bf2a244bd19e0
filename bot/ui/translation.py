"""Which voice speaks: the catalogue's language, and each server's name for its chips."""

import gettext
import io
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from bot.bank.bank import Bank
from bot.bank.events import SettingsChanged
from bot.store.trouble import StorageTrouble
from bot.voice import Language, Voice

# It has every sentence and no translation, which is English.
CATALOGUE = files("bot") / "locales" / "messages.pot"


def read_language(locale: str, catalogue: Traversable) -> Language:
    compiled = io.BytesIO()
    with catalogue.open("rb") as source:
        write_mo(compiled, read_po(source, locale))
    compiled.seek(0)
    return Language(locale, gettext.GNUTranslations(compiled))


@cache
def source_language() -> Language:
    return read_language("en_GB", CATALOGUE)


class Voices:
    def __init__(self, bank: Bank, language: Language) -> None:
        self.language = language
        self._bank = bank
        self._currencies: dict[int, str] = {}  # by server
        self._changes = 0
        bank.listeners.after(SettingsChanged, self._forget)

    def calling_chips(self, currency: str) -> Voice:
        return Voice(self.language, currency)

    async def in_server(self, server: int) -> Voice:
        if (currency := self._currencies.get(server)) is None:
            changes = self._changes
            try:
                currency = await self._bank.read(server, lambda books: books.terms.economy.currency)
            except StorageTrouble:
                return Voice(self.language)  # That trouble may be the very thing to be said.
            if changes == self._changes:  # Otherwise the name may have changed since it was read.
                self._currencies[server] = currency
        return self.calling_chips(currency)

    def _forget(self, changed: SettingsChanged) -> None:
        self._changes += 1
        self._currencies.pop(changed.server, None)
