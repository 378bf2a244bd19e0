"""Changes to tables that come from outside: from an admin, or from an event in the bank."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import ClassVar

from bot.bank import admin
from bot.bank.bank import Bank
from bot.bank.bankrolls import CURRENT_SEASON
from bot.bank.books import Books
from bot.bank.events import (
    BalancesImported,
    ChipsMoved,
    MemberBarred,
    MemberErased,
    MemberUnbanned,
    SeasonClosing,
    SettingsChanged,
)
from bot.bank.listeners import Listeners
from bot.bank.stored import Change
from bot.dealer import leaving, lifecycle
from bot.dealer.dealer import Dealer
from bot.dealer.kinds import SHARED, main_table, ref_of
from bot.dealer.playing import offer_moves
from bot.dealer.preparing import prepare
from bot.dealer.step import Step, TableRef
from bot.dealer.table import NoticeKind, Table
from bot.place import Place, Player
from bot.store.errors import StorageError
from bot.store.queries import shoes, tables
from bot.text.messages import Message, msg_in
from bot.text.refusal import Refusal

# Each redraw costs an edit. An older table takes no bet until a click has redrawn it.
MOST_IDLE_TABLES_REDRAWN = 50


class TableClosed(Change, frozen=True):
    kind: ClassVar[str] = "close"
    channel: int

    def message(self) -> Message:
        return msg_in("log", "close the table in {channel:channel}", channel=self.channel)


class SeatFreed(Change, frozen=True):
    kind: ClassVar[str] = "unseat"

    def message(self) -> Message:
        return msg_in("log", "free the seat")


class TableAdmin:
    def __init__(self, bank: Bank, dealer: Dealer) -> None:
        self._bank = bank
        self._dealer = dealer
        self.before_season_end: list[Callable[[int], Awaitable[None]]] = []  # Each takes the server's id.

    def subscribe(self, listeners: Listeners) -> None:
        listeners.after(ChipsMoved, self._reprice_member)
        listeners.after(BalancesImported, self._reprice_server)
        listeners.after(SettingsChanged, self._apply_settings)
        listeners.after(MemberErased, self._on_erased)
        listeners.after(MemberBarred, self._on_barred)
        listeners.after(MemberUnbanned, self._on_unbanned)

    async def close_tables(self, place: Place, admin_id: int) -> int:
        """Close the channel's main table, and its extra and solo ones. Returns how many had players."""
        main = main_table(place)
        in_server = self._dealer.live.in_server(place.server)
        here = [live for live in in_server if live.ref.place == place and not live.ref.kind.keeps_seats]
        in_use = sum(1 for live in here if live.table and live.table.seats)

        def close_main(step: Step) -> None:
            lifecycle.close(step)
            step.books.record(admin_id, TableClosed(place.channel))

        await self._dealer.update(main, close_main)
        others = [live.ref for live in here if live.ref != main]
        await self._dealer.update_all(others, lifecycle.close)
        await self._bank.write(
            place.server, lambda books: shoes.spoil_at_idle_tables(books.tx, place.server, place.channel)
        )
        return in_use

    async def free_seats(self, server: int, player: Player, admin_id: int) -> None:
        """Act as if the player had pressed Leave at each of the season's shared tables."""

        def sits_at(table: Table | None) -> bool:
            seat = table.seat_of(player.id) if table else None
            return seat is not None and not seat.leaving

        def free(step: Step) -> None:
            if sits_at(step.table):
                leaving.leave(step, player.id)
                step.books.record(admin_id, SeatFreed(), player.id)

        seated_at = [
            live.ref
            for live in self._dealer.live.in_server(server)
            if not (live.ref.kind.keeps_seats or live.ref.kind.private) and sits_at(live.table)
        ]
        if not seated_at:
            raise Refusal("{member:name} has no seat at a shared table.", member=player.name)
        for ref in seated_at:
            await self._dealer.update(ref, free)

    async def close_lost_tables(self, server: int, channel: int | None = None) -> None:
        """Close the tables of a deleted channel and its threads, or of a whole server.

        Tables that keep their seats play on by their timeouts, so that a tournament comes to its end.
        """
        lost = [
            ref
            for ref in self._tables(server)
            if not ref.kind.keeps_seats and channel in (None, ref.place.channel, ref.place.parent)
        ]
        await self._dealer.update_all(lost, lifecycle.close)

    async def end_season(self, server: int, admin_id: int, season: int, keep_wallets: bool = False) -> None:
        """Close every table into the old season's books, and let no bet in until the new one has begun."""
        with self._dealer.ending_season(server):
            await self._bank.write(server, admin.require_season, season)
            closing = [ref for ref in self._tables(server) if ref.bankroll == CURRENT_SEASON]
            idle = await self._bank.read(server, _idle_tables)
            await self._dealer.update_all(closing, _close_for_the_season)
            for finish in self.before_season_end:
                await finish(server)
            await self._bank.write(server, self._close_the_books, admin_id, season, keep_wallets)
            await self._dealer.update_all(set(idle) - set(closing), _close_for_the_season)

    def _close_the_books(self, books: Books, admin_id: int, season: int, keep_wallets: bool) -> None:
        self._bank.listeners.notify_now(books, SeasonClosing(books.server, keep_wallets))
        admin.end_season(books, admin_id, season, keep_wallets)

    def _reprice_member(self, moved: ChipsMoved) -> None:
        """Enable or disable Double, Split and Insure for the member's new balance, at their other tables."""
        watching = self._dealer.live.watching(moved.server, moved.user)
        self._update_in_background([ref for ref in watching if ref.id != moved.table_id], offer_moves)

    def _reprice_server(self, imported: BalancesImported) -> None:
        in_server = self._dealer.live.in_server(imported.server)
        self._update_in_background([live.ref for live in in_server if live.watched_wallets], offer_moves)

    def _apply_settings(self, changed: SettingsChanged) -> None:
        async def redraw_idle_tables() -> None:
            with suppress(StorageError):
                await self._dealer.update_all(await self._bank.read(changed.server, _idle_tables), prepare)

        self._update_in_background(self._tables(changed.server), prepare)
        self._dealer.tasks.start(redraw_idle_tables())

    def _on_erased(self, erased: MemberErased) -> None:
        self._update_in_background(
            self._tables_with(erased.server, erased.user), lambda step: leaving.forget(step, erased.user)
        )

    def _on_barred(self, barred: MemberBarred) -> None:
        self._update_in_background(
            self._tables_with(barred.server, barred.user), lambda step: leaving.bar(step, barred.user)
        )

    def _on_unbanned(self, unbanned: MemberUnbanned) -> None:
        self._update_in_background(self._tables_with(unbanned.server, unbanned.user), offer_moves)

    def _tables_with(self, server: int, user: int) -> list[TableRef]:
        in_server = self._dealer.live.in_server(server)
        return [
            live.ref
            for live in in_server
            if not live.table or user in live.table.named or user in dict(live.ref.kind.players(live.table))
        ]

    def _tables(self, server: int) -> list[TableRef]:
        return [live.ref for live in self._dealer.live.in_server(server)]

    def _update_in_background(self, refs: list[TableRef], action: Callable[[Step], object]) -> None:
        if refs:
            self._dealer.tasks.start(self._dealer.update_all(refs, action))


def _idle_tables(books: Books) -> list[TableRef]:
    return list(
        map(ref_of, tables.idle_on_show(books.tx, books.server, SHARED.name, MOST_IDLE_TABLES_REDRAWN))
    )


def _close_for_the_season(step: Step) -> None:
    lifecycle.close(step, NoticeKind.SEASON_ENDED)
