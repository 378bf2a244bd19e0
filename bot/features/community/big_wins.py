"""Which wins are announced: few enough that the channel stays worth reading."""

from math import ceil

from bot.bank.books import DAY_SECONDS, Books
from bot.dealer.events import RoundSettled
from bot.engine.payouts import Outcome
from bot.features.community.news import BigWin, announce
from bot.store.queries import announcements

GAP_SECONDS = 10 * 60
MOST_A_DAY = 6
# A new server breaks its record every few rounds, so a record must be at least 1/5 of a big win.
RECORD_SHARE = 5


def announce_big_wins(books: Books, settled: RoundSettled) -> None:
    if settled.bankroll != books.season or not settled.settlements:
        return
    wins = sorted(settled.settlements, key=lambda each: each.result.net, reverse=True)
    record, big_win = books.row.record_win, books.terms.community.big_win
    best = wins[0].result.net
    if best > record:
        books.save_row(books.row._replace(record_win=best))
    if not (big_win and books.terms.community.announcements):
        return
    for win in wins:
        net = win.result.net
        is_record = net == best > record
        is_big = net >= big_win or (is_record and net * RECORD_SHARE >= big_win)
        if is_big and may_be_named(books, win.user) and _has_room(books):
            news = BigWin(
                net, record if is_record else 0, is_record, Outcome.BLACKJACK in win.result.outcomes
            )
            announce(books, f"win:{books.now}", news, win.user, ceil(settled.reveal_seconds))


def may_be_named(books: Books, user: int) -> bool:
    member = books.member(user)
    return not (member.quiet or member.banned or member.absent)


def _has_room(books: Books) -> bool:
    ages = [
        books.now - each.at
        for each in announcements.recent(books.tx, books.server)
        if each.kind == BigWin.kind
    ]
    return all(age >= GAP_SECONDS for age in ages) and sum(age < DAY_SECONDS for age in ages) < MOST_A_DAY
