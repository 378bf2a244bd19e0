"""One table's bug or unreadable state stops no other, and strands no stake."""

import json

import pytest

from bot.dealer import leaving, lifecycle, playing, timeouts
from bot.engine.round import Move
from tests.house import ANA, BEN, HERE, THERE, open_house


def break_here(monkeypatch, module, name):
    sound = getattr(module, name)

    def broken(step, *args):
        if step.ref == HERE:
            raise KeyError("a bug")
        return sound(step, *args)

    monkeypatch.setattr(module, name, broken)


def with_a_seat_in_no_box(state):
    table = json.loads(state)
    table["seats"][0]["box"] = 5
    return json.dumps(table).encode()


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state[:40],
        lambda state: b"",
        lambda state: state.replace(b"Ana", b"\xff\xfe"),
        lambda state: b'{"shoe": 3}',
        lambda state: state.replace(b'"5s"', b'"??"'),
        with_a_seat_in_no_box,
    ],
    ids=["cut short", "empty", "not text", "another shape", "no such card", "no such box"],
)
async def test_a_damaged_table_returns_its_stakes_and_the_others_play_on(database, caplog, damage):
    async with open_house(database) as house:
        await house.deal(HERE, ANA)
        other = await house.deal(THERE, BEN)
        [(state,)] = await house.sql("SELECT state FROM tables WHERE id = ?", HERE.id)
    async with open_house(database) as house:
        await house.sql("UPDATE tables SET state = ? WHERE id = ?", damage(state), HERE.id)
        await house.dealer.resume()

        await house.move(other, BEN, Move.HIT)
        await house.wait(361)

        assert await house.chips(BEN) == (1100, 0)
        assert await house.chips(ANA) == (1000, 0)
        assert len(house.dealer.live) == 0
        assert "ERROR" in caplog.text
        await house.move(await house.deal(HERE, ANA), ANA, Move.HIT)
        assert await house.chips(ANA) == (1100, 0)


@pytest.mark.parametrize(
    ("module", "name", "left_with"),
    [(timeouts, "time_out", 900), (playing, "_settle", 1000)],
    ids=["the hand is played out", "the stake is returned if it cannot be"],
)
async def test_a_bug_in_a_timeout_ends_that_table_alone(database, monkeypatch, module, name, left_with):
    break_here(monkeypatch, module, name)
    async with open_house(database) as house:
        await house.deal(HERE, ANA)
        await house.deal(THERE, BEN)

        await house.wait(301)

        assert await house.chips(ANA) == (left_with, 0)
        assert await house.chips(BEN) == (900, 0)
        assert not house.announced[HERE].seats
        assert house.announced[THERE].seats


async def test_a_table_that_cannot_even_be_cleared_is_tried_again(database, monkeypatch):
    async with open_house(database) as house:
        await house.deal(HERE, ANA)
        break_here(monkeypatch, lifecycle, "save")
        await house.wait(301)
        assert await house.chips(ANA) == (900, 100)

        monkeypatch.undo()
        await house.wait(662)

        assert await house.chips(ANA) == (900, 0)
        assert len(house.dealer.live) == 0


async def test_a_bet_withdrawn_at_one_table_turns_on_double_at_another(database):
    async with open_house(database) as house:
        await house.bet(THERE, ANA, "500")
        assert Move.DOUBLE not in (await house.deal(HERE, ANA, "500")).offered

        await house.dealer.act(THERE, leaving.leave, ANA.id)
        await house.idle()

        assert Move.DOUBLE in house.announced[HERE].offered
