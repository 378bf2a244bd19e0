"""What admins do to members and to the books. Each change is recorded with who made it."""

from typing import ClassVar, Literal, NamedTuple

from bot.bank.amounts import parse_exact, without_currency
from bot.bank.books import Books
from bot.bank.economy import Receipt
from bot.bank.stored import Change
from bot.messages import Message, layout, msg, msg_in
from bot.place import Player
from bot.refusal import Refusal
from bot.store import ledger, servers, standings
from bot.store.ledger import Account

Adjustment = Literal["give", "take", "set"]


class Adjusted(Change, frozen=True):
    kind: ClassVar[str] = "adjust"
    how: Adjustment
    amount: int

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

    def message(self) -> Message:
        return msg_in("log", "ban")


class Unbanned(Change, frozen=True):
    kind: ClassVar[str] = "unban"

    def message(self) -> Message:
        return msg_in("log", "unban")


class SeasonEnded(Change, frozen=True):
    kind: ClassVar[str] = "end season"
    season: int

    def message(self) -> Message:
        return msg_in("log", "end season {season}", season=self.season)


class LogLine(NamedTuple):
    at: int
    admin: int
    what: Message
    member: int
    reason: str


class House(NamedTuple):
    season: int
    won: int  # from the players, at the tables
    issued: int  # starting chips, dailies, bailouts, grants and imports, less what was taken back
    staked: int
    players: int
    bets: int
    wagered: int

    @property
    def in_wallets(self) -> int:
        return self.issued - self.won - self.staked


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
    amount, key = parse_exact(without_currency(text, books.terms.economy.currency)), f"admin:{request}"
    if not amount and how == "give":
        raise Refusal(msg("The amount to give must be more than 0."))
    if not amount and how == "take":
        raise Refusal(msg("The amount to take must be more than 0."))
    books.require_first_time(key)
    books.enter(player, absent=absent)
    balance = books.balance(player.id)
    change = {"give": amount, "take": -amount, "set": amount - balance}[how]
    if balance + change < 0:
        raise Refusal(
            msg(
                "{member:name} has only {balance:chips}. {Currency} on a table cannot be taken.",
                member=player.name,
                balance=balance,
            )
        )
    if change > 0:
        books.require_room(player.id, change)
    source, target = (Account.TREASURY, Account.WALLET) if change > 0 else (Account.WALLET, Account.TREASURY)
    books.season_bankroll.move(key, "admin", player.id, source, target, abs(change), other=admin, note=reason)
    books.record(admin, Adjusted(how, amount), player.id, reason)
    return Receipt(change, books.balance(player.id))


def set_ban(books: Books, admin: int, player: Player, banned: bool, reason: str) -> None:
    member = books.member(player.id)
    if member.banned and banned:
        raise Refusal(msg("{member:name} is already banned.", member=player.name))
    if not member.banned and not banned:
        raise Refusal(msg("{member:name} is not banned.", member=player.name))
    books.save_member(member._replace(banned=banned))
    books.record(admin, Banned() if banned else Unbanned(), player.id, reason)


def statement(
    books: Books, user: int, offset: int, limit: int
) -> tuple[int, int, list[tuple[ledger.Entry, int]]]:
    """The season, the member's balance, and a page of what made it, each entry with its channel."""
    entries = ledger.wallet_entries(books.tx, books.server, user, offset, limit)
    return books.season, books.balance(user), entries


def log_lines(books: Books, offset: int, limit: int) -> list[LogLine]:
    return [
        LogLine(row.at, row.admin, _what_changed(row), row.member, row.reason)
        for row in servers.changes(books.tx, books.server, offset, limit)
    ]


def _what_changed(row: servers.LoggedChange) -> Message:
    if row.details is None:  # Schema 1 kept each line as English markdown.
        return layout("{what:raw}", what=row.what)
    return Change.from_row(row.what, row.details).message()


def house(books: Books) -> House:
    accounts = ledger.accounts(books.tx, books.server, books.season)
    staked = sum(stake.balance for stake in books.season_bankroll.stakes())
    played = standings.server_totals(books.tx, books.server, str(books.season))
    return House(
        books.season, accounts.get(Account.HOUSE, 0), -accounts.get(Account.TREASURY, 0), staked, *played
    )


def require_season(books: Books, season: int) -> None:
    if books.season != season:
        raise Refusal(msg("Season {season} has ended already.", season=season))
    books.require_no_import()


def end_season(books: Books, admin: int, season: int) -> None:
    """The old wallets stay as the final standings, and new ones open as members come back."""
    require_season(books, season)
    if books.season_bankroll.stakes():
        raise Refusal(msg("{Currency} are still on a table, so the season goes on. Try again in a moment."))
    books.save_row(books.row._replace(season=season + 1))
    books.record(admin, SeasonEnded(season))
