"""One server's books, for the length of one transaction."""

from bot.bank.terms import Terms, resolve
from bot.chips import CEILING, chips
from bot.markup import when
from bot.place import Place, Player
from bot.refusal import Refusal
from bot.store import imports, ledger, members, servers
from bot.store.connection import Tx
from bot.store.ledger import Account
from bot.store.members import Member

DAY_SECONDS = 24 * 60 * 60


class Books:
    def __init__(self, tx: Tx, server: int, now: float) -> None:
        self.tx = tx
        self.server = server
        self.now = int(now)
        self._row: servers.Server | None = None

    @property
    def row(self) -> servers.Server:
        if self._row is None:
            self._row = servers.load(self.tx, self.server)
        return self._row

    def save_row(self, row: servers.Server) -> None:
        servers.save(self.tx, self.server, row)
        self._row = row

    @property
    def season(self) -> int:
        return self.row.season

    @property
    def today(self) -> int:
        return self.now // DAY_SECONDS

    @property
    def terms(self) -> Terms:
        return resolve(self.row.settings)

    def terms_at(self, place: Place) -> Terms:
        return resolve(self.row.settings, *servers.channel_settings(self.tx, *place))

    def member(self, user: int) -> Member:
        return members.load(self.tx, self.server, user)

    def save_member(self, member: Member) -> None:
        members.save(self.tx, self.server, member)

    def wallet(self, user: int) -> int | None:
        """The member's balance, or None if they have no wallet this season."""
        imported = imports.balance(self.tx, self.row.importing, user) if self.row.importing else None
        return ledger.balance(self.tx, self.server, self.season, user) if imported is None else imported

    def balance(self, user: int) -> int:
        wallet = self.wallet(user)
        return self.terms.economy.starting_chips if wallet is None else wallet

    def staked(self, user: int) -> int:
        return ledger.staked_by(self.tx, self.server, user)

    def enter(self, player: Player, *, absent: bool = False) -> Member:
        """Note whether the player is here, and open their wallet if this season they have none."""
        member = self.member(player.id)
        if member.absent != absent:
            members.set_absent(self.tx, self.server, player.id, absent)
        if (member.name, member.absent) != (player.name, absent):
            member = member._replace(name=player.name, absent=absent)
            self.save_member(member)
        if self.wallet(player.id) is None:
            ledger.open_wallet(self.tx, self.server, self.season, player.id)
            key, amount = f"start:{self.season}:{player.id}", self.terms.economy.starting_chips
            self.move(key, "start", player.id, Account.TREASURY, Account.WALLET, amount)
        return member

    def admit(self, player: Player) -> Member:
        """`enter`, for something that a ban or a break rules out."""
        member = self.enter(player)
        if member.banned:
            raise Refusal("You are banned from this server's casino. An admin can lift the ban.")
        if member.break_until > self.now:
            raise Refusal(f"You are taking a break, which ends {when(member.break_until)}.")
        return member

    def move(
        self,
        key: str,
        kind: str,
        user: int,
        source: Account,
        target: Account,
        amount: int,
        *,
        channel: int = 0,
        other: int = 0,
        note: str = "",
        season: int = 0,
    ) -> None:
        """Move chips between two accounts. A key that has been used moves nothing."""
        self.catch_up(user)
        if amount:
            place = (self.server, season or self.season, key, kind, self.now, user, channel)
            ledger.post(self.tx, ledger.Entry(*place, source.value, target.value, amount, other, note))

    def catch_up(self, user: int) -> None:
        """A confirmed import counts at once, so apply the member's row if the importer has not got to it."""
        if self.row.importing:
            imports.apply(self.tx, self.server, self.season, self.row.importing, (user, user), self.now)

    def require_first_time(self, key: str) -> None:
        if ledger.is_posted(self.tx, self.server, key):
            raise Refusal("That has been done already, and it counts once.")

    def require_room(self, user: int, amount: int) -> None:
        if self.balance(user) + self.staked(user) + amount > CEILING:
            raise Refusal(f"That would take a balance past the ceiling of {chips(CEILING)}.")

    def require_no_import(self) -> None:
        if self.row.importing:
            raise Refusal("Imported balances are being written to the books. Try again in a moment.")

    def record(self, admin: int, what: str, member: int = 0, reason: str = "") -> None:
        servers.record_change(self.tx, self.server, servers.Change(self.now, admin, what, member, reason))
