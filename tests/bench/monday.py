"""A thousand servers whose week ends at the same moment, with Discord's rate limits on, while others play."""

import asyncio
import re
import time
from statistics import median

from tests.bench.measures import p99_ms, warm_up
from tests.bench.stage import open_stage
from tests.features.community.helpers import end_the_week
from tests.loopback.ratelimits import RateLimits

SERVERS, AT_ONCE = 1000, 50
CLICKS_A_SECOND, CALM_SECONDS = 100, 30
LEAD_SECONDS = 120  # from the restart to the week's end, for redrawing the tables, warming up and calm play


async def monday():
    async with open_stage() as stage:
        discord, servers = stage.discord, []
        while len(servers) < SERVERS:
            servers += await asyncio.gather(*(_with_a_winner(discord.guild()) for _ in range(AT_ONCE)))
        await stage.bot.terminate()
        end_the_week(stage.bot.database, ends_at := int(time.time()) + LEAD_SECONDS)
        discord.rate_limits = RateLimits()
        await stage.bot.start(LEAD_SECONDS)
        await warm_up(stage)
        await stage.stream(CLICKS_A_SECOND, until=lambda: time.time() > ends_at - CALM_SECONDS)
        calm = await stage.stream(CLICKS_A_SECOND, until=lambda: time.time() > ends_at)

        def is_over():
            while waiting and waiting[-1][0].messages and waiting[-1][1].holders:
                waiting.pop()
            return not waiting

        waiting, before = list(servers), discord.counts.copy()
        busy = await stage.stream(CLICKS_A_SECOND, until=is_over)
        assert all(len(news.messages) == 1 for news, crown in servers)
        requests = discord.counts - before
        return {
            "monday_calm_p50_ms": median(calm) * 1000,
            "monday_calm_p99_ms": p99_ms(calm),
            "monday_p50_to_calm": median(busy) / median(calm),
            "monday_p99_to_calm": p99_ms(busy) / p99_ms(calm),
            "monday_slowest_click_ms": max(busy) * 1000,
            "monday_seconds": time.time() - ends_at,
            "monday_requests_a_server": (requests.total() - requests["callback"]) / SERVERS,
            "monday_rate_limit_hits": stage.take_rate_limit_hits(),
        }


async def _with_a_winner(guild):
    admin, news, crown = guild.member(manage_server=True), guild.channel(), guild.role()
    await admin.slash(
        news, "casino community", announcements=news, champion_role=crown, big_win="0"
    ).settled()
    while True:  # Members play one round each, until one wins.
        member = guild.member()
        table = (await member.slash(news, "solo", bet="10").settled()).message
        for label in ("No insurance", "Stand"):
            if label in table.buttons:
                await member.click(table, label).settled()
        if re.search(r"1,0[12]\d", (await member.slash(news, "balance").settled()).text):
            news.messages.clear()
            return news, crown
