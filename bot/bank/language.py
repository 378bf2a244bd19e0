"""Setting the language of a server's public messages, or of one channel's."""

import json
from typing import ClassVar

from bot.bank.books import Books
from bot.bank.configure import channel_layer
from bot.bank.events import SettingsChanged
from bot.bank.stored import Change
from bot.place import Place
from bot.store.queries import servers
from bot.text.languages import own_name
from bot.text.messages import Message, msg_in


class LanguageSet(Change, frozen=True):
    kind: ClassVar[str] = "language"
    code: str  # empty if a channel's own language was dropped
    channel: int

    def message(self) -> Message:
        if not self.code:
            return msg_in("log", "drop the language of {channel:channel}", channel=self.channel)
        if self.channel:
            return msg_in(
                "log",
                "speak {language} in {channel:channel}",
                language=own_name(self.code),
                channel=self.channel,
            )
        return msg_in("log", "speak {language}", language=own_name(self.code))


def set_for_server(books: Books, admin: int, code: str) -> None:
    if code != books.terms.language:
        books.save_settings(language=code)
        books.record(admin, LanguageSet(code, 0))


def set_for_channel(books: Books, admin: int, place: Place, code: str) -> None:
    """With an empty code, the channel follows the server again."""
    layer = channel_layer(books, place.channel)
    if layer.pop("language", "") != code:
        servers.save_channel(books.tx, *place, json.dumps(layer | ({"language": code} if code else {})))
        books.record(admin, LanguageSet(code, place.channel))
        books.emit(SettingsChanged(books.server))
