"""A member's say over their own data and play."""

import json

import msgspec

from bot.bank.books import DAY_SECONDS, Books
from bot.bank.events import MemberErased
from bot.chips import CHIP
from bot.messages import msg
from bot.refusal import Refusal
from bot.store import history, ledger, members
from bot.store.ledger import Account


def download(books: Books, user: int) -> bytes:
    """Everything that this server's books hold about the member, as JSON."""
    data = members.everything(books.tx, books.server, user)
    for played in data["rounds"]:
        round_, box = history.decode_round(played.pop("record")), played["seat"] - 1
        played["dealer"] = round_.dealer
        played["hands"] = [{"cards": hand.cards, "bet": hand.bet} for hand in round_.boxes[box].hands]
        played["insurance"] = round_.boxes[box].insurance
        played["moves"] = [decision.move for decision in round_.decisions if decision.box == box]
    about = f"Amounts are in hundredths: {CHIP} is one chip. Times are Unix seconds."
    # One record a line: readable, and a fraction of the size of indented JSON.
    parts = [f'"about": {json.dumps(about)}'.encode()]
    for name, records in data.items():
        lines = b",\n".join(msgspec.json.encode(record) for record in records)
        parts.append(b'"%s": [\n%s\n]' % (name.encode(), lines))
    return b"{\n%s\n}\n" % b",\n".join(parts)


def require_nothing_staked(books: Books, user: int) -> None:
    if ledger.has_stakes(books.tx, books.server, user):
        raise Refusal(
            msg("You have {currency} on a table. Finish the round or withdraw the bet, then try again.")
        )


def erase(books: Books, user: int, request: int) -> None:
    """Hand the member's chips back to the treasury, so that the books balance without them."""
    require_nothing_staked(books, user)
    books.season_bankroll.apply_import(user)
    for bankroll, balance in ledger.wallets_of(books.tx, books.server, user).items():
        key = f"erase:{request}:{bankroll}"
        books.bankroll(bankroll).move(key, "erase", user, Account.WALLET, Account.TREASURY, balance)
    members.erase(books.tx, books.server, user)
    books.note(MemberErased(books.server, user))


def take_break(books: Books, user: int, days: int) -> int:
    """Returns when the break ends. A shorter break never cuts a longer one short."""
    member = books.member(user)
    until = max(member.break_until, books.now + days * DAY_SECONDS)
    books.save_member(member._replace(break_until=until))
    return until
