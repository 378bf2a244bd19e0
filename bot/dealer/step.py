"""One action on one table (`Step`), and what differs from one kind of table to another (`Kind`).

An action is a plain function of a `Step`. It changes `step.table` and moves chips as it goes. If it raises,
the transaction is undone and the dealer keeps the table it had. Actions call their kind's hooks, which are
actions too, so the two classes share this module.
"""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from bot.bank.bankrolls import CURRENT_SEASON, Bankroll
from bot.bank.books import Books
from bot.bank.terms import Terms
from bot.chips import CEILING
from bot.coach.advice import Position
from bot.dealer.events import RoundSettled
from bot.dealer.table import Seat, Table
from bot.engine.round import Move
from bot.engine.shoe import SECRET_BYTES, Shoe, Shuffle
from bot.engine.side_bets import NO_SIDES, SideStakes
from bot.place import Place, Player
from bot.store.queries import tables
from bot.store.queries.ledger import Account
from bot.store.queries.tables import SavedTable
from bot.store.tx import Tx
from bot.text.messages import Message
from bot.text.refusal import Refusal

LAPSE_SECONDS = 60  # after which the seats are given up if nobody bets
EXTENSION_SECONDS = 10  # for a player who is still in the Bet form


class TableRef(NamedTuple):
    """Enough to find a table, or to open it."""

    id: int
    place: Place
    kind: "Kind"
    bankroll: int = CURRENT_SEASON
    owner: int = 0  # of a private table

    def as_saved(self, revision: int, live: bool, state: bytes) -> SavedTable:
        return SavedTable(
            self.id, *self.place, self.kind.name, self.bankroll, self.owner, revision, live, state
        )


class StaleClick(Refusal):
    """A click on an out-of-date message of the table, such as the second of a double tap."""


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
        self.revision = table.revision + 1  # what the table's will be if this step is saved
        self.movements = 0  # how many times chips have moved
        self.settled = False  # whether a round has ended in this step
        self._terms: Terms | None = None

    @property
    def terms(self) -> Terms:
        """The terms in force here. The table itself applies them only between rounds."""
        if self._terms is None:
            self._terms = self.ref.kind.terms(self)
        return self._terms

    @property
    def bankroll(self) -> Bankroll:
        return self.ref.kind.bankroll(self)

    def balance(self, user: int) -> int:
        """What the player can stake from this table's bankroll."""
        return self.bankroll.balance(user)

    def move(
        self, kind: str, user: int, source: Account, target: Account, amount: int, key: str = ""
    ) -> None:
        """Move chips. The default ledger key contains the revision, so such a step is always saved."""
        if not amount:
            return
        self.movements += 1
        key = key or f"{self.ref.id:x}:{self.revision}:{self.movements}"
        self.bankroll.move(key, kind, user, source, target, amount, table_id=self.ref.id)

    def stake(self, kind: str, user: int, amount: int) -> None:
        self.move(kind, user, Account.WALLET, Account.STAKE, amount)

    def pay(self, kind: str, user: int, source: Account, amount: int) -> None:
        """Pay into the user's wallet. Anything over the ceiling goes to the treasury."""
        self.move(kind, user, source, Account.WALLET, amount)
        self._keep_to_the_ceiling(user)

    def _keep_to_the_ceiling(self, user: int) -> None:
        balance = self.balance(user)
        if balance > CEILING:
            self.move("ceiling", user, Account.WALLET, Account.TREASURY, balance - CEILING)

    def restake(self, seat: Seat, bet: int, sides: SideStakes = NO_SIDES, key: str = "") -> None:
        """Replace the seat's waiting bet. Refunds come first, to pay for the new stakes.

        A bet with a ledger `key` is staked in full, so that the key is used even if the amount is unchanged.
        """
        bet_kept, sides_kept = 0 if key else min(bet, seat.bet), min(sides.total, seat.sides.total)
        back = seat.staked - bet_kept - sides_kept
        # The refund may be staked again at once, so apply the ceiling last.
        self.move("refund", seat.user, Account.STAKE, Account.WALLET, back)
        self.move("bet", seat.user, Account.WALLET, Account.STAKE, bet - bet_kept, key)
        self.stake("side bet", seat.user, sides.total - sides_kept)
        if back:
            self._keep_to_the_ceiling(seat.user)
        seat.bet, seat.sides = bet, sides

    def return_bet(self, seat: Seat) -> None:
        """Refund the seat's undealt bet."""
        self.pay("refund", seat.user, Account.STAKE, seat.staked)
        seat.bet, seat.sides = 0, NO_SIDES


class Kind(ABC):
    """A kind of table. A feature adds one with `core.dealer.add_kind`, and its cog gives it a renderer."""

    name: ClassVar[str]  # It is stored, so it never changes.
    state_type: ClassVar[type | None] = None  # of `Table.kind_state`: a frozen struct
    private: ClassVar[bool] = False  # Only its owner sees it.
    temporary: ClassVar[bool] = False  # Its message is deleted when its players have gone.
    takes_bookings: ClassVar[bool] = True  # Bets on the next round can be made during this one.
    keeps_seats: ClassVar[bool] = False  # Only the kind seats and unseats players, and closes the table.
    has_clock: ClassVar[bool] = True  # Otherwise it waits on disk for ever, and must stake no real chips.

    @abstractmethod
    def label(self, ref: TableRef, ordinal: int) -> Message:
        """The table's name in the menu of `/fair`."""

    def thread_name(self, ref: TableRef, ordinal: int) -> Message | None:
        """A name puts the table's message in a thread of its own, where the bot may make one."""
        return None

    def tables_of(self, books: Books, place: Place, user: int) -> list[TableRef]:
        """The member's tables of this kind, which `/fair` lists beside the channel's."""
        owned = tables.in_channel(books.tx, place.server, place.channel, user)
        return [
            TableRef(each.id, place, self, each.bankroll, user) for each in owned if each.kind == self.name
        ]

    # Betting

    def bankroll(self, step: Step) -> Bankroll:
        return step.books.bankroll(step.ref.bankroll)

    def terms(self, step: Step) -> Terms:
        return step.books.terms_at(step.place)

    def require_open(self, terms: Terms, place: Place) -> None:
        """Refuse a new bet if the table is closed here. A hand that has been dealt is always played out."""
        if not terms.allows(place):
            raise Refusal(
                "Blackjack is played in {channels:channel list}. An admin can change that with "
                "`/casino channels`.",
                channels=terms.channels,
            )

    @abstractmethod
    def deals_now(self, table: Table) -> bool:
        """Whether to deal at once. Called between rounds, whenever a bet is placed or a seat is given up."""

    def bets_close_at(self, table: Table) -> float:
        """When to deal to the seats that have bet, and free the others."""
        extension = EXTENSION_SECONDS if table.extended else 0
        if table.has_bets:
            return table.first_bet_at + table.terms.bet_seconds + extension
        return table.clock_started + LAPSE_SECONDS + extension

    def seconds_to_bet(self, table: Table) -> int:
        return table.terms.bet_seconds if table.has_bets else LAPSE_SECONDS

    # Shoes

    def new_shoe_secret(self, books: Books, ref: TableRef) -> bytes:
        return secrets.token_bytes(SECRET_BYTES)

    def reveals_shoes(self, books: Books, ref: TableRef) -> bool:
        """Whether the secrets of the table's finished shoes may be shown yet."""
        return True

    # Computer players. They need a wallet in the table's own bankroll.

    def computer_bet(self, step: Step, seat: Seat) -> int:
        return step.table.terms.min_bet

    def computer_move(self, position: Position, kind_state: Any) -> Move:
        """Choose a move from only what a player could see, and quickly: this runs in the transaction."""
        return Move.DECLINE if position.asks_insurance else Move.STAND

    # Players who are named in `Table.kind_state`

    def players(self, table: Table) -> Iterable[Player]:
        return ()

    def forget_players(self, table: Table) -> None:
        """Remove names from an emptied table's state, so that erasing a member need not search for them."""
        return

    # Hooks in a round

    def before_deal(self, step: Step) -> None:
        """Only the seats that have a bet after this are dealt to."""
        return

    def after_tap(self, step: Step, user: int) -> None:
        return

    def after_round(self, step: Step, settled: RoundSettled) -> None:
        return

    def recheck_players(self, step: Step) -> None:
        """Called when a player may have been barred, disqualified or erased."""
        return

    def as_shown(self, step: Step) -> Table:
        """The table that the view is made from, with anything secret removed."""
        return step.table
