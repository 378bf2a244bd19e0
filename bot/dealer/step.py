"""One action on one table, inside one transaction.

An action is a plain function of a `Step`. It changes `step.table` and moves chips as it goes, and if it
raises, neither has happened: the transaction is undone, and the dealer keeps the table it had.
"""

from bot.bank.books import Books
from bot.bank.terms import Terms
from bot.chips import CEILING
from bot.dealer.kinds import TableRef
from bot.dealer.table import Seat, Table
from bot.engine.shoe import Shoe, Shuffle
from bot.engine.side_bets import NO_SIDES, SideStakes
from bot.store.queries.ledger import Account
from bot.store.tx import Tx
from bot.text.refusal import Refusal


class Stale(Refusal):
    """A click on a picture of the table that is out of date, such as the second of a double tap."""


class Step:
    def __init__(
        self, tx: Tx, ref: TableRef, now: float, table: Table, shoe: Shoe | None, shuffle: Shuffle
    ) -> None:
        self.tx = tx
        self.ref = ref
        self.place = ref.place
        self.now = now
        self.books = Books(tx, ref.place.server, now)
        self.table = table.draft()
        self.shoe = shoe  # None until the table's shoe has been shuffled and read
        self.shuffle = shuffle
        self.revision = table.revision + 1  # that the table will have, if this step is saved
        self.movements = 0  # of chips
        self._terms: Terms | None = None

    @property
    def terms(self) -> Terms:
        """Those in force here, which the table takes on only between rounds."""
        if self._terms is None:
            self._terms = self.ref.kind.terms(self)
        return self._terms

    def balance(self, user: int) -> int:
        """What the player can stake from this table's bankroll."""
        return self.books.bankroll(self.ref.bankroll).balance(user)

    def move(
        self, kind: str, user: int, source: Account, target: Account, amount: int, key: str = ""
    ) -> None:
        """The usual key holds the revision, so a step that moves chips always takes up its revision."""
        if not amount:
            return
        self.movements += 1
        key = key or f"{self.ref.id:x}:{self.revision}:{self.movements}"
        bankroll = self.books.bankroll(self.ref.bankroll)
        bankroll.move(key, kind, user, source, target, amount, table_id=self.ref.id)

    def stake(self, kind: str, user: int, amount: int) -> None:
        self.move(kind, user, Account.WALLET, Account.STAKE, amount)

    def pay(self, kind: str, user: int, source: Account, amount: int) -> None:
        """Pay in full, and hand back whatever passes the ceiling."""
        self.move(kind, user, source, Account.WALLET, amount)
        self._keep_to_the_ceiling(user)

    def _keep_to_the_ceiling(self, user: int) -> None:
        balance = self.balance(user)
        if balance > CEILING:
            self.move("ceiling", user, Account.WALLET, Account.TREASURY, balance - CEILING)

    def restake(self, seat: Seat, bet: int, sides: SideStakes = NO_SIDES, key: str = "") -> None:
        """Put this in place of what the seat has waiting. Refunds come first, to pay for the rest.

        A bet with a ledger `key` is staked in full, so that the key is used even if the amount is unchanged.
        """
        bet_kept, sides_kept = 0 if key else min(bet, seat.bet), min(sides.total, seat.sides.total)
        back = seat.staked - bet_kept - sides_kept
        # It may be about to be staked again, so the ceiling waits.
        self.move("refund", seat.user, Account.STAKE, Account.WALLET, back)
        self.move("bet", seat.user, Account.WALLET, Account.STAKE, bet - bet_kept, key)
        self.stake("side bet", seat.user, sides.total - sides_kept)
        if back:
            self._keep_to_the_ceiling(seat.user)
        seat.bet, seat.sides = bet, sides

    def return_bet(self, seat: Seat) -> None:
        """Only a bet that has not been dealt to."""
        self.pay("refund", seat.user, Account.STAKE, seat.staked)
        seat.bet, seat.sides = 0, NO_SIDES
