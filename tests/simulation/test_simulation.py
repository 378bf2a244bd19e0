"""A few short seeds, and proof that the simulation notices the bugs it is there to find."""

from collections import Counter
from functools import partial
from uuid import uuid4

import pytest
from msgspec.structs import replace

from bot.bank.bankrolls import CurrentSeason
from bot.bank.books import Books
from bot.dealer import dealer, lifecycle, playing
from bot.dealer.dealer import Dealer
from bot.dealer.step import Step
from bot.dealer.view import view_of
from bot.features.tournaments import pool
from bot.store.queries import history
from bot.store.queries.ledger import Account
from tests.databases import is_file
from tests.simulation import run
from tests.simulation.report import missing, table_of
from tests.simulation.run import SimulationFailed

# These take many seeds, so only `make soak` insists on them.
RARE = {("hit", "refused"), ("order", "run out"), ("tournament", "second stage")}


@pytest.fixture
def simulate(database):
    return partial(run.simulate, postgres=not is_file(database))


def test_the_books_hold_through_every_kind_of_action_and_failure(simulate):
    # Any change to the bot changes what a seed does, so go on until the kinds have come up.
    counts = Counter()
    for seed in range(1, 21):
        counts += simulate(seed, 1200)[0]
        if set(missing(counts)) <= RARE:
            break

    print(table_of(counts))
    assert set(missing(counts)) <= RARE


def test_a_seed_replays_the_same_run(simulate):
    assert simulate(4, 150) == simulate(4, 150) != simulate(5, 150)


def pay_twice(monkeypatch):
    pay = Step.pay

    def twice(step, kind, user, source, amount):
        balance = pay(step, kind, user, source, amount)
        if source is Account.HOUSE:
            pay(step, kind, user, source, amount)
        return balance

    monkeypatch.setattr(Step, "pay", twice)


def show_before_saving(monkeypatch):
    commit, save = Dealer._commit, lifecycle.save

    async def hasty(self, live, action, now):
        def show(step, before):
            view = save(step, before)
            self._publish(view)
            return view

        monkeypatch.setattr(lifecycle, "save", show)
        return await commit(self, live, action, now)

    monkeypatch.setattr(Dealer, "_commit", hasty)


def count_a_double_tap_twice(monkeypatch):
    move = playing.move

    def trusting(step, user, chosen, seen):
        move(step, user, chosen, seen._replace(turn=step.table.turn, revision=None))

    monkeypatch.setattr(playing, "move", trusting)


def keep_memory_after_a_failed_commit(monkeypatch):
    commit = Dealer._commit

    async def forgetful(self, live, action, now):
        steps = []
        try:
            return await commit(self, live, lambda step: (action(step), steps.append(step))[0], now)
        except dealer.StorageError:
            for step in steps:
                live.table, live.shoe = step.table, step.shoe
            raise

    monkeypatch.setattr(Dealer, "_commit", forgetful)


def refund_a_round_that_timed_out(monkeypatch):
    monkeypatch.setattr(playing, "time_out", lambda step, round_: lifecycle.clear(step))


def show_the_hole_card(monkeypatch):
    def leaky(ref, table, **options):
        view = view_of(ref, table, **options)
        return replace(view, dealer=table.round.dealer) if table.round else view

    monkeypatch.setattr(lifecycle, "view_of", leaky)


def keep_the_price_of_a_refused_role(monkeypatch):
    monkeypatch.setattr(CurrentSeason, "pay_out", lambda *args, **options: None)


def pay_a_prize_twice(monkeypatch):
    pay = pool.pay_prize

    def twice(books, tournament, entrant):
        pay(books, tournament, entrant)
        pay(books, tournament, entrant._replace(ticket=-entrant.ticket))

    monkeypatch.setattr(pool, "pay_prize", twice)


def let_tournament_chips_reach_a_wallet(monkeypatch):
    record = history.add_tournament_hand

    def leaky(tx, server, user, tournament, shoe, box, net, stack):
        record(tx, server, user, tournament, shoe, box, net, stack)
        season = Books(tx, server, 0).season_bankroll
        season.pay_out(f"leak:{uuid4()}", "payout", user, Account.TREASURY, max(net, 0))

    monkeypatch.setattr(history, "add_tournament_hand", leaky)


def set_no_timers(monkeypatch):
    monkeypatch.setattr(Dealer, "_on_timer", lambda self, live: None)


@pytest.mark.parametrize(
    ("plant", "noticed"),
    [
        (pay_twice, "has a balance and stake of|A wrong balance"),
        (show_before_saving, "shown before it was saved"),
        (count_a_double_tap_twice, "counted twice|a hand that it had not seen"),
        (
            keep_memory_after_a_failed_commit,
            "StaleTable|before it was saved|differs from what was saved|moved by itself|ran out early"
            "|changed a stake",
        ),
        (refund_a_round_that_timed_out, "A dealt round was dropped"),
        (show_the_hole_card, "holds the hole card"),
        (keep_the_price_of_a_refused_role, "has a balance and stake of|A wrong balance"),
        (pay_a_prize_twice, "has a balance and stake of|A wrong balance|the pool holds"),
        (let_tournament_chips_reach_a_wallet, "has a balance and stake of|A wrong balance"),
        (set_no_timers, "clock has stopped|is stuck"),
    ],
)
def test_a_planted_bug_fails_the_run_and_names_its_seed(simulate, monkeypatch, plant, noticed):
    plant(monkeypatch)

    with pytest.raises(SimulationFailed, match=noticed) as failure:
        simulate(1, 3000)

    assert "--actions 3000 --seed 1" in str(failure.value)
