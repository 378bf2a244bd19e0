"""Where a table's chips come from, and the keys that they move under."""

import sqlite3

import pytest

from bot.chips import CHIP
from bot.dealer import betting, dealing, lifecycle
from bot.dealer.kinds import SHARED, main_table
from bot.dealer.step import TableRef
from bot.place import Place, Player
from bot.store.postgres.connection import StatementFailed
from bot.store.queries.ledger import Account
from tests.club import said

ANA_WINS = "Ts 9c Kh 8d"
EVENT = -1


def place_of(club):
    return Place(club.guild.id, club.channel.id)


async def test_a_reward_that_leaves_the_table_as_it_was_does_not_unstake_the_next_bet(club_with):
    async with club_with(ANA_WINS) as club:
        await club.bet(club.ana)

        def reward(step):
            step.pay("grant", club.ana.id, Account.TREASURY, 7 * CHIP)

        await club.env.bot.casino.dealer.ask(main_table(place_of(club)), reward)
        await club.bet(club.cho, 200)

        holdings = await club.env.bot.casino.bank.read(
            club.guild.id, lambda books: [books.holding(who.id) for who in (club.ana, club.cho)]
        )
        assert holdings == [(907 * CHIP, 100 * CHIP), (800 * CHIP, 200 * CHIP)]


async def test_a_key_that_was_used_fails_the_whole_action(club_with):
    async with club_with() as club:

        def grant(books, *keys):
            books.enter(Player(club.ana.id, "Ana"))
            for key in keys:
                books.season_bankroll.move(key, "grant", club.ana.id, Account.TREASURY, Account.WALLET, CHIP)

        bank = club.env.bot.casino.bank
        await bank.write(club.guild.id, grant, "first")
        with pytest.raises((sqlite3.IntegrityError, StatementFailed), match=r"(?i)unique"):
            await bank.write(club.guild.id, grant, "second", "first")

        assert await club.balance(club.ana) == 1001


async def test_a_table_with_a_bankroll_of_its_own_leaves_the_season_alone(club_with):
    async with club_with(ANA_WINS) as club:
        casino, ana = club.env.bot.casino, Player(club.ana.id, "Ana")
        table = TableRef(1, place_of(club), SHARED, bankroll=EVENT)
        await casino.bank.write(
            club.guild.id, lambda books: books.bankroll(EVENT).open_wallet(ana.id, 300 * CHIP)
        )

        await casino.dealer.act(table, betting.bet, ana, 100 * CHIP, 1)
        await casino.dealer.act(table, dealing.deal)
        await casino.dealer.act(table, lifecycle.close)

        stack = await casino.bank.read(club.guild.id, lambda books: books.bankroll(EVENT).holding(ana.id))
        assert stack == (400 * CHIP, 0)
        assert await club.balance(club.ana) == 1000
        assert "Nobody" in said(await club.slash(club.ana, "leaderboard", by="profit"))
