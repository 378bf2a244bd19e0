"""Erasing a member, taking a break, and keeping wins out of announcements."""

from collections.abc import Callable
from typing import ClassVar

from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.events import MemberBarred, MemberErased
from bot.bank.scheduler import run_in_steps
from bot.bank.stored import Job
from bot.features import Core
from bot.features.records import standings
from bot.features.records.grader import Grader
from bot.features.records.scoring import Scorer
from bot.store.queries import erasures, ledger, personal, roles
from bot.store.queries.ledger import Account
from bot.text.refusal import Refusal


class EraseHistory(Job, frozen=True):
    """Erase the rest of a member's ledger entries and plays, which are already hidden."""

    kind: ClassVar[str] = "erase history"
    user: int


async def erase_history(bank: Bank, server: int, job: EraseHistory) -> int | None:
    return await run_in_steps(bank, server, lambda books: erase_some(books, job.user))


def require_nothing_staked(books: Books, user: int) -> None:
    if ledger.has_stakes(books.tx, books.server, user):
        raise Refusal("You have {currency} on a table. Finish the round or withdraw the bet, then try again.")
    if roles.has_open_order(books.tx, books.server, user):
        raise Refusal("A role that you bought is still on its way. Try again in a few minutes.")


async def erase_member(
    core: Core, server: int, user: int, request: int, *, only_if: Callable[[Books], bool] = lambda _: True
) -> bool:
    """Used by `/privacy` and the command line. If `only_if` is false, do nothing and return False."""

    def erase_if_wanted(books: Books) -> bool:
        if wanted := only_if(books):
            _erase(books, core.service(Scorer), user, request)
        return wanted

    # Grade first, or erasing ungraded mistakes would be a way up the skill board.
    await core.service(Grader).catch_up(server)
    return await core.bank.write_long(server, erase_if_wanted)


def _erase(books: Books, scorer: Scorer, user: int, request: int) -> None:
    """Hide the member at once. A short history is erased here, and a long one by a job.

    Their chips go back to the treasury, so that the books balance without them.
    """
    require_nothing_staked(books, user)
    books.season_bankroll.apply_import(user)
    scorer.update(books, (user, user))
    for bankroll, balance in ledger.wallets_of(books.tx, books.server, user).items():
        key = f"erase:{request}:{bankroll}"
        books.bankroll(bankroll).move(key, "erase", user, Account.WALLET, Account.TREASURY, balance)
    standings.forget(books, user)
    personal.erase_member(books.tx, books.server, user)
    erasures.begin(books.tx, books.server, user)
    if erase_some(books, user):
        books.schedule(EraseHistory(user), books.now)
    books.emit(MemberErased(books.server, user))


def erase_some(books: Books, user: int) -> bool:
    """Erase a batch of the member's history. Returns True if there may be more."""
    if erasures.step(books.tx, books.server, user):
        return True
    books.unschedule(EraseHistory(user))
    return False


def take_break(books: Books, user: int, days: int) -> int:
    """Return when the break ends. A shorter break never cuts a longer one short."""
    books.require_not_being_erased()
    member = books.member(user)
    until = max(member.break_until, books.now + days * DAY_SECONDS)
    books.save_member(member._replace(break_until=until))
    books.emit(MemberBarred(books.server, user))
    return until


def set_quiet(books: Books, user: int, quiet: bool) -> None:
    books.require_not_being_erased()
    books.save_member(books.member(user)._replace(quiet=quiet))
