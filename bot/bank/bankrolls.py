"""A bankroll is a closed set of accounts: wallets, their stakes, and the house that they play against.

Each season is a bankroll, and holds what members know as their chips. Any other, such as a tournament's, has
a negative id, and does not count for leaderboards, bailouts or the end of a season.
"""

from collections.abc import Iterable
from typing import NamedTuple

from bot.bank.events import ChipsMoved
from bot.bank.transaction import ServerTransaction
from bot.chips import CEILING
from bot.store.queries import imports, ledger
from bot.store.queries.ledger import Account

CURRENT_SEASON = 0  # stands in for the id of whichever season is running


class Holding(NamedTuple):
    """A member's chips. A page shows the total, or names both parts, and never the wallet alone."""

    wallet: int
    staked: int  # on waiting bets and open hands, at every table

    @property
    def total(self) -> int:
        return self.wallet + self.staked


class Bankroll:
    """One bankroll's accounts, valid for one transaction."""

    def __init__(self, books: ServerTransaction, bankroll_id: int) -> None:
        self._books = books
        self.id = bankroll_id

    def wallet(self, user: int) -> int | None:
        """The member's balance, or None if they have no wallet here."""
        return self._held(user)[0]

    def balance(self, user: int) -> int:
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
        """Close those of the users' wallets that are empty."""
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
        """Move chips between two accounts. `key` must be new to the server's ledger."""
        self.apply_import(user)
        if not amount:
            return
        books = self._books
        accounts = str(source), str(target)  # SQLite's driver is slow to bind an enum.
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
        books.emit(ChipsMoved(books.server, user, table_id))

    def apply_import(self, user: int) -> None:
        """Only the current season has imports."""

    def _held(self, user: int) -> tuple[int | None, int]:
        """The wallet and the stakes, cached: a click asks several times, and each read is a round trip."""
        books = self._books
        if (held := books.held.get((self.id, user))) is None:
            held = books.held[self.id, user] = ledger.held(books.tx, books.server, self.id, user)
        return held


class CurrentSeason(Bankroll):
    """Here a member with no wallet has the starting chips, and a confirmed import counts at once."""

    def wallet(self, user: int) -> int | None:
        importing = self._books.row.importing
        imported = imports.balance(self._books.tx, importing, user) if importing else None
        return super().wallet(user) if imported is None else imported

    def balance(self, user: int) -> int:
        wallet = self.wallet(user)
        return self._books.terms.economy.starting_chips if wallet is None else wallet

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
        """Pay a member, opening their wallet if need be. Anything over the ceiling goes to the treasury."""
        if self.wallet(user) is None:
            self.open_wallet(user, self.balance(user))
        self.move(key, kind, user, source, Account.WALLET, amount, table_id=table_id, other=other)
        if (excess := self.balance(user) - CEILING) > 0:
            self.move(f"{key}:ceiling", "ceiling", user, Account.WALLET, Account.TREASURY, excess)

    def apply_import(self, user: int) -> None:
        """Apply the member's row of a confirmed import, if the importer has not reached it yet."""
        books = self._books
        if books.row.importing:
            imports.apply(books.tx, books.server, self.id, books.row.importing, (user, user), books.now)
            books.held.pop((self.id, user), None)
