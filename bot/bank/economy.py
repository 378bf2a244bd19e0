"""Chips that come from outside the game: the daily, the bailout and gifts."""

from typing import NamedTuple

from bot.bank.amounts import parse_amount, without_currency
from bot.bank.books import DAY_SECONDS, Books
from bot.chips import CHIP
from bot.messages import Message, joined, msg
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
    known: bool  # The books have this member, present and under this name.


class Receipt(NamedTuple):
    amount: int
    balance: int


class Daily(NamedTuple):
    receipt: Receipt
    streak: int
    next_at: int


class Broke(Refusal):
    """Too few chips, for a player who can take a bailout."""

    def __init__(self, reason: Message, bailout: int) -> None:
        super().__init__(reason)
        self.bailout = bailout


def wallet(books: Books, player: Player) -> Wallet:
    member = books.member(player.id)
    known = books.wallet(player.id) is not None and member.name == player.name and not member.absent
    return Wallet(books.balance(player.id), books.staked(player.id), known)


def claim_daily(books: Books, player: Player) -> Daily:
    member, economy = books.admit(player), books.terms.economy
    next_at = (books.today + 1) * DAY_SECONDS
    if not economy.daily:
        raise Refusal(msg("The daily is turned off in this server."))
    if member.daily_day >= books.today:
        raise Refusal(msg("You have already had today's daily. The next one is ready {at:when}.", at=next_at))
    streak = member.daily_streak + 1 if member.daily_day == books.today - 1 else 1
    amount = economy.daily + economy.streak_bonus * min(streak - 1, BONUS_DAYS)
    books.require_room(player.id, amount)
    receipt = _hand_out(books, f"daily:{books.today}:{player.id}", "daily", player.id, amount)
    books.save_member(member._replace(daily_day=books.today, daily_streak=streak))
    return Daily(receipt, streak, next_at)


def too_few_chips(books: Books, user: int, reason: Message) -> Refusal:
    """The refusal of a bet, with the way back into the game."""
    if obstacle := _bailout_obstacle(books, books.member(user)):
        return Refusal(joined(" ", reason, obstacle) if _is_broke(books, user) else reason)
    return Broke(reason, books.terms.economy.bailout)


def claim_bailout(books: Books, player: Player) -> Receipt:
    member = books.admit(player)
    if obstacle := _bailout_obstacle(books, member):
        raise Refusal(obstacle)
    books.save_member(member._replace(bailout_at=books.now))
    key = f"bailout:{books.now}:{player.id}"
    return _hand_out(books, key, "bailout", player.id, books.terms.economy.bailout)


def _hand_out(books: Books, key: str, kind: str, user: int, amount: int) -> Receipt:
    books.season_bankroll.move(key, kind, user, Account.TREASURY, Account.WALLET, amount)
    return Receipt(amount, books.balance(user))


def _is_broke(books: Books, user: int) -> bool:
    """Whether the balance is below the minimum bet of every table that can be played."""
    own = servers.channels_with_settings(books.tx, books.server)
    places = [Place(books.server, channel, parent) for channel, (parent, _) in own.items()]
    places += [Place(books.server, channel) for channel in books.terms.channels or (0,)]
    lowest = min(books.terms_at(place).table.min_bet for place in places if books.terms.allows(place))
    return books.balance(user) < lowest


def _bailout_obstacle(books: Books, member: Member) -> Message | None:
    if not books.terms.economy.bailout:
        return msg("Bailouts are turned off in this server.")
    if not _is_broke(books, member.user):
        return msg("A bailout is for players who cannot cover the lowest minimum bet, and you can.")
    if books.staked(member.user):
        return msg("There is no bailout while you have {currency} on a table.")
    if (ready := member.gave_at + DAY_SECONDS) > books.now:
        return msg("You gave {currency} away recently, so your next bailout is ready {at:when}.", at=ready)
    if (ready := member.bailout_at + BAILOUT_WAIT_SECONDS) > books.now:
        return msg("Your next bailout is ready {at:when}.", at=ready)
    return None


def give(books: Books, giver: Player, taker: Player, text: str, request: int) -> Receipt:
    cap = books.terms.economy.gift_cap
    if not cap:
        raise Refusal(msg("Gifts are turned off in this server."))
    if giver.id == taker.id:
        raise Refusal(msg("You cannot give {currency} to yourself."))
    books.require_first_time(f"gift:{request}:out")
    sender, receiver = _counting_today(books, books.admit(giver)), _counting_today(books, books.enter(taker))
    if receiver.banned or receiver.break_until > books.now:
        raise Refusal(msg("{member:name} cannot receive gifts at the moment.", member=taker.name))
    typed = without_currency(text, books.terms.economy.currency)
    amount = parse_amount(typed, balance=books.balance(giver.id), lowest=CHIP, highest=cap, noun="gift")
    if sender.sent + amount > cap:
        left = max(cap - sender.sent, 0)
        raise Refusal(
            msg("You can send only {left:chips} more today, of {cap:chips} a day.", left=left, cap=cap)
        )
    if receiver.received + amount > cap:
        raise Refusal(
            msg(
                "{member:name} can receive only {left:chips} more today, of {cap:chips} a day.",
                member=taker.name,
                left=max(cap - receiver.received, 0),
                cap=cap,
            )
        )
    books.require_room(taker.id, amount)
    move = books.season_bankroll.move
    move(f"gift:{request}:out", "gift", giver.id, Account.WALLET, Account.GIFTS, amount, other=taker.id)
    move(f"gift:{request}:in", "gift", taker.id, Account.GIFTS, Account.WALLET, amount, other=giver.id)
    books.save_member(sender._replace(sent=sender.sent + amount, gave_at=books.now))
    books.save_member(receiver._replace(received=receiver.received + amount))
    return Receipt(amount, books.balance(giver.id))


def _counting_today(books: Books, member: Member) -> Member:
    if member.gift_day == books.today:
        return member
    return member._replace(gift_day=books.today, sent=0, received=0)
