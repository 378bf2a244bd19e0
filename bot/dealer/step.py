"""One action on one table, inside one transaction.

An action is a plain function of a `Step`. It replaces `step.table` and moves chips as it goes, and if it
raises, neither has happened: the transaction is undone, and the dealer keeps the table it had.
"""

from typing import Any

from msgspec.structs import replace

from bot.bank.books import Books
from bot.chips import CEILING
from bot.dealer.table import Seat, Table
from bot.engine.shoe import Shoe, Shuffle
from bot.place import Place
from bot.store.connection import Tx
from bot.store.ledger import Account


class Step:
    def __init__(
        self, tx: Tx, place: Place, now: float, table: Table, shoe: Shoe | None, shuffle: Shuffle
    ) -> None:
        self.tx = tx
        self.place = place
        self.now = now
        self.books = Books(tx, place.server, now)
        self.table = table
        self.shoe = shoe  # None until the table's shoe has been shuffled and read
        self.shuffle = shuffle
        self.revision = table.revision + 1  # that the table will have, if this step changes it
        self.settled = False  # whether a round ended
        self.wallets: set[int] = set()  # the users whose chips moved
        self._movements = 0

    def change(self, **fields: Any) -> None:
        self.table = replace(self.table, **fields)

    def change_seat(self, seat: Seat, **fields: Any) -> None:
        seats = (replace(each, **fields) if each.user == seat.user else each for each in self.table.seats)
        self.change(seats=tuple(seats))

    def move(self, kind: str, user: int, source: Account, target: Account, amount: int) -> None:
        self._movements += 1
        self.wallets.add(user)
        key = f"{self.place.channel:x}:{self.revision}:{self._movements}"
        self.books.move(key, kind, user, source, target, amount, channel=self.place.channel)

    def stake(self, kind: str, user: int, amount: int) -> None:
        self.move(kind, user, Account.WALLET, Account.STAKE, amount)

    def pay(self, kind: str, user: int, source: Account, amount: int) -> int:
        """Pay in full, hand back whatever passes the ceiling, and return the new balance."""
        self.move(kind, user, source, Account.WALLET, amount)
        balance = self.books.balance(user)
        if balance > CEILING:
            self.move("ceiling", user, Account.WALLET, Account.TREASURY, balance - CEILING)
        return min(balance, CEILING)
