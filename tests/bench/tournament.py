"""The largest tournament starts, with Discord's rate limits on, while other tables of its server play.

It is run twice: where the bot may make threads, and where all 49 tables go in the channel.
"""

import asyncio
import os
import random
import time
from statistics import median

from tests.bench.measures import p99_ms, warm_up
from tests.bench.stage import open_stage
from tests.loopback.ratelimits import RateLimits
from tests.loopback.wire import CREATE_PUBLIC_THREADS
from tests.process.contests import calls_to_play, contest, heats_in

ENTRANTS, TABLES, HANDS_PLAYED = 343, 49, 2
CLICKS_A_SECOND, CALM_SECONDS = 100, 5
THINKING_SECONDS = (0.3, 1.2)
CLOCKS = {"turn_seconds": 15, "bet_seconds": 30}
PATIENCE_SECONDS = 300


async def tournament():
    async with open_stage() as stage:
        await warm_up(stage)
        stage.discord.rate_limits, stage.discord.record = RateLimits(), True
        figures = {}
        for where in ("threads", "channel"):
            found = await _measure(stage, threads=where == "threads")
            figures |= {f"{where}_{figure}": value for figure, value in found.items()}
        return figures


async def _measure(stage, *, threads):
    discord, admin, channel = stage.discord, stage.guild.member(manage_server=True), stage.guild.channel()
    if not threads:
        channel.deny(CREATE_PUBLIC_THREADS)
    entrants = await _sign_up(stage, admin, channel)

    # Two calm spells, since their ratio shows how much of any other ratio is the machine's noise.
    earlier = await stage.stream(CLICKS_A_SECOND, CALM_SECONDS)
    calm = await stage.stream(CLICKS_A_SECOND, CALM_SECONDS)
    before, start = discord.counts.copy(), asyncio.ensure_future(_start(discord, admin, channel))
    seating, started_at = await _clicks_during(stage, start), start.result()

    heats = heats_in(channel)
    versions = [each for place in (channel, *channel.threads) for each in place.history]
    assert (len(heats), len(channel.threads)) == (TABLES, TABLES if threads else 0)
    assert calls_to_play(versions) == {each.id: 1 for each in entrants.values()}
    seated_at = max(each.history[0].written_at for each in heats.values())

    playing = await _clicks_during(
        stage, asyncio.gather(*(_play(channel, message, entrants) for message in heats.values()))
    )
    requests, played_at = discord.counts - before, time.monotonic()
    await _call_off(stage, admin, channel)
    return {
        "seconds_to_seat": seated_at - started_at,
        "rate_limit_hits": stage.take_rate_limit_hits(),
        "calm_p50_ms": median(calm) * 1000,
        "calm_p99_ms": p99_ms(calm),
        **_to_calm("earlier_calm", earlier, calm),
        **_to_calm("seating", seating, calm),
        "seating_clicks": len(seating),
        "seating_slowest_click_ms": max(seating) * 1000,
        **_to_calm("playing", playing, calm),
        "playing_seconds": played_at - seated_at,
        "posts": requests["create_message"],
        "edits": requests["edit_message"],
        "edits_by_token": requests["edit_response"],
        "load_average": os.getloadavg()[0],
    }


def _to_calm(name, clicks, calm):
    return {
        f"{name}_p50_to_calm": median(clicks) / median(calm),
        f"{name}_p99_to_calm": p99_ms(clicks) / p99_ms(calm),
    }


async def _start(discord, admin, channel):
    """A task, so that the clicks are flowing by the draw. Gives the time of the start, once all is posted."""

    def all_posted():
        return sum(len(place.messages) for place in (channel, *channel.threads)) > TABLES

    started_at = time.monotonic()
    admin.slash(channel, "tournament start")
    await discord.until(all_posted, PATIENCE_SECONDS)
    return started_at


async def _clicks_during(stage, work):
    work = asyncio.ensure_future(asyncio.wait_for(work, PATIENCE_SECONDS))
    clicks = await stage.stream(CLICKS_A_SECOND, until=work.done)
    await work
    return clicks


async def _sign_up(stage, admin, channel):
    await admin.slash(channel, "casino table", channel_only=True, **CLOCKS).settled()
    channel.messages.clear()  # The event's message is to be the only one that is no table.
    event = (await admin.slash(channel, "tournament create", format="tables").settled()).message
    entrants = {f"e{number}": stage.guild.member(f"e{number}") for number in range(ENTRANTS)}
    for entrant in entrants.values():
        await entrant.click(event, "Join").settled()
    assert f"Entered ({ENTRANTS})" in event.text, event
    return entrants


async def _play(channel, message, entrants):
    """One player lets the clock run out on a move of the first hand, and one on the second hand's bet.

    So every table's timers fall due at about the same moment as all the others'.
    """
    table = contest(message).table
    chance, dawdles = random.Random(table), True

    async def click(name, label):
        await asyncio.sleep(chance.uniform(*THINKING_SECONDS))
        if label == "Min" or label in message.buttons:
            await entrants[name].click(current(), label).settled()

    def current():
        nonlocal message
        if message.deleted:  # The table has moved to the bottom of the channel.
            message = heats_in(channel)[table]
        return message

    async def wait_out(shown):
        while (now := contest(current())) and (now.hand, now.to_move) == (shown.hand, shown.to_move):
            await asyncio.sleep(0.5)

    while (shown := contest(current())).to_move or shown.hand < HANDS_PLAYED:
        if not shown.to_move:
            await asyncio.gather(*(click(name, "Min") for name in shown.to_bet[shown.hand :]))
            await wait_out(shown)
        elif "No insurance" in message.buttons:
            await asyncio.gather(*(click(name, "No insurance") for name in shown.to_move))
        elif dawdles:
            dawdles = False
            await wait_out(shown)
        else:
            await click(shown.to_move[0], "Stand")


async def _call_off(stage, admin, channel):
    """Closing the tables takes requests too, which must not fall into the next calm spell."""
    await admin.slash(channel, "tournament cancel").settled()
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while heats_in(channel):
        assert time.monotonic() < give_up_at, "the tables were not closed"
        await stage.stream(CLICKS_A_SECOND, 1)  # The other tables' seats would lapse.
