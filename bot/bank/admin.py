"""Admins' changes to balances, bans and seasons. Each is logged with who made it."""

from typing import ClassVar, Literal, NamedTuple

from bot.bank.bankrolls import Holding
from bot.bank.books import Books
from bot.bank.economy import Receipt
from bot.bank.events import MemberBarred, MemberUnbanned, SeasonOver
from bot.bank.stored import Change, Job
from bot.place import Player
from bot.store.queries import ledger, servers, standings
from bot.store.queries.ledger import Account
from bot.text.amounts import means_all, parse_exact, without_currency
from bot.text.messages import Message, layout, msg_in
from bot.text.refusal import Refusal

Adjustment = Literal["give", "take", "set"]
THE_DEALER = 0  # stands in for an admin's id when a change is automatic


class Adjusted(Change, frozen=True):
    kind: ClassVar[str] = "adjust"
    how: Adjustment
    amount: int
    before: int | None = None  # the wallet before the change; None in rows from the first release
    staked: int = 0

    def effect(self) -> Message | None:
        if self.before is None:
            return None
        after = self.before + _change(self.how, self.amount, self.before)
        if not self.staked:
            return msg_in("log", "from {before:chips} to {after:chips}", before=self.before, after=after)
        return msg_in(
            "log",
            "from {before:chips} to {after:chips}, with {staked:chips} more on the table",
            before=self.before,
            after=after,
            staked=self.staked,
        )

    def message(self) -> Message:
        match self.how:
            case "give":
                return msg_in("log", "give {amount:chips}", amount=self.amount)
            case "take":
                return msg_in("log", "take {amount:chips}", amount=self.amount)
            case "set":
                return msg_in("log", "set {amount:chips}", amount=self.amount)


class Banned(Change, frozen=True):
    kind: ClassVar[str] = "ban"
    until: int = 0

    def message(self) -> Message:
        if self.until:
            return msg_in("log", "ban until {until:date}", until=self.until)
        return msg_in("log", "ban")


class Unbanned(Change, frozen=True):
    kind: ClassVar[str] = "unban"

    def message(self) -> Message:
        return msg_in("log", "unban")


class LiftBan(Job, frozen=True):
    kind: ClassVar[str] = "lift ban"
    user: int


class SeasonEnded(Change, frozen=True):
    kind: ClassVar[str] = "end season"
    season: int
    keep_wallets: bool = False

    def message(self) -> Message:
        if self.keep_wallets:
            return msg_in("log", "end season {season}, keeping wallets", season=self.season)
        return msg_in("log", "end season {season}", season=self.season)


class LogLine(NamedTuple):
    at: int
    admin: int
    what: Message
    member: int
    reason: str
    effect: Message | None  # what it did to a wallet


class House(NamedTuple):
    season: int
    won: int  # from the players, at the tables
    # starting chips, dailies, bailouts, grants, imports and added prizes, less what was taken back
    issued: int
    spent: int  # in the shop
    staked: int
    pooled: int  # for tournaments that have not ended
    players: int
    bets: int
    wagered: int

    @property
    def in_wallets(self) -> int:
        return self.issued - self.spent - self.won - self.staked - self.pooled


def adjust(
    books: Books,
    admin: int,
    player: Player,
    how: Adjustment,
    text: str,
    reason: str,
    request: int,
    *,
    absent: bool = False,
) -> Receipt:
    """Change a wallet. The receipt's amount is the change, negative if chips were taken."""
    typed, key = without_currency(text, books.terms.economy.currency), f"admin:{request}"
    holding = books.holding(player.id)
    amount = holding.wallet if how == "take" and means_all(typed) else parse_exact(typed)
    if not amount and how == "give":
        raise Refusal("The amount to give must be more than 0.")
    if not amount and how == "take" and means_all(typed):
        raise Refusal("There is nothing in the wallet of {member:name} to take.", member=player.name)
    if not amount and how == "take":
        raise Refusal("The amount to take must be more than 0.")
    books.require_first_time(key)
    books.enter(player, absent=absent)
    change = _change(how, amount, holding.wallet)
    if holding.wallet + change < 0:
        raise _too_much_to_take(player, holding)
    if change > 0:
        books.require_room(player.id, change)
    source, target = (Account.TREASURY, Account.WALLET) if change > 0 else (Account.WALLET, Account.TREASURY)
    books.season_bankroll.move(key, "admin", player.id, source, target, abs(change), other=admin, note=reason)
    books.record(admin, Adjusted(how, amount, *holding), player.id, reason)
    return Receipt(change, books.holding(player.id))


def _change(how: Adjustment, amount: int, wallet: int) -> int:
    return {"give": amount, "take": -amount, "set": amount - wallet}[how]


def _too_much_to_take(player: Player, holding: Holding) -> Refusal:
    if not holding.staked:
        return Refusal("{member:name} has only {wallet:amount}.", member=player.name, wallet=holding.wallet)
    return Refusal(
        "{member:name} has only {wallet:amount}, and {staked:chips} more on the table, "
        "which cannot be taken.",
        member=player.name,
        wallet=holding.wallet,
        staked=holding.staked,
    )


def set_ban(
    books: Books,
    admin: int,
    player: Player,
    banned: bool,
    reason: str,
    seconds: int = 0,
    *,
    by_staff: bool = False,
) -> int:
    """Return when the ban ends, or 0 for never. Banning a banned member only changes that time."""
    member, until = books.member(player.id), books.now + seconds if seconds else 0
    if by_staff and member.ban_rank:
        raise Refusal("An admin banned {member:name}, so only an admin can change that.", member=player.name)
    by_admin = banned and not by_staff
    if member.banned and banned and (until, by_admin) == (member.banned_until, member.ban_rank):
        raise Refusal("{member:name} is already banned.", member=player.name)
    if not member.banned and not banned:
        raise Refusal("{member:name} is not banned.", member=player.name)
    books.save_and_rerank(member._replace(banned=banned, banned_until=until, ban_rank=by_admin))
    books.record(admin, Banned(until) if banned else Unbanned(), player.id, reason)
    books.emit(MemberBarred(books.server, player.id) if banned else MemberUnbanned(books.server, player.id))
    if until:
        books.schedule(LiftBan(player.id), until)
    else:
        books.unschedule(LiftBan(player.id))
    return until


def lift_ban_if_over(books: Books, user: int) -> int | None:
    """Return when to check again, or None if there is no need."""
    member = books.member(user)
    if member.banned_until > books.now:
        return member.banned_until
    if member.banned_until:
        set_ban(books, THE_DEALER, Player(user, member.name), False, "")
    return None


def log_lines(books: Books, offset: int, limit: int) -> list[LogLine]:
    return [_log_line(row) for row in servers.changes(books.tx, books.server, offset, limit)]


def _log_line(row: servers.LoggedChange) -> LogLine:
    if row.details is None:  # Schema 1 kept each line as English markdown.
        return LogLine(row.at, row.admin, layout("{what:raw}", what=row.what), row.member, row.reason, None)
    change = Change.from_row(row.what, row.details)
    effect = change.effect() if isinstance(change, Adjusted) else None
    return LogLine(row.at, row.admin, change.message(), row.member, row.reason, effect)


def house(books: Books) -> House:
    accounts = ledger.accounts(books.tx, books.server, books.season)
    staked = sum(stake.balance for stake in books.season_bankroll.stakes())
    played = standings.server_totals(books.tx, books.server, str(books.season))
    spent = ledger.spent_in_the_shop(books.tx, books.server, books.season)
    issued = spent - accounts.get(Account.TREASURY, 0)
    won, pooled = accounts.get(Account.HOUSE, 0), accounts.get(Account.POOL, 0)
    return House(books.season, won, issued, spent, staked, pooled, *played)


def require_season(books: Books, season: int) -> None:
    if books.season != season:
        raise Refusal(
            "Season {season} has ended already. This is season {current}.",
            season=season,
            current=books.season,
        )
    books.require_no_import()


def end_season(books: Books, admin: int, season: int, keep_wallets: bool = False) -> None:
    """Keep the old wallets as the final standings. New ones open as members come back."""
    require_season(books, season)
    if books.season_bankroll.stakes():
        raise Refusal("A bet is still on a table, so the season goes on. Try again in a moment.")
    books.save_row(books.row._replace(season=season + 1))
    books.record(admin, SeasonEnded(season, keep_wallets))
    books.emit(SeasonOver(books.server, season, keep_wallets))
