"""Figures that the first release did not keep are worked out from its file."""

import shutil
from itertools import accumulate

import pytest

from bot.bank.books import Books
from bot.features.records import standings
from bot.features.records.stats import stats
from bot.store.queries import history
from bot.store.queries.standings import extremes
from bot.store.sqlite.schema import as_if_migrated
from tests.upgrade.test_first_release import ORIGINAL


@pytest.mark.sqlite
def test_old_rounds_are_charted_and_old_stakes_and_bans_count_on_the_chips_board(database):
    charted = staked = banned = 0
    with as_if_migrated(shutil.copyfile(ORIGINAL, database)) as tx:
        for server, user in tx.execute("SELECT server, user FROM members WHERE name != ''").fetchall():
            books = Books(tx, server, 0)
            found, member = stats(books, user), books.member(user)
            plays = history.newest_plays(tx, server, user, 0, 100)[::-1]
            if nets := [play.net for play in plays if play.season == books.season]:
                results = [0, *accumulate(nets)]
                assert found.results == list(enumerate(results))
                peak, peak_round, low, low_round = extremes(tx, server, user, books.season)
                assert (
                    (peak, low) == (results[peak_round], results[low_round]) == (max(results), min(results))
                )
                charted += 1
            if books.row.importing or member.absent or books.wallet(user) is None:
                continue
            own = standings.leaderboard(books, user, standings.Query()).own
            assert (own and own.score) == (None if member.banned else found.holding.total)
            staked += bool(found.holding.staked)
            banned += member.banned
    assert charted and staked and banned
