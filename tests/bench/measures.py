"""The measurements. Each makes one run and returns its figures by name."""

import asyncio
import itertools
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from statistics import median, quantiles

import msgspec

from tests.bench.seed import FIRST_MEMBER, seeded
from tests.bench.stage import DURABLE, FLOOR, USUAL, Player, SoloPlayer, no_collections, open_stage, with_id
from tests.loopback.messages import Upload
from tests.loopback.ratelimits import RateLimits

SMALL, LARGE = (10_000, 100_000), (100_000, 1_000_000)  # members, rounds
# Whatever is compared takes short turns, so that a shared machine's slow spells fall on all alike.
TURNS, CLICKS_A_TURN, SECONDS_A_TURN, BUSY_SECONDS = 5, 2000, 3, 20


def p99_ms(seconds):
    return quantiles(seconds, n=100)[98] * 1000


def disk_sync_ms():
    """The median time to append a page to a file beside the databases, and sync it."""
    times = []
    with tempfile.TemporaryFile() as file:
        for _ in range(300):
            start = time.perf_counter()
            os.write(file.fileno(), bytes(4096))
            os.fsync(file.fileno())
            times.append(time.perf_counter() - start)
    return median(times) * 1000


async def warm_up(stage):
    """Until the coach has the common positions cached, as in any bot that has run for a while."""
    await stage.rush(5000)
    await _let_the_coach_catch_up(stage)


async def _let_the_coach_catch_up(stage):
    await stage.players[0].member.slash(stage.players[0].channel, "history").settled(60)


async def take_turns(stages):
    """Each stage's median rate and CPU time a click, under its name."""
    turns = {name: [] for name in stages}
    for _ in range(TURNS):
        for name, stage in stages.items():
            turns[name].append(await stage.rush(CLICKS_A_TURN))
    return {
        f"{name}{figure}": median(turn[index] for turn in measured) * scale
        for name, measured in turns.items()
        for index, (figure, scale) in enumerate((("rate", 1), ("cpu_us", 1e6)))
    }


async def clicks():
    """Rate and latency beside the baselines, which are given a real table to show."""
    async with open_stage(tables=1) as stage:
        while "Hit" not in stage.players[0].table.buttons:
            await stage.players[0].click()
        table = msgspec.json.encode(stage.players[0].table.components)
    async with (
        open_stage(FLOOR, table=table) as floor,
        open_stage(USUAL, table=table) as usual,
        open_stage(DURABLE, table=table) as durable,
        open_stage() as bot,
    ):
        await floor.rush(1000)
        await durable.rush(1000)
        await warm_up(bot)
        before = bot.discord.counts.total()
        found = await take_turns({"floor_": floor, "usual_": usual, "": bot})
        found["requests_a_click"] = (bot.discord.counts.total() - before) / (TURNS * CLICKS_A_TURN)
        rate, streamed = found["floor_rate"] / 4, {"floor_": floor, "durable_": durable, "": bot}
        times = {name: [] for name in streamed}
        await _let_the_coach_catch_up(bot)
        for _ in range(TURNS):
            for name, stage in streamed.items():
                times[name] += await stage.stream(rate, SECONDS_A_TURN)
        times["busy_"] = await _stream_while_busy(bot, rate)
    found["disk_sync_ms"] = disk_sync_ms()
    for name, seconds in times.items():
        found |= {f"{name}p50_ms": median(seconds) * 1000, f"{name}p99_ms": p99_ms(seconds)}
    return found | {
        "rate_to_floor": found["rate"] / found["floor_rate"],
        "rate_to_usual": found["rate"] / found["usual_rate"],
        "p50_to_durable": found["p50_ms"] / found["durable_p50_ms"],
        "p99_to_durable": found["p99_ms"] / found["durable_p99_ms"],
    }


async def solo():
    """500 solo players in one channel, beside 500 players with a channel each."""
    async with open_stage(tables=500) as channels, open_stage(tables=0) as alone:
        await alone.seat(500, partial(SoloPlayer, channel=alone.guild.channel()))
        for stage in (channels, alone):
            await warm_up(stage)
        found = await take_turns({"500_channels_": channels, "500_solo_": alone})
    return found | {"solo_to_channels_rate": found["500_solo_rate"] / found["500_channels_rate"]}


async def _stream_while_busy(stage, rate):
    """Ten hints, two charts and two leaderboards a second, an import of 100,000 rows, and backups."""
    student, admin = Player(stage.guild, -1), stage.guild.member("admin", manage_server=True)
    await student.sit()
    rows = "".join(f"{FIRST_MEMBER + number},{number % 5000}\n" for number in range(100_000))
    charts = itertools.cycle(("stats", "stats", "stats", "strategy"))

    async def hint():
        while "Hint" not in student.table.buttons:
            await student.click()
        await student.member.click(student.table, "Hint").settled()

    async def backup():
        command = [sys.executable, "-c", "from bot.cli import main; main()", "backup"]
        environment = os.environ | {"BLACKJACK_DATABASE": str(stage.bot.database)}
        await asyncio.to_thread(subprocess.run, command, env=environment, check=True, capture_output=True)

    async def import_balances():
        sheet = Upload("balances.csv", f"id,balance\n{rows}".encode())
        preview = await admin.slash(student.channel, "casino import", file=sheet).settled(120)
        await admin.click(preview.message, "Confirm").settled()

    def command(name, **options):
        return stage.players[0].member.slash(student.channel, name, **options).settled()

    async def every(seconds, work):
        while not over:
            await asyncio.gather(work(), asyncio.sleep(seconds))

    await hint()
    await command("stats")
    over = False
    async with asyncio.TaskGroup() as background:
        background.create_task(import_balances())
        background.create_task(every(0.1, hint))
        background.create_task(every(0.5, lambda: command(next(charts))))
        background.create_task(every(0.5, lambda: command("leaderboard", by="profit")))
        background.create_task(every(10, backup))
        times = await stage.stream(rate, BUSY_SECONDS)
        over = True
    return times


async def size():
    """CPU a click with more live tables and a longer history, and pages with more members."""
    small, large = seeded(*SMALL), seeded(*LARGE)
    async with (
        open_stage(database=small, tables=0) as few,
        open_stage(database=large, tables=0) as old,
        open_stage(database=small, tables=0) as many,
    ):
        found = {}
        for name, stage, database in (("small", few, small), ("large", old, large)):
            found |= {f"{name}_{page}_ms": ms for page, ms in (await _pages(stage, database)).items()}
        for stage, tables in ((many, 2000), (few, 200), (old, 200)):
            await stage.seat(tables)
            await warm_up(stage)
        turns = await take_turns({"2000_tables_": many, "small_": few, "large_": old})
        found |= {figure: value for figure, value in turns.items() if figure.endswith("cpu_us")}
    pages = ("board", "last_board", "last_page", "stats")
    return found | {
        "cpu_2000_to_200_tables": found["2000_tables_cpu_us"] / found["small_cpu_us"],
        "cpu_large_to_small": found["large_cpu_us"] / found["small_cpu_us"],
        **{f"{page}_large_to_small": found[f"large_{page}_ms"] / found[f"small_{page}_ms"] for page in pages},
        "bytes_a_round": seeded(*LARGE).stat().st_size / LARGE[1],
    }


async def _pages(stage, database):
    with closing(sqlite3.connect(database)) as db:
        ranked = [user for (user,) in db.execute("SELECT user FROM wallets ORDER BY balance DESC, user")]
    members = {}
    for user in {*ranked[:10], *ranked[-10:], FIRST_MEMBER}:
        with with_id(user):
            members[user] = stage.guild.member(f"Member {user - FIRST_MEMBER}")
    first, last, channel = members[ranked[0]], members[ranked[-1]], stage.guild.channel()
    board = (await last.slash(channel, "leaderboard")).message
    last_page = f"{board.custom_id('Next').rpartition(':')[0]}:{len(ranked)}"
    asks = {
        "board": lambda: first.slash(channel, "leaderboard"),
        "last_board": lambda: last.slash(channel, "leaderboard"),
        "last_page": lambda: last.click(board, custom_id=last_page),
        "stats": lambda: members[FIRST_MEMBER].slash(channel, "stats"),
    }
    found = {}
    for page, ask in asks.items():
        answers = [await ask().settled() for _ in range(35)]
        if any(answer.private for answer in answers):
            raise RuntimeError(f"{page} was refused: {answers[-1]!r}")
        found[page] = median(answer.settled_seconds for answer in answers) * 1000
    return found


async def memory(clicks=200_000):
    """The main process's resident memory: for live tables, for tables gone idle, and over many clicks."""
    async with open_stage() as stage:
        await warm_up(stage)
        start = stage.bot.rss_bytes
        await stage.seat(2000)
        await stage.rush(10_000)
        live = stage.bot.rss_bytes
        await stage.rush(clicks)
        after_clicks = stage.bot.rss_bytes

        # Python seldom hands memory back, so see whether new tables fit where closed ones were.
        admins = [stage.guild.member("admin", manage_server=True) for _ in range(40)]
        for player, admin in zip(stage.players, itertools.cycle(admins), strict=False):
            await admin.slash(player.channel, "casino close")
        stage.players.clear()
        await stage.seat(2000)
        await stage.rush(10_000)
        return {
            "kb_a_live_table": (live - start) / 1800 / 1000,
            "kb_an_idle_table": (stage.bot.rss_bytes - after_clicks) / 2000 / 1000,
            "mb_with_2000_tables": live / 1e6,
            "growth_over_clicks": after_clicks / live,
            "mb_in_workers": sum(worker.memory_info().rss for worker in stage.bot.workers) / 1e6,
        }


async def start_up():
    """After kill -9 with 2,000 open rounds, with Discord's rate limits on."""
    async with open_stage(tables=2000) as stage:
        for player in stage.players:
            while "Same bet" in player.table.buttons:
                await player.click()
        await stage.bot.kill()
        discord = stage.discord
        discord.rate_limits, edits = RateLimits(), discord.counts["edit_message"]
        with no_collections():
            ready_at = await stage.bot.start()
            await asyncio.gather(*(player.click() for player in stage.players[-200:]))
            answered = time.monotonic() - ready_at
            await discord.until(lambda: discord.counts["edit_message"] > edits)
            resumed_at, edits = time.monotonic(), discord.counts["edit_message"]
            stage.players.reverse()  # Redraws begin with the first tables, and a click saves a table its own.
            times = await stage.stream(100, 10)
        return {
            "seconds_to_answer_200": answered,
            "slowest_click_while_resuming_ms": max(times) * 1000,
            "edits_a_second": (discord.counts["edit_message"] - edits) / (time.monotonic() - resumed_at),
            "rate_limit_hits": len(discord.violations),
        }


MEASURES = {"clicks": clicks, "solo": solo, "size": size, "memory": memory, "start-up": start_up}
