"""The pit boss: what is done to tables from outside, when an admin acts or something happens in the bank."""

from collections.abc import Callable
from typing import ClassVar

from bot.bank import admin
from bot.bank.bank import Bank
from bot.bank.events import BalancesImported, ChipsMoved, MemberErased, SettingsChanged
from bot.bank.stored import Change
from bot.dealer import lifecycle
from bot.dealer.dealer import Dealer
from bot.dealer.kinds import TableRef
from bot.dealer.playing import offer_moves
from bot.dealer.preparing import prepare
from bot.dealer.step import Step
from bot.messages import Message, msg_in


class TableClosed(Change, frozen=True):
    kind: ClassVar[str] = "close"
    channel: int

    def message(self) -> Message:
        return msg_in("log", "close the table in {channel:channel}", channel=self.channel)


class PitBoss:
    def __init__(self, bank: Bank, dealer: Dealer) -> None:
        self._bank = bank
        self._dealer = dealer
        bank.listeners.after(ChipsMoved, self._reprice_member)
        bank.listeners.after(BalancesImported, self._reprice_server)
        bank.listeners.after(SettingsChanged, self._apply_settings)
        bank.listeners.after(MemberErased, self._forget)

    async def close_table(self, ref: TableRef, admin_id: int) -> None:
        def close(step: Step) -> None:
            lifecycle.close(step)
            step.books.record(admin_id, TableClosed(ref.place.channel))

        await self._dealer.announce(ref, close)

    async def lose_tables(self, server: int, channel: int | None = None) -> None:
        """Play out the tables of a channel that is gone, with its threads, or of a whole server."""
        lost = [ref for ref in self._tables(server) if channel in (None, ref.place.channel, ref.place.parent)]
        await self._dealer.announce_all(lost, lifecycle.close)

    async def end_season(self, server: int, admin_id: int, season: int) -> None:
        """Close every table into the old season's books, and let no bet in until the new one has begun."""
        with self._dealer.ending_season(server):
            await self._bank.write(server, admin.require_season, season)
            closing = [ref for ref in self._tables(server) if ref.plays_for_the_season]
            await self._dealer.announce_all(closing, lifecycle.close)
            await self._bank.write(server, admin.end_season, admin_id, season)

    def _reprice_member(self, moved: ChipsMoved) -> None:
        """Turn Double, Split and Insure on or off for the member's new balance, at their other tables."""
        watching = self._dealer.live.watching(moved.server, moved.user)
        self._soon([ref for ref in watching if ref.id != moved.table_id], offer_moves)

    def _reprice_server(self, imported: BalancesImported) -> None:
        tables = self._dealer.live.in_server(imported.server)
        self._soon([live.ref for live in tables if live.watched_wallets], offer_moves)

    def _apply_settings(self, changed: SettingsChanged) -> None:
        self._soon(self._tables(changed.server), prepare)

    def _forget(self, erased: MemberErased) -> None:
        tables = self._dealer.live.in_server(erased.server)
        named_at = [live.ref for live in tables if not live.table or erased.user in dict(live.table.players)]
        self._soon(named_at, lambda step: lifecycle.forget(step, erased.user))

    def _tables(self, server: int) -> list[TableRef]:
        return [live.ref for live in self._dealer.live.in_server(server)]

    def _soon(self, refs: list[TableRef], action: Callable[[Step], object]) -> None:
        if refs:
            self._dealer.tasks.start(self._dealer.announce_all(refs, action))
