"""What the demo does behind its page, which needs no browser."""

import asyncio
import re
from datetime import UTC, datetime, timedelta

import pytest

from bot.cli import demo as demo_module
from bot.cli.demo import PLAYERS, keep_going, open_demo
from bot.ui.reply import Reply
from tests.club import buttons, said
from tests.databases import faults as books_faults
from tests.features.tournaments.helpers import Event
from tests.shoes import fixed
from tests.waiting import until

pytestmark = pytest.mark.usefixtures("on_virtual_time")


async def test_it_opens_with_the_same_few_days_of_real_play():
    boards = []
    for _ in range(2):
        async with open_demo() as demo:
            ana = demo.players[0]
            boards.append(said(await ana.slash(demo.channel, "leaderboard")))
            stats = said(await ana.slash(demo.channel, "stats"))
            daily = said(await ana.slash(demo.channel, "daily"))
            faults = books_faults(demo.env.bot.casino.bank.database.backend.path)

    assert boards[0] == boards[1] and all(name in boards[0] for name in PLAYERS)
    assert "80 rounds" in stats and "Accuracy" in stats
    assert "4 days in a row" in daily
    assert not faults


async def test_a_chart_that_a_slow_machine_defers_still_arrives(monkeypatch):
    enter = Reply.__aenter__

    async def enter_late(reply):
        reply._defer()
        return await enter(reply)

    async with open_demo() as demo:
        monkeypatch.setattr(Reply, "__aenter__", enter_late)

        answer = await demo.players[0].slash(demo.channel, "stats")

        (stats,) = answer.followups
        assert "80 rounds" in said(stats)
        assert "…" not in [message.content for message in demo.channel.history()]


async def test_typed_lines_run_or_are_explained():
    async with open_demo(shuffle=fixed("")) as demo:
        ana, ben, *_ = demo.players
        for who, line, answer, runs in (
            (ana, "/blackjack bet:100", "Ana bets 100", True),
            (ben, "/blackjack 50", "Ben bets 50", True),
            (ana, "/casino table pace: together channel_only:True seats:5", "together", True),
            (ana, "/balance member:@ben", "Ben", True),
            (ana, "/poker", "no such command", False),
            (ana, "/", "no such command", False),
            (ben, "/casino close", "is for admins", False),
            (ana, "/blackjack stake:5", "takes `bet:`", False),
            (ana, "/help me", "takes no options", False),
            (ana, "/casino table seats:many", "takes a whole number", False),
            (ana, "/casino table seats:99", "seats", False),
            (ana, "/give member:Ben", "amount", False),
            (ana, "/balance member:Zed", "ana, ben, cho, dev", False),
            (ana, "/casino import file:a.csv", "choose the command from the menu", False),
        ):
            typed = await who.send(demo.channel, line)
            await demo.typed.run_waiting()

            history = demo.channel.history(viewer=who)
            assert answer in said(history[-1]), line
            assert history[-1].author.name == ("Dealer" if runs else "Guide"), line
            assert (typed.id in [message.id for message in history]) != runs


async def test_the_clock_follows_the_real_one_through_a_stall(monkeypatch):
    monkeypatch.setattr(demo_module, "TICK_SECONDS", 0.01)
    async with open_demo() as demo:
        refresh, refreshes = demo.preview.refresh, []

        async def stall_once():
            refreshes.append(datetime.now(UTC))
            if len(refreshes) == 1:
                raise TimeoutError("bot did not settle")  # This is how SimCord reports a stall.
            await refresh()

        monkeypatch.setattr(demo.preview, "refresh", stall_once)
        await demo.players[0].send(demo.channel, "/daily")
        going = asyncio.create_task(keep_going(demo))
        await until(lambda: going.done() or (len(refreshes) == 2 and demo.env.now() > refreshes[1]))

        assert not going.done()
        assert demo.env.now() < datetime.now(UTC) + timedelta(seconds=5)
        going.cancel()
        with pytest.raises(asyncio.CancelledError):
            await going


async def test_the_others_play_the_open_tournament_once_the_visitor_joins(monkeypatch):
    monkeypatch.setattr("bot.cli.demo.rivals.PAUSE_SECONDS", 0)
    async with open_demo(shuffle=fixed("")) as demo:
        ana, event = demo.players[0], Event(demo)
        await demo.rivals.carry_on()
        await demo.rivals.carry_on()
        await event.press(ana, "Join")
        for _ in range(200):
            await demo.rivals.carry_on()
            await demo.env.settle()
            for table in event.tables:
                if re.search(r"Ana [\d,.]+( · acts last)?\n.*place your bets", said(table), re.DOTALL):
                    await ana.click(table, label="Min 10")
                elif "Your turn, Ana" in said(table) or "👉 Ana" in said(table):
                    await ana.click(table, label="No insurance" if "Insure" in buttons(table) else "Stand")
            if event.places:
                break

        assert sorted(prize for _, prize in event.places) == [0, 0, 0, 400]
        assert not demo.channel.threads
