"""Comparing the file with the model, through a connection of the test's own."""

from collections import defaultdict
from datetime import UTC, datetime
from itertools import groupby

from bot.bank.books import Books
from bot.dealer.audit import unbacked_stakes
from bot.dealer.lifecycle import decode
from bot.dealer.view import view_of
from bot.engine.proof import verify_record, write_record
from bot.engine.round import Move, hand_moves
from bot.features.records import finished_shoes as shoes
from bot.features.records import standings
from bot.features.records.boards import BIGGEST_WIN, BLACKJACKS, CHIPS, HANDS_WON, PROFIT, STREAK
from bot.features.records.standings import Period, Query
from bot.store.queries import audit, history, tables
from bot.store.queries import standings as totals
from tests.simulation.clock import now
from tests.simulation.model import CHIP


def on_disk(tx, view):
    saved = tables.load(tx, view.ref.id)
    assert saved and saved.revision >= view.revision, "A view was shown before it was saved."
    if saved.revision == view.revision and view.seats and not view.kind_state:
        on_file = view_of(view.ref, decode(saved.state), just_settled=view.just_settled)
        assert on_file == view, "A view differs from what was saved."


def balances(tx, server, users):
    books = Books(tx, server.id, now())
    assert books.season == server.season, f"Server {server.id} is in the wrong season."
    for user in users:
        kept = books.wallet(user), books.staked(user)
        due = server.wallets[server.season].get(user), server.staked[user]
        assert kept == due, (
            f"Member {user} of server {server.id} has a balance and stake of {kept}, not {due}."
        )


def buttons(table):
    """Chips that arrive from elsewhere must turn on what they pay for."""
    view = table.saved
    for seat in view.waited_for if view.playing else ():
        box = view.boxes[seat.box]
        if view.phase == "insurance":
            legal = [Move.INSURE, Move.DECLINE]
        else:
            legal = hand_moves(view.rules, box.cards_in_play, len(box.hands))
        if table.server.balance(seat.user) >= box.bet and not table.server.is_barred(
            seat.user, table.saved_at
        ):
            assert set(legal) <= set(view.offered), "A button is off for a move that can be paid for."


def books(tx, servers):
    faults = audit.differences(tx) + unbacked_stakes(tx)
    assert not faults, faults
    for server in servers:
        balances(tx, server, server.wallets[server.season])
        held = [
            tx.execute(f"SELECT sum(balance) FROM {kept} WHERE server = ?", (server.id,)).fetchone()[0] or 0
            for kept in ("wallets", "stakes", "accounts")
        ]
        assert sum(held) == 0, f"The accounts of server {server.id} do not sum to zero: {held}."
        query = "SELECT bankroll, balance FROM accounts WHERE server = ? AND account = 'house'"
        assert dict(tx.execute(query, (server.id,))) == dict(server.house), "The house's result is wrong."


def _totals(plays):
    """(rounds, wins, pushes, losses, blackjacks, wagered, net, biggest win, streak, best, worst)"""
    outcomes = [outcome for play in plays for outcome in play.outcomes]
    nets = [play.net for play in plays]
    runs = [len(list(run)) * (1 if won else -1) for won, run in groupby(net > 0 for net in nets if net)]
    return totals.Totals(
        rounds=len(plays),
        wins=sum(outcome in ("win", "blackjack", "charlie") for outcome in outcomes),
        pushes=outcomes.count("push"),
        losses=sum(outcome in ("lose", "bust", "surrender") for outcome in outcomes),
        blackjacks=outcomes.count("blackjack"),
        wagered=sum(play.wagered for play in plays),
        net=sum(nets),
        biggest_win=max([0, *nets]),
        streak=runs[-1] if runs else 0,
        best_streak=max([0, *runs]),
        worst_streak=-min([0, *runs]),
    )


def _in_period(period, at):
    date = datetime.fromtimestamp(at, UTC)
    return {"season": 0, "month": (date.year, date.month), "week": date.isocalendar()[:2]}[period]


def records(tx, server):
    """Each member's history and totals are the results that they were shown."""
    for user, plays in server.history.items():
        kept = history.newest_plays(tx, server.id, user, 0, len(plays) + 1)[::-1]
        assert [(play.season, play.at, play.net) for play in kept] == [
            (play.season, play.at, play.net) for play in plays
        ], f"The history of member {user} is wrong."
        for season, own in groupby(plays, lambda play: play.season):
            assert totals.totals(tx, server.id, user, str(season)) == _totals(list(own)), "Wrong totals."


_SCORES = {
    PROFIT: "net",
    HANDS_WON: "wins",
    BLACKJACKS: "blackjacks",
    BIGGEST_WIN: "biggest_win",
    STREAK: "best_streak",
}


def leaderboards(tx, server, random, counts):
    """Every page of every board, for this season and an earlier one, against a plain sort."""
    books = Books(tx, server.id, now())
    for season in sorted({server.season, random.randint(1, server.season)}):
        then = server.finals.get(season, server)
        for period in (
            (Period.SEASON, Period.MONTH, Period.WEEK) if season == server.season else [Period.SEASON]
        ):
            boards = defaultdict(dict)
            for user, plays in then.history.items():
                own = _within(plays, season, period, books.now)
                summed = _totals(own)
                for board, name in _SCORES.items() if own else ():
                    boards[board][user] = getattr(summed, name)
                if any(
                    _totals(_within(gone, season, period, books.now)).net < 0 for gone in then.wiped[user]
                ):
                    boards[PROFIT].pop(user, None)
            if period is Period.SEASON and not books.row.importing:
                boards[CHIPS] = {
                    user: wallet + (server.staked[user] if then is server else 0)
                    for user, wallet in then.wallets[season].items()
                    if (season, user) not in then.unlisted
                }
            for board, scores in boards.items():
                ranked = [
                    (0 if (season, user) in server.anonymous else user, score)
                    for user, score in scores.items()
                    if user not in then.absent | then.banned
                ]
                _pages(books, Query(board, period, season), ranked, random, counts)


def _within(plays, season, period, now):
    current = season, _in_period(period, now)
    return [play for play in plays if (play.season, _in_period(period, play.at)) == current]


def _pages(books, query, scores, random, counts):
    """A place whose member has deleted their data has the user 0."""
    ordered = sorted(scores, key=lambda pair: (-pair[1], pair[0]))
    falling = [score for _, score in ordered]
    due = [(falling.index(score) + 1, user, score) for user, score in ordered]
    for first in range(0, len(due), 10):
        caller = random.choice(due)
        page = standings.leaderboard(books, caller[1], query._replace(page=first // 10))
        rows = [(row.rank, max(row.user, 0), row.score) for row in page.rows]
        assert (rows, page.size) == (due[first : first + 10], len(due)), f"Wrong: {page.query}"
        if caller[1]:
            assert (page.own.rank, page.own.user, page.own.score) == caller, f"Wrong: {page.query}"
        counts["checked", "leaderboard page"] += 1


def retired_shoes(tx, table, counts):
    """Once the table is closed, its shoes' records verify, and hold exactly the rounds that were shown."""
    books, recorded = Books(tx, table.server.id, now()), {}
    for finished in shoes.finished(books, table.ref.id, 0, len(table.rounds) + 1):
        revealed = shoes.reveal(books, finished.id, table.ref)
        record = verify_record(write_record(revealed.shoe, revealed.rounds))
        # A shoe that is opened, dealt and retired by one click is in no view.
        assert record.commitment == table.commitments.get(finished.id, record.commitment)
        for round_ in record.rounds:
            assert round_.number not in recorded, "A round is recorded twice."
            seats = [([hand.cards for hand in seat.hands], round(seat.net * CHIP)) for seat in round_.seats]
            recorded[round_.number] = round_.dealer, seats
        counts["checked", "retired shoe"] += 1
    assert recorded == table.rounds, "The shoes' records differ from the rounds that were shown."
