"""A feature can add a kind of table and a leaderboard from outside, through `install(core)` alone."""

from types import SimpleNamespace

import pytest
from msgspec import Struct
from msgspec.structs import replace

from bot import core
from bot.bank.bank import Bank
from bot.dealer import betting, lifecycle, playing, table_finder
from bot.dealer.playing import Seen
from bot.dealer.step import Kind, TableRef
from bot.dealer.table import Seat
from bot.engine.round import Move
from bot.engine.shoe import commitment
from bot.features import Core, HostOptions
from bot.features.leaderboard import Leaderboard
from bot.features.records import finished_shoes
from bot.place import FIRST_COMPUTER_ID, Place
from bot.text.messages import layout
from bot.text.refusal import Refusal
from tests.club import options, said
from tests.house import ANA, SERVER, open_house

BANKROLL, SECRET = -900, b"s" * 32


class Score(Struct, frozen=True):
    rounds: int = 0


class Duel(Kind):
    """One member and a computer, under a known secret that is shown only when the test says so."""

    name = "duel"
    state_type = Score
    reveals = False

    def label(self, ref, ordinal):
        return layout("Duel")

    def deals_now(self, table):
        return table.has_bets and not table.waited_for

    def new_shoe_secret(self, books, ref):
        return SECRET

    def reveals_shoes(self, books, ref):
        return self.reveals

    def computer_move(self, position, kind_state):
        return Move.DOUBLE

    def after_round(self, step, settled):
        step.table.kind_state = replace(step.table.kind_state, rounds=step.table.kind_state.rounds + 1)


@pytest.fixture
def install(monkeypatch):
    def add(feature):
        monkeypatch.setattr(core, "FEATURES", (*core.FEATURES, SimpleNamespace(install=feature)))

    return add


def seat_the_computer(step):
    for user in (ANA.id, FIRST_COMPUTER_ID):
        step.books.bankroll(BANKROLL).open_wallet(user, 50_000)
    step.table.seats, step.table.kind_state = (Seat(FIRST_COMPUTER_ID, "Robo"),), Score()


async def test_a_kind_has_its_own_state_shoes_and_computer_seat(database, install):
    duel = Duel()
    install(lambda core: core.dealer.add_kind(duel))
    ref = TableRef(7, Place(SERVER, 10), duel, BANKROLL)
    cards = "5s Ts 9d 6h Th 8c Td"  # The computer's 11 doubles to 21. Ana has 20, and the dealer 17.
    async with open_house(database, cards) as house:
        await house.bank.write(SERVER, table_finder.open_table, ref, 1)
        await house.dealer.act(ref, seat_the_computer)

        view = await house.dealer.act(ref, betting.bet, ANA, "100", 1)

        assert view.shoe.commitment == commitment(SECRET)
        assert [seat.user for seat in view.waited_for] == [ANA.id]

    async with open_house(database, cards) as house:
        await house.dealer.resume()
        view = await house.dealer.act(ref, playing.move, ANA.id, Move.STAND, Seen(view.number, view.turn))

        assert [result.net for result in view.results] == [2 * view.terms.min_bet, 10_000]
        assert view.kind_state == Score(rounds=1) and await house.chips(ANA) == (1000, 0)
        await house.dealer.act(ref, lifecycle.close)
        with pytest.raises(Refusal, match="cannot be checked yet"):
            await house.bank.read(SERVER, finished_shoes.reveal, view.shoe.id, ref)
        duel.reveals = True
        assert (await house.bank.read(SERVER, finished_shoes.reveal, view.shoe.id, ref)).shoe.secret == SECRET


async def test_a_leaderboard_is_one_description(club_with, install):
    wagered = Leaderboard(
        key="wagered",
        title=layout("Wagered"),
        score=lambda record: record.totals.wagered if record.totals else None,
        shown=lambda score: layout("{score:chips} staked", score=score),
    )
    install(lambda core: core.add_leaderboard(wagered))
    async with club_with("As 9d Kh 7c") as club:
        await club.deal(bet=70)

        page = await club.slash(club.ana, "leaderboard", by="wagered", period="week")

        assert "1. Ana · 70 staked" in said(page) and "wagered" in options(page.response)


def test_making_the_core_subscribes_to_nothing():
    listeners = Core(Bank(None, lambda: 0), None, HostOptions()).bank.listeners

    assert not listeners._during and not listeners._after
