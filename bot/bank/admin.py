"""What admins do to members and to the books. Each change is recorded with who made it."""

from typing import Literal, NamedTuple

from bot.bank.amounts import parse_exact, without_currency
from bot.bank.books import Books
from bot.bank.economy import Receipt, receipt
from bot.chips import chips
from bot.markup import plain
from bot.place import Player
from bot.refusal import Refusal
from bot.store import ledger, servers, standings
from bot.store.ledger import Account

Adjustment = Literal["give", "take", "set"]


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
    if not amount and how != "set":
        raise Refusal(f"The amount to {how} must be more than 0.")
    books.require_first_time(key)
    books.enter(player, absent=absent)
    balance = books.balance(player.id)
    change = {"give": amount, "take": -amount, "set": amount - balance}[how]
    if balance + change < 0:
        raise Refusal(f"{plain(player.name)} has only {chips(balance)}. Chips on a table cannot be taken.")
    if change > 0:
        books.require_room(player.id, change)
    source, target = (Account.TREASURY, Account.WALLET) if change > 0 else (Account.WALLET, Account.TREASURY)
    books.move(key, "admin", player.id, source, target, abs(change), other=admin, note=reason)
    books.record(admin, f"{how} {chips(amount)}", player.id, reason)
    return receipt(books, player.id, change)


def set_ban(books: Books, admin: int, player: Player, banned: bool, reason: str) -> None:
    member = books.member(player.id)
    if bool(member.banned) == banned:
        raise Refusal(f"{plain(player.name)} is {'already' if banned else 'not'} banned.")
    books.save_member(member._replace(banned=banned))
    books.record(admin, "ban" if banned else "unban", player.id, reason)


def statement(books: Books, user: int, offset: int, limit: int) -> tuple[int, int, list[ledger.Entry]]:
    """The season, the member's balance, and a page of what made it."""
    return (
        books.season,
        books.balance(user),
        ledger.wallet_entries(books.tx, books.server, user, offset, limit),
    )


def changes(books: Books, offset: int, limit: int) -> list[servers.Change]:
    return servers.changes(books.tx, books.server, offset, limit)


def house(books: Books) -> House:
    accounts = ledger.accounts(books.tx, books.server, books.season)
    staked = sum(sum(table.values()) for table in ledger.stakes(books.tx, books.server).values())
    played = standings.server_totals(books.tx, books.server, str(books.season))
    return House(
        books.season, accounts.get(Account.HOUSE, 0), -accounts.get(Account.TREASURY, 0), staked, *played
    )


def all_balances(books: Books) -> list[tuple[int, str, int, int]]:
    books.require_no_import()
    return ledger.all_balances(books.tx, books.server, books.season)


def require_season(books: Books, season: int) -> None:
    if books.season != season:
        raise Refusal(f"Season {season} has ended already.")
    books.require_no_import()


def end_season(books: Books, admin: int, season: int) -> None:
    """The old wallets stay as the final standings, and new ones open as members come back."""
    require_season(books, season)
    if ledger.stakes(books.tx, books.server):
        raise Refusal("Chips are still on a table, so the season goes on. Try again in a moment.")
    books.save_row(books.row._replace(season=season + 1))
    books.record(admin, f"end season {season}")
