"""What the demo does behind its page, which needs no browser."""

import asyncio
from datetime import datetime, timedelta
from unittest.mock import Mock

import discord
import pytest
from discord.ext import commands

from bot.cli.demo import PLAYERS, open_demo
from bot.cli.demo.clock import run_in_real_time
from bot.ui.reply import Reply
from tests.club import said
from tests.databases import faults as books_faults
from tests.shoes import fixed
from tests.waiting import until

pytestmark = pytest.mark.usefixtures("on_virtual_time")


async def test_it_opens_with_the_same_few_days_of_real_play():
    boards = []
    for _ in range(2):
        async with open_demo() as demo:
            ana, posts = demo.players[0], [said(each) for each in demo.channel.history()]
            boards.append(said(await ana.slash(demo.channel, "leaderboard")))
            stats = said(await ana.slash(demo.channel, "stats"))
            daily = said(await ana.slash(demo.channel, "daily"))
            faults = books_faults(demo.env.bot.casino.bank.database.backend.path)

    assert boards[0] == boards[1] and all(name in boards[0] for name in PLAYERS)
    assert sum("podium" in post or "Yesterday's challenge" in post for post in posts) == 2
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
            (ana, "/tournament create format:race starts_in:friday 20:00", "Tournament 1", True),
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


async def test_the_guide_speaks_the_demos_language():
    async with open_demo(language="de") as demo:
        await demo.players[0].send(demo.channel, "/poker")
        await demo.typed.run_waiting()
        welcome, answer = (said(each) for each in demo.channel.history() if each.author.name == "Guide")
        assert "Vier Freunde" in welcome and "Diesen Befehl gibt es nicht" in answer


async def test_in_real_time_an_answer_outlasts_a_stall_and_waits_for_no_timer(monkeypatch):
    stall, timer_rang = timedelta(), asyncio.Event()
    monkeypatch.setattr("bot.cli.demo.clock.datetime", Mock(now=lambda zone: datetime.now(zone) + stall))
    bot = commands.Bot("!", intents=discord.Intents(guilds=True))

    @bot.tree.command()
    async def slow(interaction: discord.Interaction):
        nonlocal stall
        stall = timedelta(seconds=5)
        loop = asyncio.get_running_loop()
        loop.call_later(0.01, (woken := loop.create_future()).set_result, None)
        await woken
        await interaction.response.send_message("Here.")
        loop.call_later(1, timer_rang.set)

    async with run_in_real_time(bot) as env:
        await bot.tree.sync()
        guild = env.create_guild("Demo")
        answer = await guild.add_member(env.create_user("Ana")).slash(guild.create_text_channel("a"), "slow")
        assert said(answer) == "Here." and not timer_rang.is_set()
        await until(timer_rang.is_set)
