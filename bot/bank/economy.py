"""Chips that come from outside the game: the daily, the bailout and gifts."""

from typing import NamedTuple

from bot.bank.amounts import parse_amount, without_currency
from bot.bank.books import DAY_SECONDS, Books
from bot.chips import CHIP, chips
from bot.markup import plain, when
from bot.place import Place, Player
from bot.refusal import Refusal
from bot.store import servers
from bot.store.ledger import Account
from bot.store.members import Member

BONUS_DAYS = 6  # The daily stops growing on the seventh day in a row.
BAILOUT_WAIT_SECONDS = 60 * 60


class Wallet(NamedTuple):
    balance: int
    staked: int
    currency: str
    known: bool  # The books have this member, present and under this name.


class Receipt(NamedTuple):
    amount: int
    balance: int
    currency: str


class Daily(NamedTuple):
    receipt: Receipt
    streak: int
    next_at: int


class Broke(Refusal):
    """Too few chips, for a player who can take a bailout."""

    def __init__(self, reason: str, bailout: int) -> None:
        super().__init__(reason)
        self.bailout = bailout


def wallet(books: Books, player: Player) -> Wallet:
    member = books.member(player.id)
    known = books.wallet(player.id) is not None and member.name == player.name and not member.absent
    return Wallet(books.balance(player.id), books.staked(player.id), books.terms.economy.currency, known)


def receipt(books: Books, user: int, amount: int) -> Receipt:
    return Receipt(amount, books.balance(user), books.terms.economy.currency)


def claim_daily(books: Books, player: Player) -> Daily:
    member, economy = books.admit(player), books.terms.economy
    next_at = (books.today + 1) * DAY_SECONDS
    if not economy.daily:
        raise Refusal("The daily is turned off in this server.")
    if member.daily_day >= books.today:
        raise Refusal(f"You have already had today's daily. The next one is ready {when(next_at)}.")
    streak = member.daily_streak + 1 if member.daily_day == books.today - 1 else 1
    amount = economy.daily + economy.streak_bonus * min(streak - 1, BONUS_DAYS)
    books.require_room(player.id, amount)
    books.move(
        f"daily:{books.today}:{player.id}", "daily", player.id, Account.TREASURY, Account.WALLET, amount
    )
    books.save_member(member._replace(daily_day=books.today, daily_streak=streak))
    return Daily(receipt(books, player.id, amount), streak, next_at)


def too_few_chips(books: Books, user: int, reason: str) -> Refusal:
    """The refusal of a bet, with the way back into the game."""
    if obstacle := _bailout_obstacle(books, books.member(user)):
        return Refusal(f"{reason} {obstacle}" if _is_broke(books, user) else reason)
    return Broke(reason, books.terms.economy.bailout)


def claim_bailout(books: Books, player: Player) -> Receipt:
    member, amount = books.admit(player), books.terms.economy.bailout
    if obstacle := _bailout_obstacle(books, member):
        raise Refusal(obstacle)
    books.move(
        f"bailout:{books.now}:{player.id}", "bailout", player.id, Account.TREASURY, Account.WALLET, amount
    )
    books.save_member(member._replace(bailout_at=books.now))
    return receipt(books, player.id, amount)


def _is_broke(books: Books, user: int) -> bool:
    """Whether the balance is below the minimum bet of every table that can be played."""
    own = servers.channels_with_settings(books.tx, books.server)
    places = [Place(books.server, channel, parent) for channel, (parent, _) in own.items()]
    places += [Place(books.server, channel) for channel in books.terms.channels or (0,)]
    lowest = min(books.terms_at(place).table.min_bet for place in places if books.terms.allows(place))
    return books.balance(user) < lowest


def _bailout_obstacle(books: Books, member: Member) -> str | None:
    if not books.terms.economy.bailout:
        return "Bailouts are turned off in this server."
    if not _is_broke(books, member.user):
        return "A bailout is for players who cannot cover the lowest minimum bet, and you can."
    if books.staked(member.user):
        return "There is no bailout while you have chips on a table."
    if (ready := member.gave_at + DAY_SECONDS) > books.now:
        return f"You gave chips away recently, so your next bailout is ready {when(ready)}."
    if (ready := member.bailout_at + BAILOUT_WAIT_SECONDS) > books.now:
        return f"Your next bailout is ready {when(ready)}."
    return None


def give(books: Books, giver: Player, taker: Player, text: str, request: int) -> Receipt:
    cap = books.terms.economy.gift_cap
    if not cap:
        raise Refusal("Gifts are turned off in this server.")
    if giver.id == taker.id:
        raise Refusal("You cannot give chips to yourself.")
    books.require_first_time(f"gift:{request}:out")
    sender, receiver = _counting_today(books, books.admit(giver)), _counting_today(books, books.enter(taker))
    if receiver.banned or receiver.break_until > books.now:
        raise Refusal(f"{plain(taker.name)} cannot receive gifts at the moment.")
    typed = without_currency(text, books.terms.economy.currency)
    amount = parse_amount(typed, balance=books.balance(giver.id), lowest=CHIP, highest=cap, noun="gift")
    for who, verb, used in (("You", "send", sender.sent), (plain(taker.name), "receive", receiver.received)):
        if used + amount > cap:
            raise Refusal(
                f"{who} can {verb} only {chips(max(cap - used, 0))} more today, of {chips(cap)} a day."
            )
    books.require_room(taker.id, amount)
    books.move(f"gift:{request}:out", "gift", giver.id, Account.WALLET, Account.GIFTS, amount, other=taker.id)
    books.move(f"gift:{request}:in", "gift", taker.id, Account.GIFTS, Account.WALLET, amount, other=giver.id)
    books.save_member(sender._replace(sent=sender.sent + amount, gave_at=books.now))
    books.save_member(receiver._replace(received=receiver.received + amount))
    return receipt(books, giver.id, amount)


def _counting_today(books: Books, member: Member) -> Member:
    if member.gift_day == books.today:
        return member
    return member._replace(gift_day=books.today, sent=0, received=0)
