"""The noisy neighbour: one server starts the heaviest jobs that are allowed, all at once, while others play.

The same play is timed first with that server idle, so that a slow machine can be told from a slow bot.
A missed deadline ends the run with an error.
"""

import asyncio
import itertools
import os
import random
import re
import shutil
import time
from statistics import median

from bot.features.imports.limits import MAX_BYTES, MAX_ROWS
from tests.bench.measures import p99_ms, warm_up
from tests.bench.seed import FIRST_MEMBER, SERVER, seeded
from tests.bench.stage import Player, open_stage, with_id
from tests.databases import query
from tests.features.privacy.helpers import repeat_history
from tests.loopback.messages import Upload

QUIET_SERVERS, TABLES_EACH = 10, 20
CLICKS_A_SECOND, COMMANDS_A_SECOND = 100, 5
COMMANDS = ("rules", "strategy", "stats", "history", "practice", "leaderboard", "balance", "casino settings")
CALM_SECONDS = 20
DIFFERENT_ROUNDS = 2000  # The long history is these, over and over.
PATIENCE_SECONDS = 900  # as long as an interaction's token lasts

RULE_OPTIONS = {
    "decks": (1, 2, 6, 8),
    "hit_soft_17": (False, True),
    "split": ("rank", "value"),
    "double": ("any", "10-11"),
    "double_after_split": (False, True),
    "surrender": (False, True),
}
RULE_SETS = [
    dict(zip(RULE_OPTIONS, values, strict=True)) for values in itertools.product(*RULE_OPTIONS.values())
]


def with_a_long_history(rounds):
    short = seeded(1, DIFFERENT_ROUNDS)
    path = short.with_stem(f"{short.stem}-to-{rounds}")
    if not path.exists():
        partial = shutil.copy(short, path.with_suffix(".partial"))
        repeat_history(partial, SERVER, FIRST_MEMBER, rounds // DIFFERENT_ROUNDS)
        partial.rename(path)
    return path


def worst_file(rows):
    """As many rows and bytes as are allowed, in no order, with names that hardly compress."""
    rng = random.Random(1)
    users = rng.sample(range(FIRST_MEMBER + 1, FIRST_MEMBER + (1 << 50)), rows)
    lines = (f"{user},{rng.randbytes(6).hex()},{rng.randrange(10**6, 10**7)}\n" for user in users)
    data = f"id,name,balance\n{''.join(lines)}".encode()
    assert 0.95 * MAX_BYTES < len(data) * MAX_ROWS / rows <= MAX_BYTES
    return Upload("balances.csv", data)


async def neighbour(rows=MAX_ROWS, rounds=200_000, rule_sets=RULE_SETS):
    file = worst_file(rows)
    async with open_stage(database=with_a_long_history(rounds), tables=0) as stage:
        for server in range(QUIET_SERVERS):
            guild = stage.discord.guild()
            players = [Player(guild, server * TABLES_EACH + table) for table in range(TABLES_EACH)]
            await asyncio.gather(*(player.sit() for player in players))
            stage.players += players
        admins = [player.channel.guild.member(manage_server=True) for player in stage.players]
        await warm_up(stage)
        for command in COMMANDS:
            await _told(admins[0].slash(stage.players[0].channel, command))

        calm = await _play_during(stage, admins, asyncio.sleep(CALM_SECONDS))
        jobs = {}
        noise = asyncio.gather(
            _import(stage, file, rows, jobs),
            _download_and_delete(stage, jobs),
            _open_rule_sets(stage, rule_sets, jobs),
        )
        noisy = await _play_during(stage, admins, noise)
        return {
            **{f"calm_{figure}": value for figure, value in calm.items()},
            **{f"neighbour_{figure}": value for figure, value in (noisy | jobs).items()},
        }


async def _play_during(stage, admins, work):
    """What the quiet servers saw, and what the bot took, until the work was done."""
    work, commands, memory, loads = asyncio.ensure_future(work), [], [stage.bot.rss_bytes], []

    async def command(name, number):
        player = stage.players[number]
        who = admins[number] if name.startswith("casino") else player.member
        commands.append((await _told(who.slash(player.channel, name))).settled_seconds)

    async def give_commands():
        rng, names = random.Random(1), itertools.cycle(COMMANDS)
        while not work.done():
            group.create_task(command(next(names), rng.randrange(len(admins))))
            await asyncio.sleep(1 / COMMANDS_A_SECOND)

    async def watch():
        while not work.done():
            memory.append(stage.bot.rss_bytes)
            loads.append(os.getloadavg()[0])
            await asyncio.sleep(0.02)

    async with asyncio.TaskGroup() as group:
        group.create_task(give_commands())
        group.create_task(watch())
        clicks = await stage.stream(CLICKS_A_SECOND, until=work.done)
    await work
    return {
        "click_p50_ms": median(clicks) * 1000,
        "click_p99_ms": p99_ms(clicks),
        "slowest_click_ms": max(clicks) * 1000,
        "slowest_command_ms": max(commands) * 1000,
        "growth_mb": (max(memory) - memory[0]) / 1e6,
        "load_average": median(loads),
    }


async def _import(stage, file, rows, jobs):
    admin, start = stage.guild.member(manage_server=True), time.monotonic()
    preview = await _told(admin.slash(stage.guild.channel(), "casino import", file=file))
    jobs["preview_seconds"] = preview.settled_seconds
    await _told(admin.click(preview.message, "Confirm"))
    await _until_none(stage, "SELECT 1 FROM imports")
    jobs["import_seconds"] = time.monotonic() - start
    ((wallets,),) = await _ask(stage, f"SELECT count(*) FROM wallets WHERE server = {SERVER}")
    assert wallets > rows, wallets


async def _download_and_delete(stage, jobs):
    with with_id(FIRST_MEMBER):
        member = stage.guild.member("Member 0")
    menu = (await _told(member.slash(stage.guild.channel(), "privacy"))).message
    download = await _told(member.click(menu, "Download"))
    assert download.files, download
    jobs["download_seconds"] = download.settled_seconds
    if parts := re.search(r"of (\d+)", download.text):
        await stage.discord.until(lambda: len(download.followups) >= int(parts[1]), PATIENCE_SECONDS)

    await _told(member.click(menu, "Delete"))
    start, deleted = time.monotonic(), await _told(member.click(menu, "Yes"))
    assert "has been deleted" in deleted.text, deleted
    jobs["out_of_view_seconds"] = deleted.settled_seconds
    await _until_none(stage, "SELECT 1 FROM erasures")
    jobs["erasure_seconds"] = time.monotonic() - start


async def _open_rule_sets(stage, rule_sets, jobs):
    """Eight admins at once. Each rule set gets a table, a chart, and a few rounds to grade."""
    left, start = iter(enumerate(rule_sets)), time.monotonic()

    async def open_some():
        admin = stage.guild.member(manage_server=True)
        for number, rules in left:
            player = Player(stage.guild, -number)
            changed = await _told(admin.slash(player.channel, "casino rules", channel_only=True, **rules))
            assert "edge" in changed.text, changed
            await player.sit()
            for _ in range(10):
                await player.click()
            assert (await _told(player.member.slash(player.channel, "strategy"))).files
            await _told(player.member.slash(player.channel, "history"))

    await asyncio.gather(*(open_some() for _ in range(8)))
    jobs["rule_sets_seconds"] = time.monotonic() - start


async def _told(answer):
    await answer.settled(PATIENCE_SECONDS)
    if answer.missed or "Try again" in answer.text or "went wrong" in answer.text:
        raise RuntimeError(f"It was not done: {answer!r}")
    return answer


async def _ask(stage, statement):
    return await asyncio.to_thread(query, stage.bot.database, statement)


async def _until_none(stage, statement):
    while await _ask(stage, statement):
        await asyncio.sleep(0.5)
