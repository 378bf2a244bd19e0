"""Choosing a `Localizer`: the member's language in private, the channel's in public."""

from typing import Any, NamedTuple

import discord
from discord import app_commands

from bot.bank import channels
from bot.bank.bank import Bank
from bot.bank.books import Books
from bot.bank.events import SettingsChanged
from bot.place import Place, Requester
from bot.runtime.workers import Worker
from bot.store.errors import StorageError
from bot.text import languages
from bot.text.languages import language_for
from bot.text.localizer import DEFAULT_CURRENCY, Localizer
from bot.text.messages import Message

KEPT_SECONDS = 60  # The cache expires, since a host may edit the settings in the database.


class _ServerLocale(NamedTuple):
    currency: str
    language: str
    by_channel: dict[int, str]
    read_at: int = 0


class Localizers:
    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self._servers: dict[int, _ServerLocale] = {}
        self._changes = 0

    async def in_public(self, place: Place) -> Localizer:
        currency, language, by_channel, _ = await self._server_locale(place.server)
        return Localizer(
            language_for(by_channel.get(place.channel) or by_channel.get(place.parent, language)), currency
        )

    async def in_private(self, interaction: discord.Interaction) -> Localizer:
        settings = await self._server_locale(interaction.guild_id or 0)
        return Localizer(language_for(interaction.locale.value), settings.currency)

    async def _server_locale(self, server: int) -> _ServerLocale:
        settings = self._servers.get(server)
        if settings is None or abs(self._bank.clock() - settings.read_at) > KEPT_SECONDS:
            changes = self._changes
            try:
                settings = await self._bank.read(server, _read_server_locale)
            except StorageError:  # The message to be worded may be about this very error.
                return settings or _ServerLocale(DEFAULT_CURRENCY, languages.SOURCE, {})
            if changes == self._changes:  # Otherwise the settings may have changed during the read.
                self._servers[server] = settings
        return settings

    def forget(self, changed: SettingsChanged) -> None:
        self._changes += 1
        self._servers.pop(changed.server, None)


def _read_server_locale(books: Books) -> _ServerLocale:
    by_channel = {place.channel: books.terms_at(place).language for place in channels.with_settings(books)}
    return _ServerLocale(books.terms.economy.currency, books.terms.language, by_channel, books.now)


class CommandTranslator(app_commands.Translator):
    """Translates descriptions and choices. Names have no message, and so stay English.

    A worker reads the catalogues, so that the main process holds only the languages that members use.
    """

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._messages: dict[int, Message] = {}  # by `id`, since a message cannot be hashed
        self._words: dict[str, dict[int, str]] = {}  # by locale, and then likewise

    async def payloads(self, tree: app_commands.CommandTree[Any]) -> list[Any]:
        async def translate_all() -> list[Any]:
            return [await command.get_translated_payload(tree, self) for command in tree.get_commands()]

        await translate_all()  # This first pass only collects the messages.
        messages, locales = list(self._messages.values()), [locale.value for locale in discord.Locale]
        found = await self._worker.run_for(Requester(), languages.translations, messages, locales)
        self._words = {
            locale: dict(zip(self._messages, words, strict=True)) for locale, words in found.items()
        }
        try:
            return await translate_all()
        finally:
            self._words = {}

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if (message := string.extras.get("message")) is None:
            return None
        self._messages[id(message)] = message
        words = self._words.get(locale.value, {}).get(id(message))
        return None if words == string.message else words
