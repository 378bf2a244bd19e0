"""One server's part of a database transaction: its settings, the time, and the events so far."""

import json

from bot.bank.calendar import day_at
from bot.bank.events import Event, SettingsChanged
from bot.bank.terms import Terms, resolve
from bot.place import Place
from bot.store.queries import servers
from bot.store.tx import Tx


class ServerTransaction:
    def __init__(self, tx: Tx, server: int, now: float) -> None:
        self.tx = tx
        self.server = server
        self.now = int(now)
        self.events: list[Event] = []
        self.held: dict[tuple[int, int], tuple[int | None, int]] = {}  # `Bankroll`'s cache
        self.barred: dict[int, bool] = {}  # `Books`' cache, since a click asks several times
        self._row: servers.Server | None = None

    @property
    def row(self) -> servers.Server:
        if self._row is None:
            self._row = servers.load(self.tx, self.server)
        return self._row

    def save_row(self, row: servers.Server) -> None:
        servers.save(self.tx, self.server, row)
        self._row = row

    def save_settings(self, **parts: object) -> None:
        """Replace these fields of `Terms` for the whole server."""
        self.save_row(self.row._replace(settings=json.dumps(json.loads(self.row.settings) | parts)))
        self.emit(SettingsChanged(self.server))

    @property
    def season(self) -> int:
        return self.row.season

    @property
    def time_zone(self) -> str:
        return self.terms.community.time_zone

    @property
    def today(self) -> int:
        return day_at(self.now, self.time_zone)

    @property
    def terms(self) -> Terms:
        return resolve(self.row.settings)

    def terms_at(self, place: Place) -> Terms:
        return resolve(self.row.settings, *servers.channel_settings(self.tx, *place))

    def emit(self, event: Event) -> None:
        if not self.events or self.events[-1] != event:
            self.events.append(event)
