"""A bankroll: wallets, their stakes, and the house that they play against. No chip leaves its bankroll.

A season is the bankroll that members know as their chips. Any other, such as a tournament's, has an id
below zero, and counts for no leaderboard, bailout or season's end.
"""

from collections.abc import Iterable
from typing import NamedTuple

from bot.bank.events import ChipsMoved
from bot.bank.transaction import ServerTransaction
from bot.chips import CEILING
from bot.store.queries import imports, ledger
from bot.store.queries.ledger import Account

CURRENT_SEASON = 0  # in place of an id: whichever season is under way


class Holding(NamedTuple):
    """A member's chips. A page shows the total, or names both parts, and never the wallet alone."""

    wallet: int
    staked: int  # on waiting bets and open hands, at every table

    @property
    def total(self) -> int:
        return self.wallet + self.staked


class Bankroll:
    """For the length of one transaction."""

    def __init__(self, books: ServerTransaction, bankroll_id: int) -> None:
        self._books = books
        self.id = bankroll_id

    def wallet(self, user: int) -> int | None:
        """The member's balance, or None if they have no wallet here."""
        return self._held(user)[0]

    def balance(self, user: int) -> int:
        """What the member can spend."""
        return self.wallet(user) or 0

    def staked(self, user: int) -> int:
        return self._held(user)[1]

    def holding(self, user: int) -> Holding:
        return Holding(self.balance(user), self.staked(user))

    def stakes(self) -> list[ledger.Stake]:
        return ledger.stakes(self._books.tx, self._books.server, self.id)

    def open_wallet(self, user: int, amount: int) -> None:
        ledger.open_wallet(self._books.tx, self._books.server, self.id, user)
        self._books.held.pop((self.id, user), None)
        self.move(f"start:{self.id}:{user}", "start", user, Account.TREASURY, Account.WALLET, amount)

    def close_wallets(self, users: Iterable[int]) -> None:
        """Only those that are empty."""
        ledger.close_wallets(self._books.tx, self._books.server, self.id, users)
        self._books.held.clear()

    def move(
        self,
        key: str,
        kind: str,
        user: int,
        source: Account,
        target: Account,
        amount: int,
        *,
        table_id: int = 0,
        other: int = 0,
        note: str = "",
    ) -> None:
        """Move chips between two accounts, under a key that the server's ledger has never had."""
        if not amount:
            return
        books = self._books
        accounts = str(source), str(target)  # SQLite's driver is slow to take an enum.
        entry = ledger.Entry(
            books.server, self.id, key, kind, books.now, user, table_id, *accounts, amount, other, note
        )
        ledger.post(books.tx, entry)
        wallet, staked = books.held.pop((self.id, user), (None, 0))
        if wallet is not None:
            change = {source: -amount, target: amount}
            books.held[self.id, user] = (
                wallet + change.get(Account.WALLET, 0),
                staked + change.get(Account.STAKE, 0),
            )
        books.note(ChipsMoved(books.server, user, table_id))

    def _held(self, user: int) -> tuple[int | None, int]:
        """A click asks several times, and each read would be a round trip to PostgreSQL."""
        books = self._books
        if (held := books.held.get((self.id, user))) is None:
            held = books.held[self.id, user] = ledger.held(books.tx, books.server, self.id, user)
        return held


class CurrentSeason(Bankroll):
    """Every member has the starting chips here, and a confirmed import counts before it is applied."""

    def wallet(self, user: int) -> int | None:
        importing = self._books.row.importing
        imported = imports.balance(self._books.tx, importing, user) if importing else None
        return super().wallet(user) if imported is None else imported

    def balance(self, user: int) -> int:
        wallet = self.wallet(user)
        return self._books.terms.economy.starting_chips if wallet is None else wallet

    def move(
        self,
        key: str,
        kind: str,
        user: int,
        source: Account,
        target: Account,
        amount: int,
        *,
        table_id: int = 0,
        other: int = 0,
        note: str = "",
    ) -> None:
        self.apply_import(user)
        super().move(key, kind, user, source, target, amount, table_id=table_id, other=other, note=note)

    def pay_out(
        self,
        key: str,
        kind: str,
        user: int,
        source: Account,
        amount: int,
        *,
        table_id: int = 0,
        other: int = 0,
    ) -> None:
        """For what a member is owed even if they have not played this season, or are near the ceiling."""
        if self.wallet(user) is None:
            self.open_wallet(user, self.balance(user))
        self.move(key, kind, user, source, Account.WALLET, amount, table_id=table_id, other=other)
        if (excess := self.balance(user) - CEILING) > 0:
            self.move(f"{key}:ceiling", "ceiling", user, Account.WALLET, Account.TREASURY, excess)

    def apply_import(self, user: int) -> None:
        """Apply the member's row of a confirmed import, if the importer has not got to it."""
        books = self._books
        if books.row.importing:
            imports.apply(books.tx, books.server, self.id, books.row.importing, (user, user), books.now)
            books.held.pop((self.id, user), None)
