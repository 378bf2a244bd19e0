"""Chips that come from outside the game: the daily, the bailout and gifts."""

from typing import NamedTuple

from bot.bank.bankrolls import CURRENT_SEASON, Holding
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.calendar import day_at, start_of
from bot.bank.channels import lowest_minimum
from bot.chips import CEILING, CHIP
from bot.place import Player
from bot.store.queries import challenges, tournaments
from bot.store.queries.ledger import Account
from bot.store.queries.members import Member
from bot.text.amounts import TooFewChips, means_all, parse_amount, without_currency
from bot.text.messages import Message, joined, msg
from bot.text.refusal import Refusal

BONUS_DAYS = 6  # The daily stops growing on the seventh day in a row.
STREAK_SECONDS = 2 * DAY_SECONDS  # A streak survives a missed day if its claims are this close.
FORGIVEN_DAYS = 7  # It survives a gap this long for a member who has finished a challenge in that time.
BAILOUT_WAIT_SECONDS = 60 * 60
GIFT_WAIT_SECONDS = DAY_SECONDS  # Otherwise bailouts could be farmed by giving each one away.


class Wallet(NamedTuple):
    holding: Holding
    known: bool  # The books already have this member, as present and under this name.


class Receipt(NamedTuple):
    amount: int
    holding: Holding  # afterwards


class Gift(NamedTuple):
    amount: int
    no_bailout_until: int | None  # for the giver; None where there are no bailouts


class BailoutOffer(NamedTuple):
    """The bailout that a broke player can take, or else why they cannot."""

    bailout: int = 0
    obstacle: Message | None = None


class Daily(NamedTuple):
    receipt: Receipt
    streak: int
    next_at: int
    forgiven: bool  # The streak goes on only thanks to the challenge.


class Broke(Refusal):
    """A refusal for too few chips, to a player who can take a bailout."""

    def __init__(self, reason: Message, bailout: int) -> None:
        super().__init__(reason)
        self.bailout = bailout


def wallet(books: Books, player: Player) -> Wallet:
    member = books.member(player.id)
    known = books.wallet(player.id) is not None and member.name == player.name and not member.absent
    return Wallet(books.holding(player.id), known)


def claim_daily(books: Books, player: Player) -> Daily:
    member, economy = books.admit(player), books.terms.economy
    if not economy.daily:
        raise with_bailout_offer(books, player.id, Refusal("The daily is turned off in this server."))
    if books.now < (next_at := _daily_ready_at(books, member)):
        spent = msg("You have already had today's daily. The next one is ready {at:when}.", at=next_at)
        raise with_bailout_offer(books, player.id, Refusal(spent))
    in_a_row = member.daily_day == books.today - 1 or books.now < member.daily_at + STREAK_SECONDS
    forgiven = not in_a_row and _is_gap_forgiven(books, member)
    streak = member.daily_streak + 1 if in_a_row or forgiven else 1
    amount = economy.daily + economy.streak_bonus * min(streak - 1, BONUS_DAYS)
    books.require_room(player.id, amount)
    receipt = _hand_out(books, f"daily:{books.today}:{player.id}", "daily", player.id, amount)
    next_at = start_of(books.today + 1, books.time_zone)
    books.save_member(
        member._replace(daily_day=books.today, daily_at=books.now, daily_until=next_at, daily_streak=streak)
    )
    return Daily(receipt, streak, next_at, forgiven)


def _is_gap_forgiven(books: Books, member: Member) -> bool:
    """Otherwise a member who only collects every day would outearn one who plays every other day."""
    since = books.today - FORGIVEN_DAYS
    return member.daily_day >= since and challenges.has_finished_since(
        books.tx, books.server, member.user, since
    )


def _daily_ready_at(books: Books, member: Member) -> int:
    """After a change of time zone, the day of the last claim must be over in the old zone and the new."""
    last_day = max(member.daily_day, day_at(member.daily_at, books.time_zone))
    return max(member.daily_until, start_of(last_day + 1, books.time_zone))


def bailout_offer(books: Books, user: int) -> BailoutOffer | None:
    """None for a player who is not broke, or who could not play in any case."""
    if books.is_barred(user) or not _is_broke(books, user):
        return None
    if obstacle := _bailout_obstacle(books, books.member(user)):
        return BailoutOffer(obstacle=obstacle)
    return BailoutOffer(bailout=books.terms.economy.bailout)


def with_bailout_offer(
    books: Books, user: int, refusal: Refusal, *, counted: int = 0, bankroll: int = CURRENT_SEASON
) -> Refusal:
    """Add the bailout offer to a refusal, if the player is broke.

    `counted` is a waiting bet that the new one would replace, which the refusal has counted in the balance.
    """
    if bankroll != CURRENT_SEASON:  # Only a season has a bailout.
        return refusal
    reason = refusal.message
    if isinstance(refusal, TooFewChips) and (elsewhere := books.staked(user) - counted):
        reason = joined(" ", reason, msg("You have {staked:chips} more on the table.", staked=elsewhere))
    offer = None if counted else bailout_offer(books, user)
    if offer and offer.bailout:
        return Broke(reason, offer.bailout)
    return Refusal(joined(" ", reason, offer.obstacle if offer else None))


def claim_bailout(books: Books, player: Player) -> Receipt:
    member = books.admit(player)
    if obstacle := _bailout_obstacle(books, member):
        raise Refusal(obstacle)
    books.save_member(member._replace(bailout_at=books.now))
    key = f"bailout:{books.now}:{player.id}"
    return _hand_out(books, key, "bailout", player.id, books.terms.economy.bailout)


def _hand_out(books: Books, key: str, kind: str, user: int, amount: int) -> Receipt:
    books.season_bankroll.move(key, kind, user, Account.TREASURY, Account.WALLET, amount)
    return Receipt(amount, books.holding(user))


def _is_broke(books: Books, user: int) -> bool:
    """Whether the balance is below the minimum bet of every table that can be played."""
    return books.balance(user) < lowest_minimum(books)


def _bailout_obstacle(books: Books, member: Member) -> Message | None:
    if not books.terms.economy.bailout:
        return msg("Bailouts are turned off in this server.")
    if not _is_broke(books, member.user):
        return msg("A bailout is for players who cannot cover the lowest minimum bet, and you can.")
    if books.staked(member.user):
        return msg("There is no bailout while you have {currency} on a table.")
    if tournaments.has_buy_in_waiting(books.tx, books.server, member.user):
        return msg(
            "There is no bailout while you can still withdraw from a tournament and get the buy-in back."
        )
    if (ready := member.gave_at + GIFT_WAIT_SECONDS) > books.now:
        return msg("You gave {currency} away recently, so your next bailout is ready {at:when}.", at=ready)
    if (ready := member.bailout_at + BAILOUT_WAIT_SECONDS) > books.now:
        return msg("Your next bailout is ready {at:when}.", at=ready)
    return None


def give(books: Books, giver: Player, taker: Player, text: str, request: int) -> Gift:
    cap = books.terms.economy.gift_cap
    if not cap:
        raise Refusal("Gifts are turned off in this server.")
    if giver.id == taker.id:
        raise Refusal("You cannot give {currency} to yourself.")
    books.require_first_time(f"gift:{request}:out")
    sender, receiver = _counting_today(books, books.admit(giver)), _counting_today(books, books.enter(taker))
    if receiver.banned or receiver.break_until > books.now:
        raise Refusal("{member:name} cannot receive gifts at the moment.", member=taker.name)
    try:
        amount = _gift_amount(books, text, sender, receiver)
    except Refusal as refusal:
        raise with_bailout_offer(books, giver.id, refusal) from None
    move = books.season_bankroll.move
    move(f"gift:{request}:out", "gift", giver.id, Account.WALLET, Account.GIFTS, amount, other=taker.id)
    move(f"gift:{request}:in", "gift", taker.id, Account.GIFTS, Account.WALLET, amount, other=giver.id)
    books.save_member(sender._replace(sent=sender.sent + amount, gave_at=books.now))
    books.save_member(receiver._replace(received=receiver.received + amount))
    return Gift(amount, books.now + GIFT_WAIT_SECONDS if books.terms.economy.bailout else None)


def _gift_amount(books: Books, text: str, sender: Member, receiver: Member) -> int:
    cap, typed = books.terms.economy.gift_cap, without_currency(text, books.terms.economy.currency)
    amount = parse_amount(typed, balance=books.balance(sender.user), lowest=CHIP, highest=cap, noun="gift")
    to_send, to_receive = cap - sender.sent, cap - receiver.received
    if means_all(typed):
        most = min(amount, to_send, to_receive, CEILING - books.holding(receiver.user).total)
        amount = max(most - most % CHIP, CHIP)  # If not even one chip can go, a refusal below says why.
    if amount > to_send:
        raise Refusal(_cannot_send(to_send, cap))
    if amount > to_receive:
        raise Refusal(_cannot_receive(receiver.name, to_receive, cap))
    books.require_room(receiver.user, amount)
    return amount


def _cannot_send(left: int, cap: int) -> Message:
    if left < CHIP:
        return msg("You have sent all that you can today. The limit is {cap:amount} a day.", cap=cap)
    return msg("You can send only {left:chips} more today, of {cap:chips} a day.", left=left, cap=cap)


def _cannot_receive(name: str, left: int, cap: int) -> Message:
    if left < CHIP:
        return msg(
            "{member:name} has received all that they can today. The limit is {cap:amount} a day.",
            member=name,
            cap=cap,
        )
    return msg(
        "{member:name} can receive only {left:chips} more today, of {cap:chips} a day.",
        member=name,
        left=left,
        cap=cap,
    )


def _counting_today(books: Books, member: Member) -> Member:
    if member.gift_day >= books.today:  # A change of time zone can turn the date back.
        return member
    return member._replace(gift_day=books.today, sent=0, received=0)
